package telegram

import (
	"context"
	"regexp"
	"time"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
)

// balanceTimeout fits into the time that a lease leaves after its call.
const balanceTimeout = 2 * time.Second

var mentionsStars = regexp.MustCompile(`(?i)(^|[^a-z])(stars?|balance)([^a-z]|$)`)

// outOfStars reports whether a paid call was refused for want of Stars. Telegram
// does not document that error, so a refusal that is not recognised counts if it
// speaks of Stars, or if the balance is indeed empty.
func (c *Client) outOfStars(ctx context.Context, credentials bot.Credentials, outcome outbox.Outcome) bool {
	unexplained := outcome.Reason == outbox.ReasonUnrecognised || outcome.Reason == outbox.ReasonIntercepted && outcome.ErrorCode != 0
	if !unexplained || outcome.Partial {
		return false
	}
	if mentionsStars.MatchString(outcome.Description) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, balanceTimeout)
	defer cancel()
	stars, err := c.StarBalance(ctx, credentials)
	return err == nil && stars < 1
}
