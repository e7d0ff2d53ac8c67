package subscriber

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
)

// Mentions are the fields that an import or a script has set, each with the ids of its chats' rows. A value that
// is only repeated leaves no history, and yet the undo of the import or the tagging that first gave it must leave it alone.
type Mentions struct {
	ids map[field][]int64
	// taggingID is zero unless they are a tagging's.
	taggingID int64
}

func (m *Mentions) add(f field, subscriberIDs ...int64) {
	if m.ids == nil {
		m.ids = map[field][]int64{}
	}
	m.ids[f] = append(m.ids[f], subscriberIDs...)
}

// Add takes in other mentions.
func (m *Mentions) Add(other Mentions) {
	for f, ids := range other.ids {
		m.add(f, ids...)
	}
}

// MentionsOf returns what an import has said of those of the chats that were stored already: that they left, and the rest.
func MentionsOf(chats []*ImportedChat) (optOuts, rest Mentions) {
	for _, chat := range chats {
		if chat.saidLeft && chat.Stored() {
			optOuts.add(fieldLeft, chat.row.ID)
		}
		for _, f := range chat.mentioned {
			rest.add(f, chat.row.ID)
		}
	}
	return optOuts, rest
}

// addPut notes what a script has said of a chat. Its topics are the whole set, and so speak of each that the bot offers.
func (m *Mentions) addPut(subscriberID int64, c Changes, offered []bot.Topic) {
	for f, given := range map[field]*string{
		fieldFirstName: c.FirstName, fieldLastName: c.LastName, fieldUsername: c.Username,
		fieldLanguage: c.Language, fieldTimezone: c.Timezone, fieldQuietHours: c.QuietHours,
	} {
		if given != nil {
			m.add(f, subscriberID)
		}
	}
	for name := range c.Attributes {
		m.add(fieldAttribute(name), subscriberID)
	}
	if c.Topics != nil {
		wanted := map[int64]bool{}
		for _, key := range *c.Topics {
			topic, _ := bot.TopicAmong(offered, key)
			wanted[topic.ID] = true
		}
		for _, topic := range offered {
			m.add(fieldTopic(topic.ID, wanted[topic.ID]), subscriberID)
		}
	}
}

// asMentioned makes a digest of a tag, which may name a person: their mentions stay after an erasure.
func (f field) asMentioned() field {
	if tag, ok := f.tag(); ok {
		sum := sha256.Sum256([]byte(tag))
		return fieldTag(hex.EncodeToString(sum[:12]))
	}
	return f
}

// mentionBlock is how many consecutive ids a row of mentions can cover.
const mentionBlock = 4096

// mentionRow is a row of the mentions table, by which its fields are found.
type mentionRow struct {
	block  int64
	places string
}

// rows gives one row to the fields that the same chats of a block have, which in a file without empty cells is all of them.
func (m Mentions) rows() map[mentionRow][]field {
	rows := map[mentionRow][]field{}
	for f, ids := range m.ids {
		blocks := map[int64][]byte{}
		for _, id := range ids {
			blocks[id/mentionBlock] = binary.BigEndian.AppendUint16(blocks[id/mentionBlock], uint16(id%mentionBlock)) //nolint:gosec // It is below mentionBlock.
		}
		for block, places := range blocks {
			key := mentionRow{block, string(places)}
			rows[key] = append(rows[key], f.asMentioned())
		}
	}
	return rows
}

// undoableSQL is the condition for an import, i, that has begun, and can be undone now or later.
const undoableSQL = `i.status IN ('running', 'done', 'failed') AND i.undo_record <> 'expired'`

// Save stores the mentions of an import or, given zero, of a script, if the bot has another import that they may matter to.
// Those of tags also matter to its taggings, which are kept for as long as they can be undone.
func (m Mentions) Save(tx *gorm.DB, botID, importID int64) error {
	if len(m.ids) == 0 {
		return nil
	}
	var (
		blocks []int64
		places [][]byte
		fields []string
		ofTags []bool
	)
	for row, named := range m.rows() {
		encoded, _ := json.Marshal(named) // Strings always encode.
		blocks, places, fields = append(blocks, row.block), append(places, []byte(row.places)), append(fields, string(encoded))
		ofTags = append(ofTags, slices.ContainsFunc(named, field.aboutTags))
	}
	return models.ExecLater(tx, "note which fields were set", `
		INSERT INTO mentions (bot_id, import_id, tagging_id, block, places, fields)
		SELECT ?, NULLIF(?::bigint, 0), NULLIF(?::bigint, 0), block, places, fields::jsonb
		FROM unnest(?::bigint[], ?::bytea[], ?::text[], ?::boolean[]) given (block, places, fields, of_tags)
		WHERE EXISTS (SELECT FROM imports i WHERE bot_id = ? AND id <> ? AND `+undoableSQL+`) OR of_tags AND EXISTS (SELECT FROM taggings WHERE bot_id = ?)`,
		botID, importID, m.taggingID, models.Array(blocks), models.Array(places), models.Array(fields), models.Array(ofTags), botID, importID, botID)
}

func (f field) aboutTags() bool {
	_, isTag := f.tag()
	return isTag || f == fieldTags
}

// mention is a row of mentions, without its chats.
type mention struct {
	at time.Time
	// importID is zero for a script.
	importID int64
	fields   []field
}

// readMentions returns those of some chats since a moment, by the id of their row. It leaves out those of taggings that were undone.
func readMentions(tx *gorm.DB, botID int64, subscriberIDs []int64, since time.Time) (map[int64][]*mention, error) {
	found, blocks := make(map[int64][]*mention, len(subscriberIDs)), map[int64]bool{}
	for _, id := range subscriberIDs {
		found[id], blocks[id/mentionBlock] = nil, true
	}
	rows, err := tx.Raw(`
		SELECT block, places, fields, COALESCE(import_id, 0), at FROM mentions m WHERE bot_id = ? AND block = ANY(?::bigint[]) AND at > ?
			AND NOT EXISTS (SELECT FROM taggings WHERE undo_of = m.tagging_id AND status <> 'cancelled')`,
		botID, models.Array(slices.Collect(maps.Keys(blocks))), since).Rows()
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // Err has reported any failure.
	for rows.Next() {
		var (
			m              mention
			block          int64
			places, fields []byte
		)
		if err := rows.Scan(&block, &places, &fields, &m.importID, &m.at); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(fields, &m.fields); err != nil {
			return nil, err
		}
		for place := range slices.Chunk(places, 2) {
			id := block*mentionBlock + int64(binary.BigEndian.Uint16(place))
			if known, wanted := found[id]; wanted {
				found[id] = append(known, &m)
			}
		}
	}
	return found, rows.Err()
}

// inheritMentions gives a row the mentions of the one that is merged into it.
func inheritMentions(tx *gorm.DB, botID, fromID, toID int64) error {
	err := tx.Exec(`
		INSERT INTO mentions (bot_id, block, places, fields, import_id, tagging_id, at)
		SELECT bot_id, ?, int2send(?::smallint), fields, import_id, tagging_id, at FROM mentions
		WHERE bot_id = ? AND block = ?
			AND EXISTS (SELECT FROM generate_series(1, length(places), 2) n WHERE substr(places, n, 2) = int2send(?::smallint))`,
		toID/mentionBlock, toID%mentionBlock, botID, fromID/mentionBlock, fromID%mentionBlock).Error
	if err != nil {
		return fmt.Errorf("hand over a group's mentions: %w", err)
	}
	return nil
}

// PruneMentions removes some of those that no undo can need any more, and reports whether there are more.
func PruneMentions(tx *gorm.DB) (more bool, err error) {
	const limit = 5000
	deleted := tx.Exec(`
		DELETE FROM mentions WHERE ctid = ANY (ARRAY(
			SELECT old.ctid FROM (
				SELECT id, LEAST(now(), (SELECT min(created_at) FROM imports i WHERE bot_id = bots.id AND `+undoableSQL+`),
					(SELECT min(started_at) FROM taggings WHERE bot_id = bots.id)) AS needed_from FROM bots OFFSET 0) b
			CROSS JOIN LATERAL (SELECT ctid FROM mentions WHERE bot_id = b.id AND at < b.needed_from LIMIT ? FOR UPDATE SKIP LOCKED) old
			LIMIT ?))`, limit, limit)
	if deleted.Error != nil {
		return false, fmt.Errorf("delete old mentions: %w", deleted.Error)
	}
	return deleted.RowsAffected == limit, nil
}
