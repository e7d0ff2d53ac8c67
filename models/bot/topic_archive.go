package bot

import (
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// OpenTopics returns those of the topics that are not archived.
func OpenTopics(topics []Topic) []Topic {
	return slices.DeleteFunc(slices.Clone(topics), func(t Topic) bool { return t.Archived })
}

// RequireOpen refuses, as CodeConflict, a new broadcast or import for an archived topic or a disconnected bot.
func RequireOpen(tx *gorm.DB, botID int64, key string) error {
	if err := RequireConnected(tx, botID); err != nil {
		return err
	}
	topic, err := FindTopic(tx, botID, key)
	if err == nil && topic.Archived {
		return models.Conflict("%s", topic.WhyArchivedRefuses())
	}
	return err
}

// WhyArchivedRefuses words the refusal of new work for an archived topic.
func (t Topic) WhyArchivedRefuses() i18n.Text {
	return i18n.T("The topic “%s” is archived. Choose another, or bring it back on the bot's page.", t.Name)
}

// ArchiveTopic retires a topic, or with archived false brings it back. It keeps
// its subscribers, so that both leave every consent and opt-out as it was. A topic
// that a broadcast or an import is under way for is CodeConflict.
func (s *Store) ArchiveTopic(ctx context.Context, actor account.Actor, botID int64, key string, archived bool) (Topic, error) {
	if err := actor.RequireOnBot(account.EditAudiences, botID); err != nil {
		return Topic{}, err
	}
	var topic Topic
	_, err := s.change(ctx, actor, botID, func(tx *gorm.DB, b Bot) (deed account.Deed, err error) {
		if topic, err = FindTopic(tx, botID, key); err != nil {
			return deed, err
		}
		if err := actor.Seen.Require(topic.Facts()); err != nil || topic.Archived == archived {
			return deed, err
		}
		if topic.Archived = archived; archived {
			deed = account.Deed{Action: "topic.archive", Summary: i18n.T("Archived the topic %q of %s", topic.Key, b.Handle())}
			err = topic.requireIdle(tx)
		} else {
			deed = account.Deed{Action: "topic.restore", Summary: i18n.T("Brought back the topic %q of %s", topic.Key, b.Handle())}
			err = topic.requireRoom(tx, b)
		}
		if err != nil {
			return deed, err
		}
		if err := tx.Table("topics").Select("archived").Updates(&topic).Error; err != nil {
			return deed, fmt.Errorf("archive topic %d: %w", topic.ID, err)
		}
		return deed, nil
	})
	return topic, err
}

func (t Topic) requireIdle(tx *gorm.DB) error {
	// A row has one of the two.
	var users []struct {
		BroadcastName string
		ImportID      *int64
	}
	err := tx.Raw(`
		SELECT name AS broadcast_name, NULL::bigint AS import_id FROM broadcasts WHERE topic_id = ? AND `+UnfinishedBroadcast+`
		UNION ALL
		SELECT '', id FROM imports WHERE topic_id = ? AND status = 'running'
		LIMIT 5`, t.ID, t.ID).Scan(&users).Error
	if err != nil {
		return fmt.Errorf("look for work on topic %d: %w", t.ID, err)
	}
	if len(users) == 0 {
		return nil
	}
	var names i18n.Text
	for _, user := range users {
		name := i18n.T("the broadcast “%s”", user.BroadcastName)
		if user.ImportID != nil {
			name = i18n.T("import %d", *user.ImportID)
		}
		names = i18n.And(names, name)
	}
	return models.Conflict("The topic is still in use by %s. Let that finish or cancel it, then archive the topic.", names)
}

// requireRoom refuses to store the topic if it would be one too many.
func (t Topic) requireRoom(tx *gorm.DB, b Bot) error {
	topics, err := Topics(tx, b.ID)
	if err != nil || t.Archived {
		return err
	}
	others := slices.DeleteFunc(OpenTopics(topics), func(other Topic) bool { return other.ID == t.ID })
	if len(others) >= maxOpenTopics {
		return models.Conflict("A bot can have %d topics that are not archived, and %s has them all. Archive one first.", maxOpenTopics, b.Handle())
	}
	if listed := slices.DeleteFunc(others, func(other Topic) bool { return other.Unlisted }); !t.Unlisted && len(listed) >= MaxTopicButtons {
		return models.Conflict("A bot can offer %d topics, and %s has them all. Archive one first, or make one unlisted.", MaxTopicButtons, b.Handle())
	}
	return nil
}
