package intake

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/sluice/models/bot"
)

// catchUpCheck is how often Telegram is asked whether the updates of a gap have all been delivered.
const catchUpCheck = 500 * time.Millisecond

// webhookWatch asks Telegram whether one bot's webhook is still Sluice's, and
// works. A lack of updates proves neither, since a replaced webhook gets none too.
type webhookWatch struct {
	*listener
	began time.Time
}

func (w *webhookWatch) once(ctx context.Context) error {
	webhook, err := w.receiver.config.Client.Webhook(ctx, w.credentials)
	if errors.Is(err, bot.ErrTokenRefused) {
		return w.fail(ctx, bot.FaultTokenRefused, err)
	}
	if err != nil {
		return w.fail(ctx, bot.FaultOther, err)
	}
	// Deliveries failed while Sluice was down, and Telegram takes a while to try again.
	var errorsSince time.Time
	if time.Since(w.began) < bot.CatchUpLimit {
		errorsSince = w.began
	}
	check, err := w.receiver.config.Bots.CheckWebhook(ctx, w.bot, webhook, errorsSince)
	if err != nil {
		return err
	}
	if check.Fault != "" {
		return w.fail(ctx, check.Fault, errors.New(cmp.Or(check.Detail, "Telegram shows no webhook that works")))
	}
	if err := w.catchUp(ctx, w.caughtUp || check.Waiting == 0); err != nil {
		return err
	}
	if !w.caughtUp {
		sleep(ctx, catchUpCheck)
		return nil
	}
	select {
	case <-w.due:
	case <-ctx.Done():
	}
	return nil
}
