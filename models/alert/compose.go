package alert

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
)

var headlines = map[Trigger]string{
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
func (s *Store) compose(tx *gorm.DB, n notice) (string, error) {
	about, err := bot.Find(tx, n.botID)
	if err != nil {
		return "", err
	}
	name := about.Handle()
	if about.Sandbox {
		name += " (sandbox)"
	}
	text := fmt.Sprintf("<b>%s</b> · %s\n%s", headlines[n.trigger], content.Escape(name), content.Escape(n.body))
	if s.publicURL != "" {
		text += "\n" + content.Escape(s.publicURL+n.path())
	}
	return text, nil
}

// path is the console's page for dealing with it.
func (n notice) path() string {
	switch {
	case n.trigger == NeedsReview:
		return "/review"
	case n.broadcastID != 0:
		return fmt.Sprintf("/broadcasts/%d", n.broadcastID)
	}
	return fmt.Sprintf("/bots/%d", n.botID)
}
