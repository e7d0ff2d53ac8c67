// Package inbox holds what people write to a bot in private, and the team's answers.
package inbox

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// Store holds the use cases of the inbox.
type Store struct{ db *models.DB }

// NewStore returns a Store.
func NewStore(db *models.DB) *Store { return &Store{db: db} }

// State says whether the team is done with a conversation.
type State string

// The states.
const (
	Open   State = "open"
	Closed State = "closed"
)

// Label names the state in one word.
func (s State) Label() i18n.Text {
	if s == Closed {
		return i18n.T("closed")
	}
	return i18n.T("open")
}

// Conversation is one person's messages to one bot, with the answers.
type Conversation struct {
	ID    int64 `json:"-"`
	BotID int64 `json:"bot_id"`
	// Bot is the bot's username.
	Bot       string `json:"bot"`
	ChatID    int64  `json:"chat_id"`
	FirstName string `json:"first_name"`
	LastName  string `json:"last_name"`
	Username  string `json:"username"`
	Language  string `json:"language"`
	State     State  `json:"state"`
	// Unread holds for the whole team.
	Unread bool `json:"unread"`
	// WaitingSince is nil once the team has answered or closed it.
	WaitingSince *time.Time `json:"waiting_since"`
	AssigneeID   *int64     `json:"assignee_id"`
	Assignee     string     `json:"assignee"`
	// Dropped counts the messages that came beyond DailyLimit, and were not stored.
	Dropped int64   `json:"dropped"`
	Last    Snippet `json:"last_message" gorm:"embedded;embeddedPrefix:last_message_"`

	Place    int64 `json:"-"`
	Revision int64 `json:"-"`
}

// Snippet is the beginning of a message.
type Snippet struct {
	ID        int64     `json:"id"`
	Direction Direction `json:"direction"`
	Kind      Kind      `json:"kind"`
	Text      string    `json:"text"`
	At        time.Time `json:"at"`
	// Author and Status are those of an answer.
	Author string        `json:"author,omitempty"`
	Status outbox.Status `json:"status,omitempty"`
}

// Name is what to call the person.
func (c Conversation) Name() i18n.Text {
	return models.ChatName(c.FirstName, c.LastName, c.Username, c.ChatID)
}

// The facts of a conversation.
var (
	FactNewest   = i18n.T("newest message")
	FactState    = i18n.T("state")
	FactAssignee = i18n.T("assignee")
	FactFate     = i18n.T("the last answer's fate")
)

// Facts are what an action on the conversation may depend on.
func (c Conversation) Facts() models.Facts {
	return models.Facts{
		models.LongFact(FactNewest, fmt.Sprint(c.ID, c.Revision)),
		models.ChoiceFact(FactState, c.State, State.Label),
		{Name: FactAssignee, Value: c.Assignee},
		models.LongFact(FactFate, strconv.FormatBool(c.Last.WentWrong())),
	}
}

// requireAsSeen refuses an action whose facts no longer hold, and says who has written meanwhile.
func (c Conversation) requireAsSeen(actor account.Actor) error {
	err := actor.Seen.Require(c.Facts())
	if models.CodeOf(err) != models.CodeConflict || actor.Seen.Require(c.Facts().Only(FactNewest)) == nil {
		return err
	}
	who := i18n.T("The person has written meanwhile.")
	if c.Last.Direction == Out {
		who = i18n.T("The latest answer is by %s.", c.Last.Author)
	}
	return models.Conflict("%s", i18n.Sentences(models.MessageOf(err), who))
}

const snippetLength = 200

// describedSQL selects Conversations from a query on the table, which takes the place of its "?".
var describedSQL = `
	SELECT c.*, (SELECT username FROM bots WHERE id = c.bot_id) AS bot, (SELECT username FROM users WHERE id = c.assignee_id) AS assignee,
	       s.first_name, s.last_name, s.username, s.language,
	       m.id AS last_message_id, m.direction AS last_message_direction, m.kind AS last_message_kind, m.at AS last_message_at,
	       left(m.text, ` + strconv.Itoa(snippetLength) + `) AS last_message_text, m.author AS last_message_author,
	       (SELECT status FROM deliveries WHERE id = m.delivery_id) AS last_message_status
	FROM (?) c
	LEFT JOIN LATERAL (SELECT * FROM subscribers WHERE bot_id = c.bot_id AND chat_id = c.chat_id LIMIT 1) s ON true
	LEFT JOIN LATERAL (SELECT * FROM inbox_messages WHERE bot_id = c.bot_id AND chat_id = c.chat_id ORDER BY id + 0 DESC LIMIT 1) m ON true`

var errNoConversation = models.NotFound("There is no conversation with this chat.")

// Get returns a chat's conversation, or CodeNotFound.
func (s *Store) Get(ctx context.Context, actor account.Actor, botID, chatID int64) (Conversation, error) {
	if err := actor.RequireOnBot(account.ReadInbox, botID); err != nil {
		return Conversation{}, err
	}
	return find(s.db.With(ctx), botID, chatID)
}

func find(tx *gorm.DB, botID, chatID int64) (Conversation, error) {
	c, found, err := models.ReadOne[Conversation](tx.Raw(describedSQL, gorm.Expr(`SELECT * FROM conversations WHERE bot_id = ? AND chat_id = ?`, botID, chatID)))
	if err != nil {
		return c, fmt.Errorf("read a conversation: %w", err)
	}
	if !found {
		return c, errNoConversation
	}
	return c, nil
}

// lock keeps a conversation from getting messages, and from being erased, until tx ends.
func lock(tx *gorm.DB, botID, chatID int64) (Conversation, error) {
	if err := subscriber.BlockErasures(tx, botID); err != nil {
		return Conversation{}, err
	}
	locked := tx.Exec(`SELECT FROM conversations WHERE bot_id = ? AND chat_id = ? FOR NO KEY UPDATE`, botID, chatID)
	if locked.Error != nil {
		return Conversation{}, fmt.Errorf("lock a conversation: %w", locked.Error)
	}
	if locked.RowsAffected == 0 {
		return Conversation{}, errNoConversation
	}
	// A statement of its own sees the messages that were committed while the lock was waited for.
	return find(tx, botID, chatID)
}
