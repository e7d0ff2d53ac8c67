package subscriber

import (
	"cmp"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Retagged is what Retag did.
type Retagged struct {
	// Changes are grouped by what came and went, and name each chat once.
	Changes []RetaggedChats
	// Full counts the chats that lacked room for a tag.
	Full int64
}

// RetaggedChats are rows of subscribers to which the same happened.
type RetaggedChats struct {
	TagChange
	IDs []int64 `json:"ids"`
}

// retagGroup is the chats that have the same tags, and so get the same.
type retagGroup struct {
	Tags Tags    `json:"tags" gorm:"serializer:json"`
	IDs  []int64 `json:"ids" gorm:"column:ids;serializer:json"`
	Note string  `json:"note"`
}

// Retag changes the tags of some rows of subscribers in someone's name. It passes over those that are gone or erased.
// It reads only their tags: LockChats would bring every detail and subscription out of the database and back.
func (s *Store) Retag(tx *gorm.DB, botID int64, ids []int64, change TagChange, by string) (done Retagged, err error) {
	groups, err := s.lockByTags(tx, botID, ids)
	if err != nil {
		return done, fmt.Errorf("lock subscribers to tag: %w", err)
	}
	var (
		changed  []retagGroup
		mentions Mentions
	)
	for _, group := range groups {
		for _, tag := range slices.Concat(change.Add, change.Remove) {
			mentions.add(fieldTag(tag), group.IDs...)
		}
		was := group.Tags
		tags, fits := was.Without(change.Remove).With(change.Add)
		if !fits {
			done.Full += int64(len(group.IDs))
		}
		if note := (row{Tags: tags}).changeNote(row{Tags: was}); note != "" {
			changed = append(changed, retagGroup{Tags: tags, IDs: group.IDs, Note: fmt.Sprintf(actorReasonNote, by, note)})
			done.add(TagChange{Add: tags.Without(was), Remove: was.Without(tags)}, group.IDs)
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

func (r *Retagged) add(change TagChange, ids []int64) {
	i := slices.IndexFunc(r.Changes, func(c RetaggedChats) bool {
		return slices.Equal(c.Add, change.Add) && slices.Equal(c.Remove, change.Remove)
	})
	if i < 0 {
		i, r.Changes = len(r.Changes), append(r.Changes, RetaggedChats{TagChange: change})
	}
	r.Changes[i].IDs = append(r.Changes[i].IDs, ids...)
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
