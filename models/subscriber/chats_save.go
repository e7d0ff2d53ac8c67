package subscriber

import (
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// newEntry is a row to add to subscriber_events.
type newEntry struct {
	SubscriberID int64        `json:"subscriber_id"`
	At           time.Time    `json:"at"`
	TopicID      int64        `json:"topic_id,omitempty"`
	Kind         HistoryKind  `json:"kind"`
	Source       Source       `json:"source"`
	Note         string       `json:"note"`
	Before       *pastDetails `json:"before,omitempty"`
	ConsentedAt  *time.Time   `json:"consented_at,omitempty"`
	// UndoneID is set for an entry that undoes an import, and Replaced says what it put back.
	UndoneID int64     `json:"import_id,omitempty"`
	Replaced *replaced `json:"replaced,omitempty"`
}

// pastDetails are what a change replaced, of the details that an audience reads.
type pastDetails struct {
	Language   string     `json:"language"`
	ChatType   ChatType   `json:"chat_type"`
	Attributes Attributes `json:"attributes"`
	// Tags and Source are missing where the chat had none.
	Tags   Tags   `json:"tags,omitempty"`
	Source string `json:"source,omitempty"`
}

func (r row) pastDetails() *pastDetails {
	return &pastDetails{Language: r.Language, ChatType: r.ChatType, Attributes: r.Attributes, Tags: r.Tags, Source: r.Source}
}

// pastDetailsSQL is the pastDetails of a row of subscribers.
const pastDetailsSQL = `jsonb_strip_nulls(jsonb_build_object(
	'language', language, 'chat_type', chat_type, 'attributes', attributes, 'tags', NULLIF(tags, '{}'), 'source', NULLIF(source, '')))`

// Save writes the edits with their history, and takes back the rows that were added only to be locked.
func (c *LockedChats) Save() error {
	var (
		revisions     []revision
		history       []newEntry
		subscriptions = []subscription{}
		placeholders  []int64
		mentions      Mentions
		startedAgain  []int64
	)
	for _, chat := range c.all {
		if err := c.saveMark(chat); err != nil {
			return err
		}
		switch {
		case chat.placeholder:
			placeholders = append(placeholders, chat.row.ID)
		case chat.edited:
			revisions, history = append(revisions, revision{row: chat.row, TopicIDs: chat.activeTopics()}), append(history, chat.history...)
		}
		if chat.startedAgain {
			startedAgain = append(startedAgain, chat.row.ID)
		}
		for _, f := range chat.named {
			mentions.add(f, chat.row.ID)
		}
		for _, m := range chat.subscriptions {
			if m.changed {
				subscriptions = append(subscriptions, m)
			}
		}
	}
	if len(placeholders) > 0 {
		err := models.ExecLater(c.tx, "keep erased chats out", `DELETE FROM subscribers WHERE id = ANY(?::bigint[])`, models.Array(placeholders))
		if err != nil {
			return err
		}
	}
	if err := mentions.Save(c.tx, c.botID, 0); err != nil {
		return err
	}
	// These revisions have no notes, and so need no source: the history has each edit's own.
	if err := saveRevisions(c.tx, "", revisions); err != nil {
		return err
	}
	if err := saveHistory(c.tx, history, subscriptions); err != nil {
		return err
	}
	return pruneStarts(c.tx, startedAgain)
}

// activeTopics is never nil.
func (chat *lockedChat) activeTopics() []int64 {
	active := []int64{}
	for _, topicID := range slices.Sorted(maps.Keys(chat.subscriptions)) {
		if chat.subscriptions[topicID].Active {
			active = append(active, topicID)
		}
	}
	return active
}

func (c *LockedChats) saveMark(chat *lockedChat) error {
	if !chat.markChanged {
		return nil
	}
	digests := digestsOf(c.store.chatKey, append(chat.formerIDs, chat.row.ChatID))
	if chat.mark.stands() {
		return markErased(c.tx, c.botID, digests, chat.mark)
	}
	return liftErasure(c.tx, c.botID, digests)
}

// saveHistory adds entries in their order, and writes the subscriptions that they tell of.
func saveHistory(tx *gorm.DB, entries []newEntry, subscriptions []subscription) error {
	if len(entries) == 0 {
		return nil
	}
	return models.ExecLater(tx, "add to the history of chats", `
		WITH told AS (
			INSERT INTO subscriber_events (subscriber_id, at, topic_id, kind, source, note, before, import_id, replaced, consented_at, undo)
			SELECT *, import_id IS NOT NULL FROM json_to_recordset(?)
				AS e(subscriber_id bigint, at timestamptz, topic_id bigint, kind text, source text, note text, before jsonb, import_id bigint, replaced jsonb,
					consented_at timestamptz)
		)
		INSERT INTO subscriptions (topic_id, subscriber_id, active, since, thread, consented_at)
		SELECT * FROM json_to_recordset(?) AS m(topic_id bigint, subscriber_id bigint, active boolean, since timestamptz, thread jsonb, consented_at timestamptz)
		ON CONFLICT (topic_id, subscriber_id) DO UPDATE SET active = excluded.active, since = excluded.since, thread = excluded.thread,
			consented_at = CASE WHEN subscriptions.since = excluded.since THEN subscriptions.consented_at ELSE excluded.consented_at END`,
		models.JSON(entries), models.JSON(subscriptions))
}
