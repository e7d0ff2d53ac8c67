package subscriber

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// Reach says whether the bot can write to a chat.
type Reach string

// The states of reach.
const (
	Reachable   Reach = "ok"
	Blocked     Reach = "blocked"
	Unreachable Reach = "unreachable"
)

// Status sums up a subscriber: its reach or, if that is fine, whether it has a topic.
type Status string

// The statuses.
const (
	StatusActive       Status = "active"
	StatusUnsubscribed Status = "unsubscribed"
	StatusBlocked      Status = "blocked"
	StatusUnreachable  Status = "unreachable"
	// StatusRemovedByImport is only in the list's export, where an import would take StatusUnsubscribed for an opt-out.
	StatusRemovedByImport Status = "removed_by_import"
)

// A subscriber's StatusDetail has these in place of StatusUnsubscribed. The SQL function subscriber_status_detail tells them apart.
const (
	StatusNeverSubscribed Status = "never_subscribed"
	// StatusLeft has opted out, and StatusRemoved lost its topics to an import or a script.
	StatusLeft    Status = "left"
	StatusRemoved Status = "removed"
)

var unsubscribedDetails = []Status{StatusNeverSubscribed, StatusLeft, StatusRemoved}

// ChatType is the kind of a chat. Supergroups count as groups.
type ChatType string

// The chat types.
const (
	Private ChatType = "private"
	Group   ChatType = "group"
	Channel ChatType = "channel"
)

// Label is the type as people read it, in lower case.
func (t ChatType) Label() i18n.Text {
	switch t {
	case Private:
		return i18n.T("private")
	case Group:
		return i18n.T("group")
	case Channel:
		return i18n.T("channel")
	}
	return i18n.Verbatim(string(t))
}

// ChatTypes returns every type.
func ChatTypes() []ChatType { return []ChatType{Private, Group, Channel} }

// Subscriber is one chat of one bot.
type Subscriber struct {
	ID           int64      `json:"-"`
	BotID        int64      `json:"bot_id"`
	ChatID       int64      `json:"chat_id"`
	ChatType     ChatType   `json:"chat_type"`
	Status       Status     `json:"status"`
	StatusDetail Status     `json:"status_detail"`
	Topics       []string   `json:"topics" gorm:"serializer:json"`
	FirstName    string     `json:"first_name"`
	LastName     string     `json:"last_name"`
	Username     string     `json:"username"`
	Language     string     `json:"language"`
	Timezone     string     `json:"timezone"`
	QuietHours   string     `json:"quiet_hours"`
	Attributes   Attributes `json:"attributes" gorm:"serializer:json"`
	Tags         Tags       `json:"tags" gorm:"serializer:json"`
	// Source and LastSource are the first and the latest parameter of a /start.
	Source     string     `json:"source"`
	LastSource string     `json:"last_source"`
	WroteAt    *time.Time `json:"wrote_at"`
	CreatedAt  time.Time  `json:"created_at"`
	// UpdatedAt is when one of the fields above last changed.
	UpdatedAt time.Time `json:"updated_at"`
	// Joined has the date of joining of each of the Topics, only in the list's export.
	Joined map[string]time.Time `json:"-" gorm:"-"`
}

// subscriberOrStranger gives a chat that the bot does not know as one without topics.
func subscriberOrStranger(tx *gorm.DB, botID, chatID int64) (Subscriber, error) {
	s, err := Find(tx, botID, chatID)
	if models.CodeOf(err) != models.CodeNotFound {
		return s, err
	}
	s = Subscriber{BotID: botID, ChatID: chatID, ChatType: Private, Status: StatusUnsubscribed, StatusDetail: StatusNeverSubscribed, Topics: []string{}, Attributes: Attributes{}, Tags: Tags{}}
	if chatID < 0 {
		s.ChatType = Group
	}
	return s, nil
}

// Name is the best there is to call the chat by.
func (s Subscriber) Name() i18n.Text {
	return models.ChatName(s.FirstName, s.LastName, s.Username, s.ChatID)
}

const (
	// ChatTypeSQL is the ChatType of the subscribers row s.
	ChatTypeSQL = `COALESCE(NULLIF(s.chat_type, ''), CASE WHEN s.chat_id > 0 THEN 'private' ELSE 'group' END)`
	// statusSQL is its Status.
	statusSQL = `subscriber_status(s.reach, s.topic_ids)`
	// statusDetailSQL is its StatusDetail, as the totals and the list's index have it.
	statusDetailSQL = `subscriber_status_detail(s.reach, s.topic_ids, s.had_topic, s.choices)`
	// topicKeysSQL is its Topics, as JSON.
	topicKeysSQL = `to_jsonb(ARRAY(SELECT key FROM topics WHERE id = ANY(s.topic_ids) ORDER BY key))`
)

// Read returns those of rows, a query on the subscribers table, in its order.
func Read(tx *gorm.DB, rows string, args ...any) ([]Subscriber, error) {
	var found []Subscriber
	if err := selectSubscribers(tx, rows, args...).Scan(&found).Error; err != nil {
		return nil, fmt.Errorf("read subscribers: %w", err)
	}
	return found, nil
}

func selectSubscribers(tx *gorm.DB, rows string, args ...any) *gorm.DB {
	return tx.Raw(`
		SELECT s.id, s.bot_id, s.chat_id, `+ChatTypeSQL+` AS chat_type, s.first_name, s.last_name, s.username,
			s.language, s.timezone, s.quiet_hours, s.attributes, to_jsonb(s.tags) AS tags, s.source, s.last_source,
			s.wrote_at, s.created_at, `+statusSQL+` AS status,
			`+statusDetailSQL+` AS status_detail,
			`+topicKeysSQL+` AS topics, `+updatedAtSQL+` AS updated_at
		FROM (`+rows+`) s`, args...)
}

var errNoSubscriber = models.NotFound("There is no such subscriber.")

// Find returns one chat of a bot, or CodeNotFound.
func Find(tx *gorm.DB, botID, chatID int64) (Subscriber, error) {
	subscriber, found, err := models.ReadOne[Subscriber](selectSubscribers(tx, `SELECT * FROM subscribers WHERE bot_id = ? AND chat_id = ?`, botID, chatID))
	if err != nil {
		return Subscriber{}, fmt.Errorf("read a subscriber: %w", err)
	}
	if !found {
		return Subscriber{}, errNoSubscriber
	}
	return subscriber, nil
}

// MaxNameLength is the most characters in a name or a username.
const MaxNameLength = 255

// MaxQuoted is how much of a bad value a message repeats.
const MaxQuoted = 64

// ChosenTopic finds a topic that a person named in field.
func ChosenTopic(tx *gorm.DB, botID int64, field, key string) (bot.Topic, error) {
	topics, err := bot.Topics(tx, botID)
	if err != nil {
		return bot.Topic{}, err
	}
	return chosenAmong(topics, field, key)
}

func chosenAmong(topics []bot.Topic, field, key string) (bot.Topic, error) {
	if key == "" {
		return bot.Topic{}, models.Invalid(field, "Choose a topic: people consent to topics, so there is no sending to everyone.")
	}
	key = models.Storable(key, 2*MaxQuoted)
	topic, found := bot.TopicAmong(topics, key)
	if !found {
		return topic, models.Invalid(field, "This bot has no topic %q.", key)
	}
	return topic, nil
}
