package inbox

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// change runs work on a locked conversation, and returns it as it then is.
func (s *Store) change(ctx context.Context, actor account.Actor, botID, chatID int64, work func(tx *gorm.DB, c Conversation) error) (c Conversation, err error) {
	if err := actor.RequireOnBot(account.AnswerInbox, botID); err != nil {
		return c, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		if c, err = lock(tx, botID, chatID); err != nil {
			return err
		}
		if err := work(tx, c); err != nil {
			return err
		}
		c, err = find(tx, botID, chatID)
		return err
	})
	return c, err
}

// set writes columns of a locked conversation, and audits that. The summary never holds the person's name or words.
func (c Conversation) set(tx *gorm.DB, actor account.Actor, action account.Action, summary i18n.Text, columns map[string]any) error {
	if err := tx.Table("conversations").Where("id = ?", c.ID).Updates(columns).Error; err != nil {
		return fmt.Errorf("%s: %w", action, err)
	}
	return account.Audit(tx, actor, account.Deed{Action: action, Summary: summary, BotID: c.BotID, ChatID: c.ChatID})
}

// MarkRead records that the team has read up to a message. A later one from the person keeps the conversation unread.
func (s *Store) MarkRead(ctx context.Context, actor account.Actor, botID, chatID, messageID int64) (Conversation, error) {
	return s.change(ctx, actor, botID, chatID, func(tx *gorm.DB, c Conversation) error {
		if messageID <= 0 {
			return models.Invalid("message_id", "Give the id of the newest message that was read.")
		}
		return models.ExecLater(tx, "mark a conversation as read", `
			UPDATE conversations c SET unread = false
			WHERE id = ? AND unread AND NOT EXISTS (
				SELECT FROM inbox_messages WHERE bot_id = c.bot_id AND chat_id = c.chat_id AND id + 0 > ? AND direction = 'in')`, c.ID, messageID)
	})
}

// Close ends a conversation, until the person writes again.
func (s *Store) Close(ctx context.Context, actor account.Actor, botID, chatID int64) (Conversation, error) {
	return s.change(ctx, actor, botID, chatID, func(tx *gorm.DB, c Conversation) error {
		if err := c.requireAsSeen(actor); err != nil {
			return err
		}
		// Whoever closes after an answer went wrong has decided on that.
		if c.Last.WentWrong() {
			if err := stopAwaiting(tx, c.ID); err != nil {
				return err
			}
		}
		return c.close(tx, actor)
	})
}

func (c Conversation) close(tx *gorm.DB, actor account.Actor) error {
	if c.State == Closed {
		return nil
	}
	return c.set(tx, actor, "conversation.close", i18n.T("Closed a conversation"),
		map[string]any{"state": Closed, "unread": false, "waiting_since": nil, "place": gorm.Expr("DEFAULT")})
}

// Reopen takes a closed conversation back among the open ones.
func (s *Store) Reopen(ctx context.Context, actor account.Actor, botID, chatID int64) (Conversation, error) {
	return s.change(ctx, actor, botID, chatID, func(tx *gorm.DB, c Conversation) error {
		if err := c.requireAsSeen(actor); err != nil || c.State == Open {
			return err
		}
		columns := map[string]any{"state": Open, "place": gorm.Expr("DEFAULT")}
		if c.Last.Direction == In {
			columns["waiting_since"] = gorm.Expr("clock_timestamp()")
		}
		return c.set(tx, actor, "conversation.reopen", i18n.T("Reopened a conversation"), columns)
	})
}

// Member is someone of the team.
type Member struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

// Assignees lists, by name, those to whom a conversation can be assigned. That is every user, since every role may answer.
func (s *Store) Assignees(ctx context.Context, actor account.Actor) (members []Member, err error) {
	if err := actor.RequirePermission(account.ReadInbox); err != nil {
		return nil, err
	}
	if err := s.db.With(ctx).Raw(`SELECT id, username AS name FROM users ORDER BY username`).Scan(&members).Error; err != nil {
		return nil, fmt.Errorf("list assignees: %w", err)
	}
	return members, nil
}

// Assign gives a conversation to a user or, for zero, to nobody. Anyone can still answer it.
func (s *Store) Assign(ctx context.Context, actor account.Actor, botID, chatID, userID int64) (Conversation, error) {
	return s.change(ctx, actor, botID, chatID, func(tx *gorm.DB, c Conversation) error {
		if err := c.requireAsSeen(actor); err != nil {
			return err
		}
		if c.AssigneeID == nil && userID == 0 || c.AssigneeID != nil && *c.AssigneeID == userID {
			return nil
		}
		if userID == 0 {
			return c.set(tx, actor, "conversation.assign", i18n.T("Assigned a conversation to nobody"), map[string]any{"assignee_id": nil})
		}
		name, found, err := models.ReadOne[string](tx.Raw(`SELECT username FROM users WHERE id = ? FOR KEY SHARE`, userID))
		if err != nil {
			return fmt.Errorf("read user %d: %w", userID, err)
		}
		if !found {
			return models.Invalid("user_id", "There is no such user. They may have been removed.")
		}
		return c.set(tx, actor, "conversation.assign", i18n.T("Assigned a conversation to %s", name), map[string]any{"assignee_id": userID})
	})
}
