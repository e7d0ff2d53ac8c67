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

const (
	// A preview needs no confirmation, so its audience has to stay small.
	maxTestAccounts = 50
	candidatesShown = 10
)

// testAccount is a row of test_accounts.
type testAccount struct{ BotID, ChatID int64 }

// Chat is a test account, or a chat that could become one. The names are empty
// if Sluice has never heard from it.
type Chat struct {
	ChatID    int64  `json:"chat_id"`
	FirstName string `json:"first_name"`
	LastName  string `json:"last_name"`
	Username  string `json:"username"`
}

// Label is the chat's name, or else its username or id.
func (c Chat) Label() i18n.Text {
	return models.ChatName(c.FirstName, c.LastName, c.Username, c.ChatID)
}

// TestAccounts reads the ids of the chats that get a bot's previews.
func TestAccounts(tx *gorm.DB, botID int64) ([]int64, error) {
	var chatIDs []int64
	if err := tx.Table("test_accounts").Where("bot_id = ?", botID).Order("chat_id").Pluck("chat_id", &chatIDs).Error; err != nil {
		return nil, fmt.Errorf("list the test accounts of bot %d: %w", botID, err)
	}
	return chatIDs, nil
}

// TestAccounts reads the chats that get a bot's previews, in order of chat id.
func (s *Store) TestAccounts(ctx context.Context, actor account.Actor, botID int64) ([]Chat, error) {
	return s.readChats(ctx, actor, account.InspectBots, botID, `
		SELECT t.chat_id, s.first_name, s.last_name, s.username
		FROM test_accounts t LEFT JOIN subscribers s USING (bot_id, chat_id)
		WHERE t.bot_id = ? ORDER BY t.chat_id LIMIT ?`, maxTestAccounts)
}

// TestCandidates reads the chats that wrote to the bot last and are not test accounts.
func (s *Store) TestCandidates(ctx context.Context, actor account.Actor, botID int64) ([]Chat, error) {
	return s.readChats(ctx, actor, account.ManageBots, botID, `
		SELECT chat_id, first_name, last_name, username FROM subscribers s
		WHERE bot_id = ? AND wrote_at IS NOT NULL
		  AND NOT EXISTS (SELECT FROM test_accounts t WHERE t.bot_id = s.bot_id AND t.chat_id = s.chat_id)
		ORDER BY wrote_at DESC LIMIT ?`, candidatesShown)
}

func (s *Store) readChats(ctx context.Context, actor account.Actor, permission account.Permission, botID int64, query string, limit int) ([]Chat, error) {
	if err := RequireAccess(s.db.With(ctx), actor, permission, botID); err != nil {
		return nil, err
	}
	chats := []Chat{}
	if err := s.db.With(ctx).Raw(query, botID, limit).Scan(&chats).Error; err != nil {
		return nil, fmt.Errorf("list chats of bot %d: %w", botID, err)
	}
	return chats, nil
}

// AddTestAccount makes a chat get the bot's previews. It subscribes it to nothing.
func (s *Store) AddTestAccount(ctx context.Context, actor account.Actor, botID, chatID int64) error {
	if err := actor.RequireOnBot(account.ManageBots, botID); err != nil {
		return err
	}
	if err := models.CheckChatID("chat_id", chatID); err != nil {
		return err
	}
	_, err := s.change(ctx, actor, botID, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		present, err := TestAccounts(tx, botID)
		if err != nil || slices.Contains(present, chatID) {
			return account.Deed{}, err
		}
		if len(present) >= maxTestAccounts {
			return account.Deed{}, models.Conflict("A bot can have %d test accounts. Remove one first.", maxTestAccounts)
		}
		if err := tx.Table("test_accounts").Create(&testAccount{BotID: botID, ChatID: chatID}).Error; err != nil {
			return account.Deed{}, fmt.Errorf("add a test account to bot %d: %w", botID, err)
		}
		return account.Deed{Action: "test_account.add", Summary: i18n.T("Added a test account to %s", b.Handle()), ChatID: chatID}, nil
	})
	return err
}

// RemoveTestAccount stops a chat from getting previews. It may be repeated.
func (s *Store) RemoveTestAccount(ctx context.Context, actor account.Actor, botID, chatID int64) error {
	if err := actor.RequireOnBot(account.ManageBots, botID); err != nil {
		return err
	}
	_, err := s.change(ctx, actor, botID, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		result := tx.Table("test_accounts").Where("bot_id = ? AND chat_id = ?", botID, chatID).Delete(&testAccount{})
		if result.Error != nil {
			return account.Deed{}, fmt.Errorf("remove a test account of bot %d: %w", botID, result.Error)
		}
		if result.RowsAffected == 0 {
			return account.Deed{}, nil
		}
		return account.Deed{Action: "test_account.remove", Summary: i18n.T("Removed a test account of %s", b.Handle()), ChatID: chatID}, nil
	})
	return err
}
