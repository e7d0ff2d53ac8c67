package subscriber

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Retagging is a part of a tagging.
type Retagging struct {
	TagChange
	// IDs are rows of subscribers.
	IDs       []int64
	TaggingID int64
	// By is in whose name it is done.
	By string
	// TakesBack is, for an undo, when the change was made that it turns round.
	TakesBack *time.Time
}

// Retagged is what Retag did.
type Retagged struct {
	// Changes are grouped by what came and went, and name each chat once.
	Changes retaggedSets
	// Full counts the chats that lacked room for a tag.
	Full int64
}

// RetaggedChats are rows of subscribers to which the same happened.
type RetaggedChats struct {
	TagChange
	IDs []int64 `json:"ids"`
}

// retaggedSets has one entry for each change.
type retaggedSets []RetaggedChats

// retagGroup is the chats that have the same tags, and so get the same.
type retagGroup struct {
	Tags Tags    `json:"tags" gorm:"serializer:json"`
	IDs  []int64 `json:"ids" gorm:"column:ids;serializer:json"`
	Note string  `json:"note"`
}

// Retag changes the tags of some rows of subscribers. It passes over those that are gone or erased.
// It reads only their tags: LockChats would bring every detail and subscription out of the database and back.
func (s *Store) Retag(tx *gorm.DB, botID int64, r Retagging) (done Retagged, err error) {
	groups, err := s.lockByTags(tx, botID, r.IDs)
	if err != nil {
		return done, fmt.Errorf("lock subscribers to tag: %w", err)
	}
	since, err := r.mentionedSince(tx, botID)
	if err != nil {
		return done, fmt.Errorf("read which tags were set since: %w", err)
	}
	if r.TakesBack == nil && len(r.Add) > 0 {
		if err := endLoansOf(tx, r.IDs, r.Add); err != nil {
			return done, err
		}
	}
	var changed []retagGroup
	mentions := Mentions{taggingID: r.TaggingID}
	for _, group := range groups {
		was := group.Tags
		for _, chats := range r.sparing(since, group.IDs) {
			tags, fits := was.Without(chats.Remove).With(chats.Add)
			if !fits {
				done.Full += int64(len(chats.IDs))
			}
			if note := (row{Tags: tags}).changeNote(row{Tags: was}); note != "" {
				changed = append(changed, retagGroup{Tags: tags, IDs: chats.IDs, Note: fmt.Sprintf(actorReasonNote, r.By, note)})
				done.Changes.add(TagChange{Add: tags.Without(was), Remove: was.Without(tags)}, chats.IDs...)
			}
		}
		// An undo says nothing of its own, and so does not stand in the way of the undo before it.
		if r.TakesBack == nil {
			for _, tag := range slices.Concat(r.Add, r.Remove) {
				mentions.add(fieldTag(tag), group.IDs...)
			}
		}
	}
	if err := mentions.Save(tx, botID, 0); err != nil || len(changed) == 0 {
		return done, err
	}
	return done, models.ExecLater(tx, "tag subscribers", `
		WITH changed AS MATERIALIZED (
			SELECT unnest(ids) AS id, COALESCE(tags, '{}') AS tags, note FROM json_to_recordset(?) AS g(ids bigint[], tags text[], note text) ORDER BY 1
		), noted AS (
			INSERT INTO subscriber_events (subscriber_id, at, kind, source, note, before)
			SELECT id, statement_timestamp(), 'changed', ?, note, (SELECT `+pastDetailsSQL+` FROM subscribers WHERE id = changed.id) FROM changed
		)
		UPDATE subscribers s SET tags = changed.tags FROM changed WHERE s.id = changed.id AND s.id = ANY(ARRAY(SELECT id FROM changed))`,
		models.JSON(changed), SourceBulk)
}

// mentionedSince returns, for an undo, what has been said of its chats after the change, and still holds.
func (r Retagging) mentionedSince(tx *gorm.DB, botID int64) (map[int64][]*mention, error) {
	if r.TakesBack == nil {
		return map[int64][]*mention{}, nil
	}
	var undone []int64
	if err := tx.Raw(`SELECT import_id FROM import_undos WHERE finished_at > ?`, r.TakesBack).Scan(&undone).Error; err != nil {
		return nil, err
	}
	found, err := readMentions(tx, botID, r.IDs, *r.TakesBack)
	for id, mentions := range found {
		found[id] = slices.DeleteFunc(mentions, func(m *mention) bool { return slices.Contains(undone, m.importID) })
	}
	return found, err
}

// sparing gives each chat the change, less the tags that have been mentioned of it.
func (r Retagging) sparing(mentioned map[int64][]*mention, ids []int64) (sets retaggedSets) {
	for _, id := range ids {
		change := r.TagChange
		for _, m := range mentioned[id] {
			spoken := func(tag string) bool { return m.speaksOf(fieldTag(tag)) }
			change = TagChange{Add: slices.DeleteFunc(slices.Clone(change.Add), spoken), Remove: slices.DeleteFunc(slices.Clone(change.Remove), spoken)}
		}
		sets.add(change, id)
	}
	return sets
}

func (sets *retaggedSets) add(change TagChange, ids ...int64) {
	i := slices.IndexFunc(*sets, func(c RetaggedChats) bool {
		return slices.Equal(c.Add, change.Add) && slices.Equal(c.Remove, change.Remove)
	})
	if i < 0 {
		i, *sets = len(*sets), append(*sets, RetaggedChats{TagChange: change})
	}
	(*sets)[i].IDs = append((*sets)[i].IDs, ids...)
}

func (s *Store) lockByTags(tx *gorm.DB, botID int64, ids []int64) (groups []retagGroup, err error) {
	if err := cmp.Or(BlockErasures(tx, botID), preferIndexes(tx)); err != nil {
		return nil, err
	}
	var chatIDs []int64
	// The subquery keeps the planner from estimating each id.
	const listed = `id = ANY(ARRAY(SELECT unnest(?::bigint[])))`
	if err := tx.Raw(`SELECT chat_id FROM subscribers WHERE `+listed+` ORDER BY id FOR UPDATE`, models.Array(ids)).Scan(&chatIDs).Error; err != nil {
		return nil, err
	}
	erased, err := ErasedAmong(tx, s.chatKey, botID, chatIDs)
	if err != nil {
		return nil, err
	}
	err = tx.Raw(`
		SELECT to_json(tags) AS tags, json_agg(id) AS ids FROM subscribers s WHERE `+listed+` AND chat_id <> ALL(?::bigint[]) GROUP BY s.tags`,
		models.Array(ids), models.Array(erased)).Scan(&groups).Error
	return groups, err
}
