package subscriber

import (
	"cmp"
	"context"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// The audit log outlasts an erasure, so these use cases leave tags and values to the chat's history.

// ChangeTags adds tags to a known chat and removes others. It needs EditSubscribers. Doing it twice is harmless.
func (s *Store) ChangeTags(ctx context.Context, actor account.Actor, botID, chatID int64, add, remove []string) (Subscriber, error) {
	deed := account.Deed{Action: "subscriber.tag", Summary: i18n.T("Changed a subscriber's tags")}
	return s.editKnown(ctx, actor, botID, chatID, deed, func(e *Editor) error {
		change, err := ParseTagChange(add, remove)
		if err := cmp.Or(err, change.RequireTags()); err != nil {
			return err
		}
		return e.changeTags(change)
	})
}

// Facts are what changing or deleting one attribute depends on.
func (a Attributes) Facts(name string) models.Facts {
	return models.Facts{{Name: i18n.T("attribute %s", name), Value: a[name]}}
}

// AddAttribute gives a known chat an attribute that it has in no letter case. It needs EditSubscribers. Doing it twice is harmless.
func (s *Store) AddAttribute(ctx context.Context, actor account.Actor, botID, chatID int64, name, value string) (Subscriber, error) {
	name = models.TypedAttributeName(name)
	return s.editKnown(ctx, actor, botID, chatID, attributeDeed(i18n.T("Gave a subscriber the attribute %q", name)), func(e *Editor) error {
		for stored, has := range e.row.Attributes {
			if strings.EqualFold(stored, name) && (stored != name || has != strings.TrimSpace(value)) {
				return &models.Error{Code: models.CodeConflict, Field: "name", Message: i18n.T("This chat has %s already, as “%s”. Change that one.", stored, has)}
			}
		}
		return e.typeAttribute(name, value)
	})
}

// ChangeAttribute gives an attribute another value, if it still has the one that the actor saw. It needs EditSubscribers.
func (s *Store) ChangeAttribute(ctx context.Context, actor account.Actor, botID, chatID int64, name, value string) (Subscriber, error) {
	return s.editKnown(ctx, actor, botID, chatID, attributeDeed(i18n.T("Changed a subscriber's attribute %q", name)), func(e *Editor) error {
		if err := actor.Seen.Require(e.row.Attributes.Facts(name)); err != nil {
			return err
		}
		return e.typeAttribute(name, value)
	})
}

// DeleteAttribute removes an attribute, if it still has the value that the actor saw. It needs EditSubscribers.
func (s *Store) DeleteAttribute(ctx context.Context, actor account.Actor, botID, chatID int64, name string) (Subscriber, error) {
	return s.editKnown(ctx, actor, botID, chatID, attributeDeed(i18n.T("Deleted a subscriber's attribute %q", name)), func(e *Editor) error {
		if err := models.CheckAttributeName("name", name); err != nil || e.row.Attributes[name] == "" {
			return err
		}
		if err := actor.Seen.Require(e.row.Attributes.Facts(name)); err != nil {
			return err
		}
		e.SetAttribute(name, "")
		return nil
	})
}

func attributeDeed(summary i18n.Text) account.Deed {
	return account.Deed{Action: "subscriber.attribute", Summary: summary}
}

func (e *Editor) typeAttribute(name, typed string) error {
	value, err := models.RequiredText("value", i18n.T("value"), typed, MaxAttributeValue)
	if err := cmp.Or(models.CheckAttributeName("name", name), err); err != nil {
		return err
	}
	if !e.SetAttribute(name, value) {
		return models.Invalid("name", "This chat has %d attributes, which is the limit. Delete one first.", MaxAttributes)
	}
	return nil
}

// editKnown never adds a chat, as Edit would.
func (s *Store) editKnown(ctx context.Context, actor account.Actor, botID, chatID int64, deed account.Deed, change func(*Editor) error) (Subscriber, error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return Subscriber{}, err
	}
	return s.changeChat(ctx, botID, func(tx *gorm.DB) (int64, error) {
		if err := BlockErasures(tx, botID); err != nil {
			return 0, err
		}
		chats, err := s.LockChats(tx, botID, []int64{chatID})
		if err != nil {
			return 0, err
		}
		chat := chats.byID[chatID]
		switch {
		case chat.placeholder:
			return 0, errNoSubscriber
		case chat.mark.stands():
			return 0, models.Conflict("This person was erased, so nothing is stored about them until they subscribe again.")
		}
		if err := chats.Edit(chatID, Origin{Source: SourceConsole, By: actor.Name}, change); err != nil {
			return 0, err
		}
		if err := chats.Save(); err != nil || len(chat.history) == 0 {
			return chat.row.ChatID, err
		}
		deed.BotID, deed.ChatID = botID, chat.row.ChatID
		return deed.ChatID, account.Audit(tx, actor, deed)
	})
}
