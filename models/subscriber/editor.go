package subscriber

import (
	"cmp"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Origin is where a change of a subscriber comes from.
type Origin struct {
	Source Source
	// Note goes into the history with each subscription that changes.
	Note string
	// Update is the update that asks for the change, and dates it. Otherwise At
	// does. A change with neither is made now, and follows whatever came before.
	Update *Update
	At     time.Time
}

// Editor changes one subscriber, whose row it has locked. A choice that is
// older than the one it would replace is dropped.
type Editor struct {
	tx     *gorm.DB
	origin Origin
	now    time.Time
	at     stamp
	row    row
	// isNew is set if this edit added the row.
	isNew bool
	// erasedAt is set if the chat was erased, and had not subscribed again.
	erasedAt time.Time
	// leaving is set once the person has opted out of something.
	leaving bool
	// topics has an entry for each topic that the chat has joined or left.
	topics map[int64]bool
	// entries are added to the history when the edit is saved.
	entries []pendingEntry
}

const maxEditRounds = 10

type pendingEntry struct {
	kind    HistoryKind
	topicID int64
}

// Edit lets change alter a chat, which is added if it is new, and saves the
// result with its history. What was said before a chat's erasure is dropped,
// and change is then not called.
func (s *Store) Edit(tx *gorm.DB, botID, chatID int64, origin Origin, change func(*Editor) error) error {
	e, err := openEditor(tx, botID, chatID, origin)
	if err != nil {
		return err
	}
	if e.erasedAt, err = s.erasedAt(tx, botID, e.row.ChatID); err != nil {
		return err
	}
	was := e.row.clone()
	if !e.erasedAt.IsZero() {
		return s.editErased(e, was, change)
	}
	if err := change(e); err != nil {
		return err
	}
	return e.save(was)
}

// editErased stores nothing that the team says of an erased person, until they
// subscribe again. They may talk to the bot, but need no row to stay out.
func (s *Store) editErased(e *Editor, was row, change func(*Editor) error) error {
	if !stampAt(e.erasedAt).olderThan(e.at) {
		return e.discard()
	}
	e.row.Choices.recordLeaving(EveryTopic, stampAt(e.erasedAt))
	err := change(e)
	switch {
	case err != nil:
		return err
	case !e.staysErased():
		err = s.liftErasure(e.tx, e.row.BotID, e.row.ChatID)
	case e.leaving && e.isNew:
		// A consent must now be later than this opt-out too.
		return cmp.Or(s.markErased(e.tx, e.row.BotID, []int64{e.row.ChatID}, e.at.time()), e.discard())
	case !e.leaving && e.origin.Update == nil:
		return e.discard()
	}
	if err != nil {
		return err
	}
	return e.save(was)
}

func (e *Editor) staysErased() bool { return !e.erasedAt.IsZero() && len(e.joinedTopics()) == 0 }

// discard takes back the row that was added only to be locked.
func (e *Editor) discard() error {
	if !e.isNew {
		return nil
	}
	if err := e.tx.Table("subscribers").Where("id = ?", e.row.ID).Delete(&row{}).Error; err != nil {
		return fmt.Errorf("keep an erased chat out: %w", err)
	}
	return nil
}

func (e *Editor) save(was row) error {
	changed := revision{row: e.row}
	// A new chat's first details are no change to record.
	if !e.isNew {
		changed.Note = e.row.changeNote(was)
	}
	if err := saveRevisions(e.tx, e.origin.Source, []revision{changed}); err != nil {
		return err
	}
	return e.saveEntries()
}

func openEditor(tx *gorm.DB, botID, chatID int64, origin Origin) (*Editor, error) {
	if !models.PossibleChatID(chatID) {
		return nil, models.Invalid("chat_id", "%d is not a Telegram chat id.", chatID)
	}
	err := BlockErasures(tx, botID)
	if err != nil {
		return nil, err
	}
	e := &Editor{tx: tx, origin: origin, topics: map[int64]bool{}}
	// It goes round again if the row is added or moved by someone else in between.
	for round := 0; ; round++ {
		if round > maxEditRounds {
			return nil, fmt.Errorf("chat %d keeps moving", chatID)
		}
		var found bool
		if e.row, found, err = lockRow(tx, botID, chatID); err != nil {
			return nil, err
		}
		if found {
			break
		}
		current, err := CurrentChatID(tx, botID, chatID)
		if err != nil {
			return nil, err
		}
		if current != chatID {
			chatID = current
			continue
		}
		// An id that comes from Telegram or from the journal is trusted.
		if err := models.CheckChatID("chat_id", chatID); err != nil && origin.Update == nil && origin.At.IsZero() {
			return nil, err
		}
		added := tx.Exec(`INSERT INTO subscribers (bot_id, chat_id) VALUES (?, ?) ON CONFLICT DO NOTHING`, botID, chatID)
		if added.Error != nil {
			return nil, fmt.Errorf("add a subscriber: %w", added.Error)
		}
		e.isNew = added.RowsAffected > 0
	}
	if e.now, err = models.Now(tx); err != nil {
		return nil, err
	}
	switch {
	case origin.Update != nil:
		e.at = stampOf(*origin.Update, e.now)
	case !origin.At.IsZero():
		e.at = stampAt(origin.At)
	default:
		e.at = e.row.Choices.latest(e.now)
	}
	var subscriptions []struct {
		TopicID int64
		Active  bool
	}
	err = tx.Raw(`SELECT topic_id, active FROM subscriptions WHERE subscriber_id = ? AND topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = ?))`,
		e.row.ID, botID).Scan(&subscriptions).Error
	if err != nil {
		return nil, fmt.Errorf("read subscriptions: %w", err)
	}
	for _, subscription := range subscriptions {
		e.topics[subscription.TopicID] = subscription.Active
	}
	return e, nil
}

func (e *Editor) saveEntries() error {
	for _, entry := range e.entries {
		err := e.tx.Exec(`
			WITH entry AS (
				INSERT INTO subscriber_events (subscriber_id, at, topic_id, kind, source, note)
				VALUES (?, ?, NULLIF(?::bigint, 0), ?, ?, ?) RETURNING *
			)
			INSERT INTO subscriptions (topic_id, subscriber_id, active, since)
			SELECT topic_id, subscriber_id, kind = 'subscribed', at FROM entry WHERE topic_id IS NOT NULL
			ON CONFLICT (topic_id, subscriber_id) DO UPDATE SET active = excluded.active, since = excluded.since`,
			e.row.ID, e.now, entry.topicID, entry.kind, e.origin.Source, e.origin.Note).Error
		if err != nil {
			return fmt.Errorf("record that a chat %s: %w", entry.kind, err)
		}
	}
	return nil
}
