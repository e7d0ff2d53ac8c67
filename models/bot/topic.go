package bot

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

const (
	// MaxTopicButtons is also the most listed topics: the bot offers a button for each, and Telegram shows 100 at most.
	MaxTopicButtons = 90
	// The bot's page draws a link and a dialog for each one that is not archived.
	maxOpenTopics = 250
	// Archived ones have no button, but each command reads them all.
	maxTopicsEver = 1000
)

// A key has to fit the start parameter of a deep link.
var topicKeyFormat = regexp.MustCompile(`^[a-z0-9_-]{1,64}$`)

// Topic is something that a chat can subscribe to.
type Topic struct {
	ID    int64 `json:"id"`
	BotID int64 `json:"bot_id"`
	// Key never changes, because published links and frozen audiences contain it.
	Key  string `json:"key"`
	Name string `json:"name"`
	// Description and Frequency tell a subscriber what they consent to.
	Description string `json:"description"`
	Frequency   string `json:"frequency"`
	// In gives a reader's language of the three.
	NameTranslations        models.Translations `json:"name_translations"`
	DescriptionTranslations models.Translations `json:"description_translations"`
	FrequencyTranslations   models.Translations `json:"frequency_translations"`
	// Unlisted says that the bot shows it only to those who have it, or who come with its key or a link to it.
	Unlisted bool `json:"unlisted"`
	// Archived says that it is not on offer, and takes no new broadcast or import.
	Archived bool `json:"archived"`
}

// DeepLink opens the bot's chat and offers the topic.
func (b Bot) DeepLink(topic Topic) string { return b.Link() + "?start=" + topic.Key }

// TopicChanges is a change to a topic. A nil field stays as it is.
type TopicChanges struct {
	TopicText
	Unlisted *bool `json:"unlisted"`
}

// NewTopic is a request to add a topic.
type NewTopic struct {
	Key string `json:"key"`
	TopicText
	Unlisted bool `json:"unlisted"`
}

func normalizeKey(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

// FindTopic reads a topic by its key, in any case, or refuses as CodeNotFound.
func FindTopic(tx *gorm.DB, botID int64, key string) (Topic, error) {
	key = models.Storable(normalizeKey(key), 65)
	topic, found, err := models.ReadOne[Topic](tx.Where("bot_id = ? AND key = ?", botID, key))
	if err != nil {
		return Topic{}, fmt.Errorf("read a topic of bot %d: %w", botID, err)
	}
	if !found {
		return Topic{}, models.NotFound("This bot has no topic %q.", key)
	}
	return topic, nil
}

// TopicAmong is FindTopic among topics that have been read.
func TopicAmong(topics []Topic, key string) (topic Topic, found bool) {
	key = normalizeKey(key)
	for _, topic := range topics {
		if topic.Key == key {
			return topic, true
		}
	}
	return Topic{}, false
}

// Topics reads a bot's topics, oldest first.
func Topics(tx *gorm.DB, botID int64) ([]Topic, error) { return TopicsLater(tx, botID)() }

// TopicsLater is Topics, with the next round trip of a pipelined transaction.
func TopicsLater(tx *gorm.DB, botID int64) models.Later[[]Topic] {
	return models.ReadLater[Topic](tx, fmt.Sprintf("list the topics of bot %d", botID), `SELECT * FROM topics WHERE bot_id = ? ORDER BY id`, botID)
}

// Topics reads a bot's topics, oldest first.
func (s *Store) Topics(ctx context.Context, actor account.Actor, botID int64) ([]Topic, error) {
	if _, err := s.Get(ctx, actor, botID); err != nil {
		return nil, err
	}
	return Topics(s.db.With(ctx), botID)
}

// Topic reads a topic by its key, or refuses as CodeNotFound.
func (s *Store) Topic(ctx context.Context, actor account.Actor, botID int64, key string) (Topic, error) {
	if _, err := s.Get(ctx, actor, botID); err != nil {
		return Topic{}, err
	}
	return FindTopic(s.db.With(ctx), botID, key)
}

// AddTopic adds a topic. It refuses a key that is taken as CodeConflict.
func (s *Store) AddTopic(ctx context.Context, actor account.Actor, botID int64, request NewTopic) (Topic, error) {
	if err := actor.RequireOnBot(account.EditAudiences, botID); err != nil {
		return Topic{}, err
	}
	topic := Topic{BotID: botID, Key: normalizeKey(request.Key), Unlisted: request.Unlisted}
	if !topicKeyFormat.MatchString(topic.Key) {
		return Topic{}, models.Invalid("key", "A key is 1 to 64 Latin letters, digits, hyphens or underscores, such as product-news.")
	}
	if err := topic.setText(request.TopicText); err != nil {
		return Topic{}, err
	}
	_, err := s.change(ctx, actor, botID, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		topics, err := Topics(tx, botID)
		if err != nil {
			return account.Deed{}, err
		}
		if len(topics) >= maxTopicsEver {
			return account.Deed{}, models.Conflict("A bot can have %d topics, archived ones included. Bring one back and reword it.", maxTopicsEver)
		}
		if err := topic.requireRoom(tx, b); err != nil {
			return account.Deed{}, err
		}
		if err := requireNoLink(tx, botID, topic.Key); err != nil {
			return account.Deed{}, err
		}
		err = tx.Table("topics").Create(&topic).Error
		if models.Violates(err, "topics_key_unique") {
			return account.Deed{}, &models.Error{Code: models.CodeConflict, Field: "key", Message: i18n.T("%s has a topic with the key %q already. If it is archived, bring it back.", b.Handle(), topic.Key)}
		}
		if err != nil {
			return account.Deed{}, fmt.Errorf("add a topic to bot %d: %w", botID, err)
		}
		return account.Deed{Action: "topic.add", Summary: i18n.T("Added the topic %q to %s", topic.Key, b.Handle())}, nil
	})
	return topic, err
}

// requireNoLink refuses a key that a named link has as its parameter. After /start a key counts in any case.
func requireNoLink(tx *gorm.DB, botID int64, key string) error {
	name, taken, err := models.ReadOne[string](tx.Raw(`SELECT name FROM start_links WHERE bot_id = ? AND lower(parameter COLLATE "C") = ? LIMIT 1`, botID, key))
	if err != nil {
		return fmt.Errorf("look for a link of bot %d: %w", botID, err)
	}
	if taken {
		return &models.Error{Code: models.CodeConflict, Field: "key", Message: i18n.T("The link “%s” has %q as its parameter. Choose another key.", name, key)}
	}
	return nil
}

// EditTopic changes a topic's wording, and whether it is listed.
func (s *Store) EditTopic(ctx context.Context, actor account.Actor, botID int64, key string, request TopicChanges) (Topic, error) {
	if err := actor.RequireOnBot(account.EditAudiences, botID); err != nil {
		return Topic{}, err
	}
	var topic Topic
	_, err := s.change(ctx, actor, botID, func(tx *gorm.DB, b Bot) (deed account.Deed, err error) {
		if topic, err = FindTopic(tx, botID, key); err != nil {
			return deed, err
		}
		before := topic.Facts()
		if err := cmp.Or(actor.Seen.Require(before), topic.setText(request.TopicText)); err != nil {
			return deed, err
		}
		setIfGiven(&topic.Unlisted, request.Unlisted)
		changes := topic.Facts().ChangesSince(before)
		if changes.IsZero() {
			return deed, nil
		}
		if err := topic.requireRoom(tx, b); err != nil {
			return deed, err
		}
		err = tx.Table("topics").Select("name", "description", "frequency", "name_translations", "description_translations", "frequency_translations", "unlisted").Updates(&topic).Error
		if err != nil {
			return deed, fmt.Errorf("edit topic %d: %w", topic.ID, err)
		}
		return account.Deed{Action: "topic.edit", Summary: i18n.T("Edited the topic %q of %s: %s", topic.Key, b.Handle(), changes)}, nil
	})
	return topic, err
}
