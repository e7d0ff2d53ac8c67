package subscriber

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// clockSkew is how far ahead of the database's clock a consent may be dated.
const clockSkew = 5 * time.Minute

// Changes is what the team's own program knows of a chat. A nil field stays as it is.
type Changes struct {
	// Topics is the whole set: the chat loses the others, which is no opt-out.
	Topics *[]string `json:"topics"`
	// Consent says how the chat agreed, and is required to add a topic.
	Consent string `json:"consent"`
	// ConsentedAt is when the person agreed to Topics. Only one that is later
	// than their opt-out or erasure brings them back. It also dates the subscriptions that are new.
	ConsentedAt *time.Time `json:"consented_at"`
	FirstName   *string    `json:"first_name"`
	LastName    *string    `json:"last_name"`
	Username    *string    `json:"username"`
	Language    *string    `json:"language"`
	Timezone    *string    `json:"timezone"`
	QuietHours  *string    `json:"quiet_hours"`
	// Attributes are merged into those it has. An empty value removes one.
	Attributes Attributes `json:"attributes"`
	// Tags is the whole set. AddTags and RemoveTags need no reading first, and apply after it.
	Tags       *[]string `json:"tags"`
	AddTags    []string  `json:"add_tags"`
	RemoveTags []string  `json:"remove_tags"`
}

// Absence is why a person stays out.
type Absence string

// The absences.
const (
	AbsenceOptedOut Absence = "opted_out"
	AbsenceErased   Absence = "erased"
)

// StayedOut is the person's own choice that stood against a Put.
type StayedOut struct {
	Reason Absence `json:"reason"`
	// Topics were asked for, and not given.
	Topics []string `json:"topics"`
	// Since is the time that a new consent has to be later than.
	Since   time.Time `json:"since"`
	Message i18n.Text `json:"message"`
}

// PutResult is a subscriber after a Put.
type PutResult struct {
	Subscriber
	StayedOut *StayedOut `json:"stayed_out,omitempty"`
}

// Put adds or changes a subscriber. It undoes no opt-out, erasure or block.
func (s *Store) Put(ctx context.Context, actor account.Actor, botID, chatID int64, changes Changes) (result PutResult, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return result, err
	}
	result.Subscriber, err = s.changeChat(ctx, botID, func(tx *gorm.DB) (int64, error) {
		outcomes, err := s.put(tx, botID, []BatchItem{{ChatID: chatID, Changes: changes}})
		if err != nil {
			return 0, err
		}
		outcome := outcomes[0]
		if outcome.refusal != nil {
			return 0, outcome.refusal
		}
		result.StayedOut = outcome.stayedOut
		deed := account.Deed{Action: "subscriber.put", Summary: i18n.T("Added or changed a subscriber"), BotID: botID, ChatID: outcome.chatID}
		return outcome.chatID, AuditChat(tx, actor, deed)
	})
	return result, err
}

// putOutcome is what became of one item.
type putOutcome struct {
	// chatID differs from the item's if it is a group that has moved.
	chatID    int64
	stayedOut *StayedOut
	// refusal is set for a bad item, which has changed nothing.
	refusal *models.Error
}

// put locks the items' chats, edits them in order, and saves them together.
func (s *Store) put(tx *gorm.DB, botID int64, items []BatchItem) ([]putOutcome, error) {
	// A script's first run makes the tables outgrow a plan that was cached while they were small.
	// preferIndexes would also have the journal's trigger planned anew for each row.
	if err := cmp.Or(BlockErasures(tx, botID), models.ExecLater(tx, "forbid scans", `SET LOCAL enable_seqscan = off`)); err != nil {
		return nil, err
	}
	var chatIDs []int64
	for _, item := range items {
		if models.PossibleChatID(item.ChatID) {
			chatIDs = append(chatIDs, item.ChatID)
		}
	}
	readTopics := bot.TopicsLater(tx, botID)
	chats, err := s.LockChats(tx, botID, chatIDs)
	if err != nil {
		return nil, err
	}
	topics, err := readTopics()
	if err != nil {
		return nil, err
	}
	outcomes := make([]putOutcome, len(items))
	var mentions Mentions
	for i, item := range items {
		outcomes[i], err = chats.put(item, topics)
		if refusal, ok := errors.AsType[*models.Error](err); ok {
			outcomes[i].refusal = refusal
		} else if err != nil {
			return nil, err
		} else if chat := chats.byID[item.ChatID]; !chat.placeholder {
			mentions.addPut(chat.row.ID, item.Changes, topics)
		}
	}
	if err := mentions.Save(tx, botID, 0); err != nil {
		return nil, err
	}
	return outcomes, chats.Save()
}

func (c *LockedChats) put(item BatchItem, topics []bot.Topic) (outcome putOutcome, err error) {
	consent, err := models.OptionalText("consent", i18n.T("consent"), item.Consent, maxConsent)
	if err := cmp.Or(err, requirePossible(item.ChatID)); err != nil {
		return outcome, err
	}
	outcome.chatID = c.byID[item.ChatID].row.ChatID
	err = c.Edit(item.ChatID, Origin{Source: SourceAPI, Note: consent}, func(e *Editor) error {
		refused, err := e.setTopics(topics, item.Topics, item.ConsentedAt)
		if err != nil {
			return err
		}
		outcome.stayedOut = e.stayedOut(refused)
		return cmp.Or(e.setNames(item.Changes), e.setPreferences(item.Changes), e.setAttributes(item.Attributes), e.setTags(item.Changes))
	})
	return outcome, err
}
