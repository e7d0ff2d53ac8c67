package alert

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
)

var headlines = map[Trigger]i18n.Text{
	Finished:       i18n.T("Broadcast finished"),
	Halted:         i18n.T("Broadcast halted"),
	PausedItself:   i18n.T("Broadcast paused itself"),
	AwaitsApproval: i18n.T("Approval needed"),
	NeedsReview:    i18n.T("Review needed"),
	LaneHeld:       i18n.T("Sending is held"),
	LongWait:       i18n.T("Long wait"),
	IntakeFailing:  i18n.T("Updates are failing"),
	MirrorFailed:   i18n.T("A list is out of step"),

	ConversationsWaiting: i18n.T("People have written"),
}

// compose writes an alert as Telegram HTML.
func (s *Store) compose(tx *gorm.DB, n notice) (string, error) {
	about, err := bot.Find(tx, n.botID)
	if err != nil {
		return "", err
	}
	name := i18n.Verbatim(about.Handle())
	if about.Sandbox {
		name = i18n.T("%s (sandbox)", about.Handle())
	}
	text := fmt.Sprintf("<b>%s</b> · %s\n%s", asHTML(headlines[n.trigger]), asHTML(name), asHTML(n.body))
	if s.publicURL != "" {
		text += "\n" + content.Escape(s.publicURL+n.path())
	}
	return text, nil
}

// composeTest writes the test alert as Telegram HTML.
func composeTest() string {
	return fmt.Sprintf("<b>%s</b>\n%s", asHTML(i18n.T("Test alert")), asHTML(i18n.T("Sluice can reach this chat.")))
}

// asHTML is the one place where an alert's words become English.
func asHTML(text i18n.Text) string { return content.Escape(text.String()) }

// path is the console's page for dealing with it.
func (n notice) path() string {
	switch {
	case n.trigger == NeedsReview:
		return "/review"
	case n.trigger == ConversationsWaiting:
		return fmt.Sprintf("/inbox?bot_id=%d", n.botID)
	case n.importID != 0:
		return fmt.Sprintf("/imports/%d", n.importID)
	case n.broadcastID != 0:
		return fmt.Sprintf("/broadcasts/%d", n.broadcastID)
	}
	return fmt.Sprintf("/bots/%d", n.botID)
}
