package sender

import (
	"context"

	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// checkupsAtOnce keeps a Telegram that answers slowly from delaying the last bot for long.
const checkupsAtOnce = 8

// checkBots notices a revoked token or a new name of bots that may have nothing to send.
func (c Config) checkBots(ctx context.Context) error {
	botIDs, err := c.Bots.ClaimCheckups(ctx)
	if err != nil {
		return err
	}
	var checks errgroup.Group
	checks.SetLimit(checkupsAtOnce)
	for _, id := range botIDs {
		checks.Go(func() error { return models.CatchPanic(func() error { return c.checkBot(ctx, id) }) })
	}
	return checks.Wait()
}

func (c Config) checkBot(ctx context.Context, botID int64) error {
	// Any call can lengthen a flood wait, and a held bot has nothing to learn.
	gate, err := c.Lanes.Gate(ctx, account.Sluice(), botID)
	if err != nil || gate.State != lane.GateOpen || gate.Standby {
		return err
	}
	credentials, err := c.Bots.Credentials(ctx, botID)
	if models.CodeOf(err) != "" {
		return nil // The dispatcher tells of a token that does not open.
	}
	if err != nil {
		return err
	}
	identity, outcome := c.Client.Checkup(ctx, credentials)
	answer := outcome.Answer(credentials.Revision)
	if _, flooded := answer.FloodWait(); flooded || outcome.Kind == outbox.TokenRefused {
		return c.Lanes.SettleProbe(ctx, botID, answer)
	}
	// Any other failure tells nothing, and the next checkup is soon.
	return c.Bots.RecordName(ctx, credentials, identity)
}
