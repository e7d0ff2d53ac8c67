package inbox

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

const (
	// WritingLasts is how long others are told that someone writes an answer, after the last word of it.
	WritingLasts = 15 * time.Second
	// oneLook is how long a reading counts as one, so that a page which keeps itself fresh does not fill the audit log.
	oneLook = time.Hour
)

// look lets the actor read a conversation's messages. That is audited unless they may list subscribers anyway.
func (s *Store) look(ctx context.Context, actor account.Actor, botID, chatID int64) error {
	if err := actor.RequireOnBot(account.ReadInbox, botID); err != nil {
		return err
	}
	audited, found, err := models.ReadOne[bool](s.db.With(ctx).Raw(`
		SELECT EXISTS (SELECT FROM conversation_visits
		               WHERE conversation_id = c.id AND user_id = ? AND name = ? AND audited_at > now() - make_interval(secs => ?))
		FROM conversations c WHERE bot_id = ? AND chat_id = ?`, actor.UserID, actor.Name, oneLook.Seconds(), botID, chatID))
	switch {
	case err != nil:
		return fmt.Errorf("find a conversation: %w", err)
	case !found:
		return errNoConversation
	case audited || actor.Can(account.ListSubscribers):
		return nil
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := subscriber.BlockErasures(tx, botID); err != nil {
			return err
		}
		if err := visit(tx, actor, botID, chatID, "audited_at", 0); err != nil {
			return err
		}
		return account.Audit(tx, actor, account.Deed{Action: "conversation.read", Summary: i18n.T("Read a conversation"), BotID: botID, ChatID: chatID})
	})
}

// visit sets one of the times of the actor's visit, counting from now.
func visit(tx *gorm.DB, actor account.Actor, botID, chatID int64, column string, after time.Duration) error {
	noted := tx.Exec(`
		INSERT INTO conversation_visits (conversation_id, user_id, name, `+column+`)
		SELECT id, ?, ?, now() + make_interval(secs => ?) FROM conversations WHERE bot_id = ? AND chat_id = ? FOR KEY SHARE
		ON CONFLICT (conversation_id, user_id, name) DO UPDATE SET `+column+` = excluded.`+column,
		actor.UserID, actor.Name, after.Seconds(), botID, chatID)
	if noted.Error != nil {
		return fmt.Errorf("note a visit to a conversation: %w", noted.Error)
	}
	if noted.RowsAffected == 0 {
		return errNoConversation
	}
	return nil
}

// NoteWriting tells the others, for WritingLasts, that the actor is writing an answer, or that they no longer are.
func (s *Store) NoteWriting(ctx context.Context, actor account.Actor, botID, chatID int64, writing bool) error {
	if err := actor.RequireOnBot(account.AnswerInbox, botID); err != nil {
		return err
	}
	var lasts time.Duration
	if writing {
		lasts = WritingLasts
	}
	return visit(s.db.With(ctx), actor, botID, chatID, "writing_until", lasts)
}

// Writers names the others who are writing an answer now.
func (s *Store) Writers(ctx context.Context, actor account.Actor, botID, chatID int64) (names []string, err error) {
	if err := actor.RequireOnBot(account.ReadInbox, botID); err != nil {
		return nil, err
	}
	err = s.db.With(ctx).Raw(`
		SELECT name FROM conversation_visits
		WHERE conversation_id = (SELECT id FROM conversations WHERE bot_id = ? AND chat_id = ?)
		  AND writing_until > now() AND NOT (user_id = ? AND name = ?)
		ORDER BY name`, botID, chatID, actor.UserID, actor.Name).Scan(&names).Error
	if err != nil {
		return nil, fmt.Errorf("read who is writing an answer: %w", err)
	}
	return names, nil
}
