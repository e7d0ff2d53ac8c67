package lane

import (
	"context"
	"fmt"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// HoldReason says why a lane sends nothing until an admin has acted. The values are stored.
type HoldReason string

// The reasons for a hold.
const (
	HoldTokenRefused HoldReason = "token_refused"
	HoldBotFrozen    HoldReason = "bot_frozen"
)

var holdWords = map[HoldReason]struct{ what, next i18n.Text }{
	HoldTokenRefused: {i18n.T("Telegram refused the bot's token."), i18n.T("An admin must replace the token on the bot's page.")},
	HoldBotFrozen:    {i18n.T("Telegram has frozen the bot."), i18n.T("Its owner must appeal to Telegram. Once the freeze is lifted, an admin saves the token again on the bot's page.")},
}

// What is one sentence that says what happened.
func (r HoldReason) What() i18n.Text { return holdWords[r].what }

// Next says what a person should do.
func (r HoldReason) Next() i18n.Text { return holdWords[r].next }

// OnHold reports whether the lane sends nothing until an admin has acted.
func (l *Lane) OnHold() bool {
	return l.state.RefusedRevision == l.TokenRevision || l.Intake.Disconnected
}

// holdIfAsked holds the lane for an answer that calls for it. The hold is tied to
// the token that made the call, so it ends when an admin saves the token again.
func (l *Lane) holdIfAsked(answer Answer) {
	if answer.Hold != "" && answer.TokenRevision >= l.state.RefusedRevision {
		l.state.RefusedRevision, l.state.HoldReason = answer.TokenRevision, answer.Hold
	}
}

// Hold is a bot that sends nothing until an admin saves its token anew.
type Hold struct {
	BotID    int64
	Username string
	Reason   HoldReason
}

// Holds lists the holds that the actor may see, in one query.
func (s *Store) Holds(ctx context.Context, actor account.Actor) ([]Hold, error) {
	permitted, err := actor.PermittedBots(account.SeeBots)
	if err != nil {
		return nil, err
	}
	var holds []Hold
	err = s.db.With(ctx).Raw(`
		SELECT l.bot_id, b.username, l.hold_reason AS reason FROM lanes l JOIN bots b ON b.id = l.bot_id
		WHERE l.refused_revision = b.token_revision AND ? ORDER BY b.id`, permitted.Condition("b.id")).Scan(&holds).Error
	if err != nil {
		return nil, fmt.Errorf("list holds: %w", err)
	}
	return holds, nil
}
