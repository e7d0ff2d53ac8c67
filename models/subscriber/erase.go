package subscriber

import (
	"context"
	"encoding/hex"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
)

// An erasure locks a person's rows across bots, which a claim or a settle may
// hold in another order. It is repeated if PostgreSQL ends it for that.
const erasureTries = 3

// Erasure is a person who was erased.
type Erasure struct {
	// From are the bots that stored something of them.
	From []BotName

	botIDs []int64
	person person
}

// Erase removes all that the bots in scope know of a chat, but for a keyed digest of its
// id, which keeps imports and scripts from bringing it back, and for a time the encrypted
// id, which tells them. No bot need know the chat yet. It needs EraseSubscribers.
// It takes several commits and waits for imports, so call it outside any transaction.
func (s *Store) Erase(ctx context.Context, actor account.Actor, botID, chatID int64, scope Scope) (erasure Erasure, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EraseSubscribers, botID); err != nil {
		return erasure, err
	}
	bots, err := botsInScope(s.db.With(ctx), actor, botID, scope)
	if err != nil {
		return erasure, err
	}
	erasure.botIDs = idsOf(bots)
	if erasure.person, err = findPerson(s.db.With(ctx), erasure.botIDs, chatID); err != nil {
		return erasure, err
	}
	// Imports come first: once the subscriber is deleted, a crash would lose the username to look for.
	if err := s.ForgetInImports(ctx, erasure); err != nil {
		return erasure, err
	}
	for range erasureTries {
		err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			erasure, err = s.eraseFrom(tx, actor, bots, botID, chatID)
			return err
		})
		if !models.Deadlocked(err) {
			break
		}
	}
	if err != nil {
		return erasure, err
	}
	if err := s.db.Tx(ctx, forgetUnusedTags); err != nil {
		return erasure, err
	}
	// Again, for what an import wrote meanwhile.
	return erasure, s.ForgetInImports(ctx, erasure)
}

func (s *Store) eraseFrom(tx *gorm.DB, actor account.Actor, bots []BotName, askedBotID, chatID int64) (Erasure, error) {
	erasure, err := beginErasure(tx, idsOf(bots), chatID)
	if err != nil {
		return erasure, err
	}
	now, err := models.Now(tx)
	if err != nil {
		return erasure, err
	}
	for _, b := range bots {
		mark := erasureMark{At: now}
		if mark.LastUpdateID, err = lastUpdateID(tx, b.ID); err != nil {
			return erasure, err
		}
		found, err := s.eraseRows(tx, b.ID, erasure.person, mark, b.ID == askedBotID)
		if err != nil {
			return erasure, err
		}
		deed := account.Deed{Action: "subscriber.erase", Summary: i18n.T("Erased a chat that %s did not know", b.Handle()), BotID: b.ID}
		if found {
			erasure.From, deed.Summary = append(erasure.From, b), i18n.T("Erased a subscriber of %s", b.Handle())
		} else if b.ID != askedBotID {
			continue
		}
		if err := account.Audit(tx, actor, deed); err != nil {
			return erasure, err
		}
	}
	return erasure, nil
}

// beginErasure waits for every transaction that has called BlockErasures. botIDs are sorted, which avoids deadlocks.
func beginErasure(tx *gorm.DB, botIDs []int64, chatID int64) (erasure Erasure, err error) {
	for _, botID := range botIDs {
		if err := tx.Exec(`SELECT pg_advisory_xact_lock(`+erasureLock+`)`, botID).Error; err != nil {
			return erasure, fmt.Errorf("wait for the turn to erase: %w", err)
		}
	}
	erasure.botIDs = botIDs
	erasure.person, err = findPerson(tx, botIDs, chatID)
	return erasure, err
}

// eraseRows reports whether the bot stored anything. asked says that the request named this bot.
func (s *Store) eraseRows(tx *gorm.DB, botID int64, p person, mark erasureMark, asked bool) (found bool, err error) {
	rows, err := s.rowsOf(tx, botID, p, "FOR UPDATE")
	if err != nil {
		return false, err
	}
	news, err := s.erasureIsNews(tx, botID, p, asked)
	if err != nil {
		return false, err
	}
	if err := keepGrowthOfErased(tx, rows); err != nil {
		return false, err
	}
	for _, table := range chatTables {
		if table.erase == "" {
			continue
		}
		erased := tx.Exec(table.erase+` WHERE `+table.rows, rows.names())
		if erased.Error != nil {
			return false, fmt.Errorf("erase a person from %s: %w", table.name, erased.Error)
		}
		found = found || erased.RowsAffected > 0
	}
	if err := markErased(tx, botID, digestsOf(s.chatKey, p.chatIDs), mark); err != nil || !news {
		return found, err
	}
	return found, s.listErasure(tx, botID, p)
}

// eraseAsOf repeats, for one bot, an erasure of a past time. The topics that the
// person has joined since then stay. Once tx has committed, call ForgetInImports.
func (s *Store) eraseAsOf(tx *gorm.DB, botID, chatID int64, mark erasureMark) (Erasure, error) {
	erasure, err := beginErasure(tx, []int64{botID}, chatID)
	if err != nil {
		return erasure, err
	}
	type stored struct {
		ChatID    int64
		Choices   choices `gorm:"serializer:json"`
		CreatedAt time.Time
	}
	// A chat without a row has joined nothing since.
	chat, _, err := models.ReadOne[stored](tx.Table("subscribers").Select("chat_id", "choices", "created_at").
		Where("bot_id = ? AND chat_id = ANY(?::bigint[])", botID, models.Array(erasure.person.chatIDs)))
	if err != nil {
		return erasure, fmt.Errorf("read a chat to erase: %w", err)
	}
	joined := chat.Choices.joinedAfter(mark.erasure())
	if len(joined) > 0 && chat.CreatedAt.After(mark.At) {
		// All that is stored came after the erasure.
		return Erasure{}, s.RecordOptOut(tx, botID, chat.ChatID, EveryTopic, mark.At)
	}
	if _, err := s.eraseRows(tx, botID, erasure.person, mark, false); err != nil {
		return erasure, err
	}
	for topicID, choice := range joined {
		if err := s.RecordConsent(tx, botID, chat.ChatID, topicID, choice.Thread, choice.time()); err != nil {
			return erasure, err
		}
	}
	return erasure, nil
}

// ForgetInImports takes erased people out of imports. It waits for a running
// import's step, which may itself wait for an erasure, so call it outside any transaction.
func (s *Store) ForgetInImports(ctx context.Context, erasures ...Erasure) error {
	for _, erasure := range erasures {
		usernames := erasure.person.usernames
		if len(usernames) == 0 {
			usernames = []string{""}
		}
		for _, botID := range erasure.botIDs {
			for _, username := range usernames {
				if err := s.imports.Forget(ctx, botID, erasure.person.chatIDs, username); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// ErasedKey is what an erasure leaves of a direct message's key, which may name
// the person. A request that is repeated must still find its message.
func ErasedKey(chatKey installation.ChatKey, key string) string {
	return "erased:" + hex.EncodeToString(chatKey.DigestText(key))
}
