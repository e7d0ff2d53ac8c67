package alert

import (
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

var headlines = map[Event]string{
	Finished:       "Broadcast finished",
	Halted:         "Broadcast halted",
	PausedItself:   "Broadcast paused itself",
	AwaitsApproval: "Approval needed",
	NeedsReview:    "Review needed",
	LaneHeld:       "Sending is held",
	LongWait:       "Long wait",
	IntakeFailing:  "Updates are failing",
}

// compose writes an alert as Telegram HTML.
func (s *Store) compose(tx *gorm.DB, c cause) (string, error) {
	about, err := bot.Find(tx, c.BotID)
	if err != nil {
		return "", err
	}
	body, err := c.body(tx)
	if err != nil {
		return "", err
	}
	name := about.Handle()
	if about.Sandbox {
		name += " (sandbox)"
	}
	text := fmt.Sprintf("<b>%s</b> · %s\n%s", headlines[c.Event], content.Escape(name), content.Escape(body))
	if s.publicURL != "" {
		text += "\n" + content.Escape(s.publicURL+c.path())
	}
	return text, nil
}

// body tells of a lane in the past tense: through its own bot, that alert arrives late.
func (c cause) body(tx *gorm.DB) (string, error) {
	switch c.Event {
	case Finished:
		return c.results(tx)
	case NeedsReview:
		return c.toReview(tx)
	case LaneHeld:
		why := outbox.Reason(c.Summary).Explain()
		return why.What + " Nothing goes out. " + why.Next, nil
	case LongWait:
		if c.Amount == 0 {
			return "Telegram stopped answering for about a minute or more. Sending goes on by itself once it answers.", nil
		}
		return fmt.Sprintf("Telegram asked the bot to wait %s. Sending goes on by itself after that.", time.Duration(c.Amount)*time.Second), nil
	default:
		return strings.TrimSuffix(c.Summary, ".") + ".", nil
	}
}

func (c cause) results(tx *gorm.DB) (string, error) {
	tallies, err := outbox.TalliesOf(tx, c.BroadcastID)
	if err != nil {
		return "", err
	}
	counts, parts := tallies[c.BroadcastID].Of(outbox.KindCopy).Counts(), []string{c.Summary}
	for _, status := range outbox.Statuses() {
		if n := counts.In(status); n > 0 && status != outbox.Sent {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return strings.Join(parts, ", ") + ".", nil
}

func (c cause) toReview(tx *gorm.DB) (string, error) {
	subject := "Direct messages"
	if c.BroadcastID != 0 {
		if err := tx.Raw(`SELECT 'Deliveries of “' || name || '”' FROM broadcasts WHERE id = ?`, c.BroadcastID).Scan(&subject).Error; err != nil {
			return "", fmt.Errorf("read the name of broadcast %d: %w", c.BroadcastID, err)
		}
	}
	return fmt.Sprintf("%s wait for a decision: %d so far.", subject, c.Amount), nil
}

// path is the console's page for dealing with the cause.
func (c cause) path() string {
	switch {
	case c.Event == NeedsReview:
		return "/review"
	case c.BroadcastID != 0:
		return fmt.Sprintf("/broadcasts/%d", c.BroadcastID)
	}
	return fmt.Sprintf("/bots/%d", c.BotID)
}
