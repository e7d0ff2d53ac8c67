package alert

import (
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// Settings say which chat is told what.
type Settings struct {
	ChatID int64 `json:"chat_id"`
	// ViaBotID sends the alerts. AboutBotID is whom they concern; zero means every bot.
	ViaBotID   int64     `json:"via_bot_id"`
	AboutBotID int64     `json:"about_bot_id"`
	Triggers   []Trigger `json:"events" gorm:"column:events;serializer:json"`
}

// Covers reports whether the rule is about a bot.
func (s Settings) Covers(botID int64) bool { return s.AboutBotID == 0 || s.AboutBotID == botID }

// The facts that are picked out by name.
var (
	factBots   = i18n.T("bots")
	factEvents = i18n.T("events")
)

// Facts are the settings. They hold a chat's id, so they must stay out of the audit log's words.
func (s Settings) Facts() models.Facts {
	about := i18n.T("all bots")
	if s.AboutBotID != 0 {
		about = i18n.T("bot %d", s.AboutBotID)
	}
	return models.Facts{
		models.LongFact(i18n.T("chat"), fmt.Sprint(s.ChatID)),
		models.LongFact(factBots, fmt.Sprint(s.ViaBotID, s.AboutBotID)).Worded(i18n.T("through bot %d, about %s", s.ViaBotID, about)),
		{Name: factEvents, Value: strings.Trim(fmt.Sprint(s.Triggers), "[]")},
	}
}

// checked returns the settings with each trigger once, in the usual order.
func (s Settings) checked(tx *gorm.DB) (Settings, error) {
	if err := models.CheckChatID("chat_id", s.ChatID); err != nil {
		return s, err
	}
	if err := onBotField("via_bot_id", bot.RequireConnected(tx, s.ViaBotID)); err != nil {
		return s, err
	}
	if s.AboutBotID != 0 {
		if _, err := bot.Find(tx, s.AboutBotID); err != nil {
			return s, onBotField("about_bot_id", err)
		}
	}
	if len(s.Triggers) == 0 {
		return s, models.Invalid("events", "Choose at least one event.")
	}
	if slices.ContainsFunc(s.Triggers, func(t Trigger) bool { return !slices.Contains(Triggers(), t) }) {
		return s, models.Invalid("events", "Each event must be one of %v.", Triggers())
	}
	s.Triggers = slices.DeleteFunc(Triggers(), func(t Trigger) bool { return !slices.Contains(s.Triggers, t) })
	return s, nil
}

// onBotField turns a refusal about a bot into one of the field that names the bot.
func onBotField(field string, err error) error {
	if models.CodeOf(err) != "" {
		return models.Invalid(field, "Choose a connected bot.")
	}
	return err
}

// changeSummary words a change for the audit log, whose words must not name the chat.
func (s Settings) changeSummary(was Settings) i18n.Text {
	changes := s.Facts().Only(factBots, factEvents).ChangesSince(was.Facts())
	moved := s.ChatID != was.ChatID
	switch {
	case changes.IsZero() && moved:
		return i18n.T("Changed the alerts of a chat. They went to another chat before")
	case changes.IsZero():
		return i18n.T("Changed the alerts of a chat")
	case moved:
		return i18n.T("Changed the alerts of a chat: %s. They went to another chat before", changes)
	}
	return i18n.T("Changed the alerts of a chat: %s", changes)
}
