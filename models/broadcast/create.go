package broadcast

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

const maxKeyLength = 255

// Key makes a request safe to repeat: within a bot, the same key gives the same
// draft, and with another request it is CodeConflict. An empty one gives a new draft each time.
type Key string

// request tells a repetition from another use of its Key. Its stored digest is the subject's and then the detail's.
type request struct {
	subject, detail string
	// acrossBots says that the detail may name the bot, so the key is taken if it served the subject in any.
	acrossBots bool
}

func (r request) digest() string { return r.subject + r.detail }

func digestOf(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// NewDraft is what a draft starts as.
type NewDraft struct {
	BotID int64
	Plan  Plan
	// Content becomes version 1, unless it is nil.
	Content *content.Content
	// duplicated says that Content is a stored version of another broadcast, and ofOtherBot that this is another bot's.
	duplicated, ofOtherBot bool
	// awaitsSheet says that the other broadcast was one for a sheet.
	awaitsSheet bool
}

// Create makes a draft. Bad input, an empty or unknown topic included, is CodeInvalid.
func (s *Store) Create(ctx context.Context, actor account.Actor, key Key, draft NewDraft) (Broadcast, error) {
	if err := actor.RequireOnBot(account.DraftBroadcasts, draft.BotID); err != nil {
		return Broadcast{}, err
	}
	encoded, err := json.Marshal(draft)
	if err != nil {
		return Broadcast{}, fmt.Errorf("encode a new draft: %w", err)
	}
	return s.createOnce(ctx, actor, key, request{subject: digestOf(encoded)}, draft)
}

// CurrentVersion is the version that was confirmed, or of a draft the newest. It is zero if there is none.
func (b Broadcast) CurrentVersion() int { return cmp.Or(b.SendingVersion, b.Version) }

// createOnce stores a draft, unless the same request has made one under the key.
func (s *Store) createOnce(ctx context.Context, actor account.Actor, key Key, asked request, draft NewDraft) (Broadcast, error) {
	name, err := models.OptionalText("Idempotency-Key", i18n.T("Idempotency-Key"), string(key), maxKeyLength)
	if err != nil {
		return Broadcast{}, err
	}
	b := Broadcast{BotID: draft.BotID, Status: outbox.BroadcastDraft, Author: actor.Name, Revision: 1, AwaitsSheet: draft.awaitsSheet}
	err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		var found bool
		if b.ID, found, err = findByKey(tx, actor, b.BotID, name, asked); err != nil || found {
			return err
		}
		if err := b.insert(tx, actor, draft); err != nil {
			return err
		}
		return b.set(tx, columns{"create_key": gorm.Expr("NULLIF(?, '')", name), "create_digest": asked.digest()})
	})
	if err != nil {
		return Broadcast{}, err
	}
	return find(s.db.With(ctx), b.ID)
}

// findByKey returns the draft that a key has made, if any. It locks the key
// until tx ends, so that of two requests at once the second finds the first's.
func findByKey(tx *gorm.DB, actor account.Actor, botID int64, key string, asked request) (id int64, found bool, err error) {
	if key == "" {
		return 0, false, nil
	}
	if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtextextended('create broadcast ' || ?, 0))`, key).Error; err != nil {
		return 0, false, fmt.Errorf("lock a key of bot %d: %w", botID, err)
	}
	type keyedDraft struct {
		ID           int64
		CreateDigest string
	}
	made, found, err := models.ReadOne[keyedDraft](tx.Table("broadcasts").Select("id, create_digest").Where("create_key = ?", key).
		Where("bot_id = ? OR ? AND starts_with(create_digest, ?) AND ?", botID, asked.acrossBots, asked.subject, actor.Bots.Condition("bot_id")).
		Order("id"))
	if err != nil {
		return 0, false, fmt.Errorf("look up a key of bot %d: %w", botID, err)
	}
	if found && made.CreateDigest != asked.digest() {
		return 0, false, models.Conflict("This Idempotency-Key made broadcast %d, from another request. Use a new key for a new draft.", made.ID)
	}
	return made.ID, found, nil
}

func (b *Broadcast) insert(tx *gorm.DB, actor account.Actor, draft NewDraft) error {
	if _, err := bot.Find(tx, b.BotID); models.CodeOf(err) == models.CodeNotFound {
		return models.Invalid("bot_id", "There is no bot with id %d.", b.BotID)
	}
	if err := b.adopt(tx, actor, draft.Plan); err != nil {
		return err
	}
	if err := bot.RequireOpen(tx, b.BotID, b.Audience.Topic); err != nil {
		return err
	}
	if err := tx.Table("broadcasts").Create(b).Error; err != nil {
		return fmt.Errorf("create a broadcast: %w", err)
	}
	if err := b.audit(tx, actor, actionCreated, i18n.T("Created “%s”, for the topic “%s”", b.Name, b.Audience.Topic)); err != nil || draft.Content == nil {
		return err
	}
	if draft.ofOtherBot {
		if err := cmp.Or(checkCallbacks(tx, b.BotID, *draft.Content), checkEffects(tx, b.BotID, *draft.Content)); err != nil {
			return err
		}
	}
	if draft.duplicated {
		return b.addStoredVersion(tx, actor, *draft.Content)
	}
	return b.addVersion(tx, actor, *draft.Content)
}
