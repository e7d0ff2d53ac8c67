package broadcast

import (
	"math"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// DirectVerdict is what became of a direct message.
type DirectVerdict struct {
	ID          int64         `json:"id"`
	Key         string        `json:"key"`
	Topic       string        `json:"topic,omitempty"`
	Status      outbox.Status `json:"status"`
	ChangedAt   time.Time     `json:"changed_at"`
	Explanation i18n.Text     `json:"explanation"`
	// Message is nil for support, which may not read it.
	Message *content.Message `json:"message,omitempty"`
}

// directVerdicts tells of the chat's latest direct messages. One that was found by its key comes first, however old it is.
func (c chatRecord) directVerdicts(tx *gorm.DB, actor account.Actor, matches []Match) ([]DirectVerdict, error) {
	messages, err := outbox.DirectSearch{BotID: c.bot.ID, ChatIDs: c.ids}.Read(tx, actor, math.MaxInt64, recentVerdicts)
	if err != nil {
		return nil, err
	}
	for _, match := range matches {
		if match.MessageID != 0 && match.Bot.ID == c.bot.ID && match.ChatID == c.ids[0] {
			others := slices.DeleteFunc(messages, func(m outbox.DirectDelivery) bool { return m.ID == match.MessageID })
			messages = slices.Insert(others, 0, match.message)
		}
	}
	verdicts := make([]DirectVerdict, len(messages))
	for i, m := range messages {
		explanation := outcome(m.Delivery)
		switch waits := m.Status == outbox.Pending || m.Status == outbox.Retry; {
		case waits && c.gate.State != lane.GateOpen:
			explanation = i18n.T("Waiting until the bot can send. %s", c.gate.Reason)
		case waits && m.Topic != "" && c.gate.CopiesWait != nil:
			explanation = i18n.T("Waiting, since it needs consent. %s", c.gate.CopiesWait.Reason)
		}
		verdicts[i] = DirectVerdict{
			ID: m.ID, Key: m.Key, Topic: m.Topic, Status: m.Status, ChangedAt: m.ChangedAt, Message: m.Message,
			Explanation: i18n.Sentences(explanation, m.Doubt()),
		}
	}
	return verdicts, nil
}
