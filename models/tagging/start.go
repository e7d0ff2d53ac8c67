package tagging

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

const (
	// partSize is how many chats a step locks. The sender or a /stop may have to wait for them.
	partSize = 500
	// maxRunning is how many of a bot's taggings may run or wait.
	maxRunning = 100
	maxKey     = 255
)

// Request asks to change the tags of a selection.
type Request struct {
	Selection   audience.Selection
	Add, Remove []string
	// Subscribers is the count that the person saw.
	Subscribers int64
	// Key, unless empty, makes the request safe to repeat.
	Key string
}

// Facts are what a request depends on beside its count: a segment may have been edited. The selection has been resolved.
func Facts(sel audience.Selection) models.Facts {
	return models.Facts{models.LongFact(i18n.T("who is chosen"), i18n.Clauses(sel.Describe()...).String())}
}

// Start lists the selection's subscribers, and leaves changing their tags to a chore.
// It is CodeConflict unless their number is within 1% of the confirmed one.
func (s *Store) Start(ctx context.Context, actor account.Actor, botID int64, r Request) (Tagging, error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return Tagging{}, err
	}
	return heavy.Do(ctx, heavy.Decisions, func(ctx context.Context) (t Tagging, err error) {
		err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			t, err = start(tx, actor, botID, r)
			return err
		})
		return t, err
	})
}

func start(tx *gorm.DB, actor account.Actor, botID int64, r Request) (t Tagging, err error) {
	p := plan{botID: botID}
	if p.key, p.request, err = r.digests(); err != nil {
		return t, err
	}
	if err := lockStarts(tx, botID); err != nil {
		return t, err
	}
	if earlier, found, err := p.repeats(tx); err != nil || found {
		return earlier, err
	}
	sel, err := audience.ResolveSelection(tx, actor, botID, r.Selection)
	if err != nil {
		return t, err
	}
	p.change, err = subscriber.ParseTagChange(r.Add, r.Remove)
	if err := cmp.Or(actor.Seen.Require(Facts(sel)), err, p.change.RequireTags(), RequireSettled(tx, botID, sel.Tags())); err != nil {
		return t, err
	}
	ids, err := sel.IDs(tx, botID)
	if err != nil {
		return t, err
	}
	p.chosen = describe(sel)
	p.parts = gorm.Expr(`
		SELECT ?::jsonb, ?::jsonb, array_agg(id), NULL::timestamptz
		FROM (SELECT id, (row_number() OVER (ORDER BY id) - 1) / ? AS part FROM (? OFFSET 0) s) s GROUP BY part ORDER BY part`,
		models.JSON(p.change.Add), models.JSON(p.change.Remove), partSize, ids)
	switch t, err = begin(tx, actor, p); {
	case err != nil:
		return t, err
	case !audience.WithinOnePercent(r.Subscribers, t.Subscribers):
		return t, models.Conflict("Nothing was changed: you confirmed %d subscribers, and there are %d now. Confirm again.", i18n.Count(r.Subscribers), i18n.Count(t.Subscribers))
	case t.Subscribers == 0:
		return t, models.Conflict("Nobody matches, so there is nobody to tag.")
	}
	summary := i18n.N(t.Subscribers, "Changed the tags of %d subscriber: %s. %s", "Changed the tags of %d subscribers: %s. %s", t.Words(), t.Chosen)
	return t, account.Audit(tx, actor, account.Deed{Action: "tagging.start", Summary: summary, BotID: botID})
}

// describe words a selection for the tagging and the audit log, which outlast an erasure.
func describe(sel audience.Selection) i18n.Text {
	lines := sel.Discreet().Describe()
	if len(lines) == 0 {
		return i18n.T("All of the bot's chats")
	}
	return i18n.Clauses(lines...)
}

// digests are nil for a request without a key. A repetition may confirm another count, since the first may have changed it.
func (r Request) digests() (key, request []byte, err error) {
	if r.Key, err = models.OptionalText("Idempotency-Key", i18n.T("idempotency key"), r.Key, maxKey); err != nil || r.Key == "" {
		return nil, nil, err
	}
	r.Subscribers = 0
	encoded, err := json.Marshal(r)
	keySum, requestSum := sha256.Sum256([]byte(r.Key)), sha256.Sum256(encoded)
	return keySum[:], requestSum[:], err
}

// lockStarts lets a bot's taggings begin one at a time, so that a double click finds the first.
func lockStarts(tx *gorm.DB, botID int64) error {
	return models.ExecLater(tx, "wait for other taggings to start", `SELECT pg_advisory_xact_lock(hashtextextended('start tagging', ?))`, botID)
}

// plan is a tagging to begin.
type plan struct {
	botID        int64
	key, request []byte
	change       subscriber.TagChange
	chosen       i18n.Text
	undoOf       *int64
	// parts selects what to add, what to remove, the ids of subscribers and, for an undo, when they were changed.
	parts clause.Expr
}

// repeats returns the tagging that the plan's key has started already.
func (p plan) repeats(tx *gorm.DB) (t Tagging, found bool, err error) {
	if p.key == nil {
		return t, false, nil
	}
	type keyed struct {
		ID      int64
		Request []byte
	}
	earlier, found, err := models.ReadOne[keyed](tx.Raw(`SELECT id, request FROM taggings WHERE bot_id = ? AND key = ?`, p.botID, p.key))
	switch {
	case err != nil:
		return t, false, fmt.Errorf("look for a repeated tagging: %w", err)
	case !found:
		return t, false, nil
	case !bytes.Equal(earlier.Request, p.request):
		return t, true, models.Conflict("This Idempotency-Key was used for another change of tags. Give each change a key of its own.")
	}
	t, err = find(tx, p.botID, earlier.ID)
	return t, true, err
}

func begin(tx *gorm.DB, actor account.Actor, p plan) (t Tagging, err error) {
	id, room, err := models.ReadOne[int64](tx.Raw(`
		INSERT INTO taggings (bot_id, key, request, add_tags, remove_tags, chosen, undo_of, started_by)
		SELECT ?, ?, ?, ?::jsonb, ?::jsonb, ?::json, ?, ? WHERE (SELECT count(*) FROM taggings WHERE bot_id = ? AND status = 'running') < ? RETURNING id`,
		p.botID, p.key, p.request, models.JSON(p.change.Add), models.JSON(p.change.Remove), i18n.Stored{Text: p.chosen}, p.undoOf, actor.Name, p.botID, maxRunning))
	if err != nil {
		return t, fmt.Errorf("begin a tagging: %w", err)
	}
	if !room {
		return t, models.Conflict("This bot has %d changes of tags waiting, which is the limit. Try again when some have ended.", maxRunning)
	}
	err = tx.Exec(`
		WITH listed AS (
			INSERT INTO tagging_parts (tagging_id, add_tags, remove_tags, subscriber_ids, changed_at) SELECT ?, * FROM (?) parts RETURNING cardinality(subscriber_ids) AS chats
		)
		UPDATE taggings SET subscribers = (SELECT COALESCE(sum(chats), 0) FROM listed) WHERE id = ?`, id, p.parts, id).Error
	if err != nil {
		return t, fmt.Errorf("list the subscribers to tag: %w", err)
	}
	if err := models.Notify(tx, models.ChoreWaiting, p.botID); err != nil {
		return t, err
	}
	return find(tx, p.botID, id)
}
