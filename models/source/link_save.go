package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

const (
	maxLinks    = 10_000
	maxLinkName = 100
)

// LinkChanges are what can be edited of a link. A nil field stays as it is.
type LinkChanges struct {
	Name *string `json:"name"`
	// Topic is a key, or empty for none.
	Topic *string   `json:"topic"`
	Tags  *[]string `json:"tags"`
}

// NewLink is a request to add a link. Without a parameter it gets one from its name.
type NewLink struct {
	Parameter string `json:"parameter"`
	LinkChanges
}

// AddLink adds a link, also for a parameter that people have sent already. A name or a parameter that is taken is CodeConflict.
func (s *Store) AddLink(ctx context.Context, actor account.Actor, botID int64, request NewLink) (Link, error) {
	return s.change(ctx, actor, botID, func(tx *gorm.DB, b bot.Bot) (id int64, deed account.Deed, err error) {
		others, err := readLinks(tx, b, `true`)
		if err != nil {
			return 0, deed, err
		}
		if len(others) >= maxLinks {
			return 0, deed, models.Conflict("A bot can have %d links, archived ones included. A parameter needs no link to be counted.", maxLinks)
		}
		topics, err := bot.Topics(tx, botID)
		if err != nil {
			return 0, deed, err
		}
		link := Link{BotID: botID, Parameter: strings.TrimSpace(request.Parameter), Tags: subscriber.Tags{}}
		if err := link.apply(request.LinkChanges, topics, others); err != nil {
			return 0, deed, err
		}
		if link.Parameter == "" {
			link.Parameter = suggestParameter(link.Name, topics, others)
		}
		if err := checkParameter(link.Parameter, topics, others); err != nil {
			return 0, deed, err
		}
		err = tx.Raw(`
			INSERT INTO start_links (bot_id, parameter, name, topic_id, tags)
			VALUES (?, ?, ?, (SELECT id FROM topics WHERE bot_id = ? AND key = ?), ?) RETURNING id`,
			botID, link.Parameter, link.Name, botID, link.Topic, models.JSON(link.Tags)).Scan(&id).Error
		if err != nil {
			return 0, deed, fmt.Errorf("add a link to bot %d: %w", botID, err)
		}
		return id, account.Deed{Action: "link.add", Summary: i18n.T("Added the link “%s” to %s", link.Name, b.Handle())}, nil
	})
}

// EditLink changes a link for those who follow it from now on.
func (s *Store) EditLink(ctx context.Context, actor account.Actor, botID, id int64, changes LinkChanges) (Link, error) {
	return s.change(ctx, actor, botID, func(tx *gorm.DB, b bot.Bot) (_ int64, deed account.Deed, err error) {
		link, err := findSeenLink(tx, actor, b, id)
		if err != nil {
			return id, deed, err
		}
		others, err := readLinks(tx, b, `id <> ?`, id)
		if err != nil {
			return id, deed, err
		}
		topics, err := bot.Topics(tx, botID)
		if err != nil {
			return id, deed, err
		}
		before := link.Facts()
		if err := link.apply(changes, topics, others); err != nil {
			return id, deed, err
		}
		changed := link.Facts().ChangesSince(before)
		if changed.IsZero() {
			return id, deed, nil
		}
		err = tx.Exec(`UPDATE start_links l SET name = ?, topic_id = (SELECT id FROM topics WHERE bot_id = l.bot_id AND key = ?), tags = ? WHERE id = ?`,
			link.Name, link.Topic, models.JSON(link.Tags), id).Error
		if err != nil {
			return id, deed, fmt.Errorf("edit link %d: %w", id, err)
		}
		return id, account.Deed{Action: "link.edit", Summary: i18n.T("Edited the link “%s” of %s: %s", link.Name, b.Handle(), changed)}, nil
	})
}

// ArchiveLink retires a link, or with archived false brings it back.
func (s *Store) ArchiveLink(ctx context.Context, actor account.Actor, botID, id int64, archived bool) (Link, error) {
	return s.change(ctx, actor, botID, func(tx *gorm.DB, b bot.Bot) (_ int64, deed account.Deed, err error) {
		link, err := findSeenLink(tx, actor, b, id)
		if err != nil || link.Archived == archived {
			return id, deed, err
		}
		if err := tx.Table("start_links").Where("id = ?", id).Update("archived", archived).Error; err != nil {
			return id, deed, fmt.Errorf("archive link %d: %w", id, err)
		}
		if archived {
			return id, account.Deed{Action: "link.archive", Summary: i18n.T("Archived the link “%s” of %s", link.Name, b.Handle())}, nil
		}
		return id, account.Deed{Action: "link.restore", Summary: i18n.T("Brought back the link “%s” of %s", link.Name, b.Handle())}, nil
	})
}

// change audits work, and returns the link whose id it gives. It holds the bot's
// lock, as adding a topic does, so a key and a parameter cannot be taken at once.
func (s *Store) change(ctx context.Context, actor account.Actor, botID int64, work func(*gorm.DB, bot.Bot) (int64, account.Deed, error)) (link Link, err error) {
	if err := actor.RequireOnBot(account.EditAudiences, botID); err != nil {
		return link, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		b, err := bot.Lock(tx, botID)
		if err != nil {
			return err
		}
		id, deed, err := work(tx, b)
		if err != nil {
			return err
		}
		if link, err = findLink(tx, b, id); err != nil || deed.Summary.IsZero() {
			return err
		}
		deed.BotID = botID
		return account.Audit(tx, actor, deed)
	})
	return link, err
}

// findSeenLink refuses a link that is no longer as the actor saw it.
func findSeenLink(tx *gorm.DB, actor account.Actor, b bot.Bot, id int64) (Link, error) {
	link, err := findLink(tx, b, id)
	if err != nil {
		return link, err
	}
	return link, actor.Seen.Require(link.Facts())
}

func (l *Link) apply(changes LinkChanges, topics []bot.Topic, others []Link) (err error) {
	if changes.Name != nil {
		l.Name = *changes.Name
	}
	if l.Name, err = models.RequiredText("name", i18n.T("name"), l.Name, maxLinkName); err != nil {
		return err
	}
	// This also keeps a form that is sent twice from making two links.
	if slices.ContainsFunc(others, func(other Link) bool { return other.Name == l.Name }) {
		return conflict("name", i18n.T("This bot has a link named “%s” already. If it is archived, bring it back.", l.Name))
	}
	if changes.Tags != nil {
		if l.Tags, err = subscriber.ParseTags("tags", *changes.Tags); err != nil {
			return err
		}
	}
	if changes.Topic == nil {
		return nil
	}
	switch topic, found := bot.TopicAmong(topics, *changes.Topic); {
	case !found && strings.TrimSpace(*changes.Topic) != "":
		return models.Invalid("topic", "This bot has no topic %q.", models.Storable(*changes.Topic, 2*subscriber.MaxQuoted))
	case topic.Archived && topic.Key != l.Topic:
		return conflict("topic", topic.WhyArchivedRefuses())
	default:
		l.Topic = topic.Key
		return nil
	}
}

func conflict(field string, message i18n.Text) error {
	return &models.Error{Code: models.CodeConflict, Field: field, Message: message}
}
