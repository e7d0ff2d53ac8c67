package subscriber

import (
	"context"
	"fmt"
	"math"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Get returns one chat. The look is audited unless the actor may list subscribers anyway.
func (s *Store) Get(ctx context.Context, actor account.Actor, botID, chatID int64) (Subscriber, error) {
	if err := actor.RequireOnBot(account.LookUpChats, botID); err != nil {
		return Subscriber{}, err
	}
	tx := s.db.With(ctx)
	subscriber, err := Find(tx, botID, chatID)
	if err != nil || actor.Can(account.ListSubscribers) {
		return subscriber, err
	}
	return subscriber, AuditChat(tx, actor, account.Deed{Action: "subscriber.look_up", Summary: i18n.T("Looked up a subscriber"), BotID: botID, ChatID: chatID})
}

// FindChat returns the chat id that a person means by a ChatReference.
// An id need not be a subscriber's. A username is only the one that
// Sluice saw last, and is CodeNotFound if it saw none.
func FindChat(tx *gorm.DB, botID int64, typed string) (int64, error) {
	typed, err := models.RequiredText("chat", i18n.T("chat"), typed, MaxNameLength)
	if err != nil {
		return 0, err
	}
	chat := ReadChatReference(typed)
	if chat.ID != 0 {
		return CurrentChatID(tx, botID, chat.ID)
	}
	var chatID int64
	var found bool
	err = tx.Transaction(func(tx *gorm.DB) error {
		if err := preferIndexes(tx); err != nil {
			return err
		}
		lookup := inBlock(botID, gorm.Expr(`s.username <> '' AND lower(s.username) COLLATE "C" = lower(?)`, chat.Username))
		// Usernames change hands, so the chat that wrote last is the one that has it.
		chatID, found, err = models.ReadOne[int64](tx.Raw(`SELECT chat_id FROM (?) s ORDER BY wrote_at DESC NULLS LAST, id DESC LIMIT 1`,
			walkBlocks(lookup, gorm.Expr(`true`), math.MaxInt64)))
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("find a chat by username: %w", err)
	}
	if !found {
		return 0, &models.Error{Code: models.CodeNotFound, Field: "chat", Message: i18n.T("This bot knows no chat with the id or username %q.", typed)}
	}
	return chatID, nil
}

// AuditChat audits what was done about a chat, and names the chat only if it is
// among the bot's subscribers. Asking after an erased person must not write their id back.
func AuditChat(tx *gorm.DB, actor account.Actor, deed account.Deed) error {
	return tx.Transaction(func(tx *gorm.DB) error {
		// An erasure waits for this lock, and then finds the entry.
		_, known, err := models.ReadOne[int64](tx.Table("subscribers").Select("id").
			Where("bot_id = ? AND chat_id = ?", deed.BotID, deed.ChatID).Clauses(clause.Locking{Strength: "KEY SHARE"}))
		if err != nil {
			return fmt.Errorf("audit %s: %w", deed.Action, err)
		}
		if !known {
			// A broadcast's timeline would take an entry without a chat for its own.
			deed.ChatID, deed.BroadcastID = 0, 0
		}
		return account.Audit(tx, actor, deed)
	})
}

// ChatIDs returns a chat's present id, and after it those that a group had before.
func ChatIDs(tx *gorm.DB, botID, chatID int64) ([]int64, error) {
	chatID, err := CurrentChatID(tx, botID, chatID)
	if err != nil {
		return nil, err
	}
	former, _, err := formerIDs(tx, botID, []int64{chatID})
	return append([]int64{chatID}, former...), err
}
