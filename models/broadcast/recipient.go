package broadcast

import (
	"context"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/activity"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

const actionLookedUp account.Action = "subscriber.look_up"

// Excluded stands in for the delivery status of a chat that was given no copy.
const Excluded outbox.Status = "excluded"

// Verdict is what became of a broadcast for one chat.
type Verdict struct {
	BroadcastID   int64      `json:"broadcast_id"`
	BroadcastName string     `json:"broadcast_name"`
	LaunchedAt    *time.Time `json:"launched_at"`
	// Status is that of the chat's copy, or Excluded.
	Status outbox.Status `json:"status"`
	// AmendmentResult is what a correction or a recall has made of the copy.
	AmendmentResult outbox.AmendmentResult `json:"amendment,omitempty"`
	Explanation     i18n.Text              `json:"explanation"`
	// Next is what a person can do about it. It may be empty.
	Next i18n.Text `json:"next"`
}

// Recipient is a Verdict with its evidence.
type Recipient struct {
	Verdict
	ChatID int64 `json:"chat_id"`
	// Delivery is nil for a chat that has no copy.
	Delivery *outbox.Delivery `json:"delivery"`
	// Answer is the chat's, or nil if it has given none.
	Answer *activity.Given `json:"answer,omitempty"`
	// Timeline is oldest first.
	Timeline []Moment `json:"timeline"`
}

// Recipient tells any role why one chat did or did not get a broadcast. A chat
// that the bot does not know is Excluded. Asking is audited.
func (s *Store) Recipient(ctx context.Context, actor account.Actor, id, chatID int64) (Recipient, error) {
	tx := s.db.With(ctx)
	b, err := findAs(tx, actor, account.LookUpChats, id)
	if err != nil {
		return Recipient{}, err
	}
	if !models.PossibleChatID(chatID) {
		return Recipient{}, models.Invalid("chat_id", "%d is not a Telegram chat id.", chatID)
	}
	chat, err := readChat(tx, b.BotID, chatID)
	if err != nil {
		return Recipient{}, err
	}
	recipient, err := chat.recipientOf(tx, b)
	if err != nil {
		return Recipient{}, err
	}
	return recipient, chat.auditLookup(tx, actor, &b)
}

// chatRecord is what is known of one chat of a bot, whatever the broadcast.
type chatRecord struct {
	bot bot.Bot
	// ids has the present id first, then those that a group had before.
	ids []int64
	// person is nil for a chat that is not a subscriber.
	person *subscriber.Subscriber
	// history is newest first.
	history []subscriber.HistoryEntry
	gate    lane.Gate
	now     time.Time
}

func readChat(tx *gorm.DB, botID, chatID int64) (c chatRecord, err error) {
	if c.bot, err = bot.Find(tx, botID); err != nil {
		return c, err
	}
	if c.ids, err = subscriber.ChatIDs(tx, botID, chatID); err != nil {
		return c, err
	}
	chatID = c.ids[0]
	if c.person, err = subscriberIfAny(tx, botID, chatID); err != nil {
		return c, err
	}
	if c.history, err = subscriber.History(tx, botID, chatID); err != nil {
		return c, err
	}
	if c.gate, err = lane.GateOf(tx, botID); err != nil {
		return c, err
	}
	c.now, err = models.Now(tx)
	return c, err
}

func subscriberIfAny(tx *gorm.DB, botID, chatID int64) (*subscriber.Subscriber, error) {
	person, err := subscriber.Find(tx, botID, chatID)
	if models.CodeOf(err) == models.CodeNotFound {
		return nil, nil
	}
	return &person, err
}

// auditLookup does not name the chat in the summary, because erasing a person leaves summaries as they are.
func (c chatRecord) auditLookup(tx *gorm.DB, actor account.Actor, b *Broadcast) error {
	deed := account.Deed{Action: actionLookedUp, Summary: i18n.T("Looked up a chat"), BotID: c.bot.ID, ChatID: c.ids[0]}
	if b != nil {
		deed.BroadcastID, deed.Summary = b.ID, i18n.T("Looked up a chat in “%s”", b.Name)
	}
	return subscriber.AuditChat(tx, actor, deed)
}

// evidence is everything that a verdict is worked out from.
type evidence struct {
	chatRecord
	broadcast Broadcast
	// Either there is a copy, with its edits and its deletion, or standing says why not.
	copy       *outbox.Delivery
	amendments []outbox.Delivery
	standing   audience.Standing
	// forfeited says that the copy waits, but will be closed unsent.
	forfeited bool
}

// evidenceOn reads the chat's copy, so b must have been read first. Otherwise enqueueing
// could finish between the two reads, and a copy that was just made would seem left out.
func (c chatRecord) evidenceOn(tx *gorm.DB, b Broadcast) (e evidence, err error) {
	e = evidence{chatRecord: c, broadcast: b}
	launchedAt := c.now
	if b.LaunchedAt != nil {
		launchedAt = *b.LaunchedAt
	}
	for _, chatID := range c.ids {
		if e.copy, err = outbox.CopyTo(tx, b.ID, chatID); err != nil {
			return e, err
		}
		if e.copy != nil {
			if e.forfeited, err = outbox.Forfeited(tx, *e.copy, b.TopicID, launchedAt); err != nil {
				return e, err
			}
			e.amendments, err = outbox.AmendmentsOf(tx, e.copy.ID)
			return e, err
		}
	}
	e.standing, err = audience.Explain(tx, b.BotID, b.Audience, c.ids[0], launchedAt)
	return e, err
}

func (c chatRecord) recipientOf(tx *gorm.DB, b Broadcast) (Recipient, error) {
	e, err := c.evidenceOn(tx, b)
	if err != nil {
		return Recipient{}, err
	}
	answers, err := activity.GivenTo(tx, b.ID, c.ids[0])
	if err != nil {
		return Recipient{}, err
	}
	recipient := Recipient{Verdict: e.verdict(), ChatID: c.ids[0], Delivery: e.copy}
	if len(answers) > 0 {
		recipient.Answer = &answers[0]
	}
	recipient.Timeline, err = e.timeline(tx, answers)
	return recipient, err
}
