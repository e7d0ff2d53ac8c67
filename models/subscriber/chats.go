package subscriber

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// LockedChats are chats of one bot that a transaction has locked and read. They
// are edited in memory, and saved together, so a hundred cost as few statements as one.
type LockedChats struct {
	store *Store
	tx    *gorm.DB
	botID int64
	// byID has each chat under the id that it was asked for by, and under its present one.
	byID map[int64]*lockedChat
	all  []*lockedChat
}

// lockedChat is a chat with the edits so far.
type lockedChat struct {
	row row
	// subscriptions has an entry for each topic that the chat has joined or left.
	subscriptions map[int64]subscription
	// now is the time of its next edit, by the database's clock.
	now time.Time
	// placeholder is set while its row was added only to be locked.
	placeholder bool
	// mark stands if the chat was erased, and has not subscribed again.
	mark erasureMark
	// formerIDs are those that a group has had, under which the mark may stand too.
	formerIDs []int64

	// What Save has to write.
	edited, markChanged, startedAgain bool
	history                           []newEntry
	named                             []field
}

// subscription is a row of the subscriptions table.
type subscription struct {
	SubscriberID int64     `json:"subscriber_id"`
	TopicID      int64     `json:"topic_id"`
	Active       bool      `json:"active"`
	Since        time.Time `json:"since"`
	Thread       Thread    `json:"thread,omitzero"`
	// ConsentedAt is written only for one that begins.
	ConsentedAt *time.Time `json:"consented_at,omitempty"`
	// changed says that Save has to write it.
	changed bool
}

// maxLockRounds bounds how often a chat is looked for again, after someone else added or moved it in between.
const maxLockRounds = 10

// LockChats locks chats, and adds those that are new. A group is followed to its
// supergroup. tx must already block erasures, and must not commit without Save.
// readers may ask for more about the chats with ReadLater: that is read under the locks, and in their round trip.
func (s *Store) LockChats(tx *gorm.DB, botID int64, chatIDs []int64, readers ...func(chatIDs []int64)) (*LockedChats, error) {
	chats := &LockedChats{store: s, tx: tx, botID: botID, byID: map[int64]*lockedChat{}}
	// sought are the ids that are still to be found, and present has the chat's id for each, as far as that is known.
	sought, present := slices.Clone(chatIDs), map[int64]int64{}
	for _, chatID := range chatIDs {
		if err := requirePossible(chatID); err != nil {
			return nil, err
		}
		present[chatID] = chatID
	}
	for round := 0; len(sought) > 0; round++ {
		if round > maxLockRounds {
			return nil, fmt.Errorf("%d chats keep moving", len(sought))
		}
		if err := chats.lockRows(chats.unlocked(sought, present), readers); err != nil {
			return nil, err
		}
		sought = slices.DeleteFunc(sought, func(asked int64) bool {
			chats.byID[asked] = chats.byID[present[asked]]
			return chats.byID[asked] != nil
		})
		moves, err := movesOf(tx, botID, chats.unlocked(sought, present))
		if err != nil {
			return nil, err
		}
		for asked, chatID := range present {
			present[asked] = cmp.Or(moves[chatID], chatID)
		}
	}
	return chats, nil
}

func requirePossible(chatID int64) error {
	if !models.PossibleChatID(chatID) {
		return models.Invalid("chat_id", "%d is not a Telegram chat id.", chatID)
	}
	return nil
}

// unlocked returns the present ids of those of the sought chats that are not locked yet, each once and in their order.
func (c *LockedChats) unlocked(sought []int64, present map[int64]int64) (chatIDs []int64) {
	listed := map[int64]bool{}
	for _, asked := range sought {
		if chatID := present[asked]; c.byID[chatID] == nil && !listed[chatID] {
			chatIDs, listed[chatID] = append(chatIDs, chatID), true
		}
	}
	return chatIDs
}

// lockRows passes over a chat that has moved, and one that someone else is adding or moving.
func (c *LockedChats) lockRows(wanted []int64, readers []func(chatIDs []int64)) error {
	former, ofGroups, err := formerIDs(c.tx, c.botID, wanted)
	if err != nil {
		return err
	}
	names := map[string]any{
		"bot": c.botID, "chats": models.Array(wanted),
		"digests": models.Array(digestsOf(c.store.chatKey, append(former, wanted...))), "digests_of": models.Array(append(ofGroups, wanted...)),
	}
	readRows := models.ReadLater[lockedRow](c.tx, "lock subscribers", lockRowsSQL, names)
	for _, read := range readers {
		read(wanted)
	}
	states, err := models.ReadLater[chatsState](c.tx, "read the subscriptions of chats", chatsStateSQL, names)()
	rows, lockErr := readRows()
	if err := cmp.Or(lockErr, err); err != nil {
		return err
	}
	state, bySubscriberID := states[0], map[int64]*lockedChat{}
	for _, r := range rows {
		chat := &lockedChat{row: r.Row, placeholder: r.Added, now: state.Now, mark: state.Erasures[r.Row.ChatID], subscriptions: map[int64]subscription{}}
		for i, chatID := range ofGroups {
			if chatID == r.Row.ChatID {
				chat.formerIDs = append(chat.formerIDs, former[i])
			}
		}
		c.byID[r.Row.ChatID], c.all, bySubscriberID[r.Row.ID] = chat, append(c.all, chat), chat
	}
	for _, m := range state.Subscriptions {
		if chat := bySubscriberID[m.SubscriberID]; chat != nil {
			chat.subscriptions[m.TopicID] = m
		}
	}
	return nil
}

type lockedRow struct {
	Row   row `gorm:"embedded"`
	Added bool
}

// Rows are locked in order of id, as elsewhere. The sum keeps the planner from walking the primary key for that order.
// New ones get their ids in the order in which they were asked for, and are added in order of chat, as an import adds them.
const lockRowsSQL = `
	WITH locked AS MATERIALIZED (
		SELECT * FROM subscribers WHERE ` + ofChat + ` ORDER BY id + 0 FOR UPDATE
	), added AS (
		INSERT INTO subscribers (id, bot_id, chat_id) OVERRIDING SYSTEM VALUE
		SELECT id, @bot, chat FROM (
			SELECT nextval('subscribers_id_seq') AS id, chat FROM unnest(@chats ::bigint[]) chat
			WHERE chat NOT IN (
				SELECT chat_id FROM subscribers WHERE ` + ofChat + `
				UNION ALL SELECT old_chat_id FROM chat_moves WHERE bot_id = @bot AND old_chat_id = ANY(@chats ::bigint[]))
		) fresh ORDER BY chat
		ON CONFLICT DO NOTHING RETURNING *
	)
	SELECT ` + wholeRowSQL + `, false AS added FROM locked UNION ALL SELECT ` + wholeRowSQL + `, true FROM added`

type chatsState struct {
	Now           time.Time
	Subscriptions []subscription        `gorm:"serializer:json"`
	Erasures      map[int64]erasureMark `gorm:"serializer:json"`
}

// This is a statement of its own, so that it sees what was committed while the locks were waited for.
const chatsStateSQL = `
	SELECT clock_timestamp() AS now,
		(SELECT json_agg(m) FROM subscriptions m
		 WHERE topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = @bot))
		   AND subscriber_id = ANY(ARRAY(SELECT id FROM subscribers WHERE ` + ofChat + `))) AS subscriptions,
		(SELECT json_object_agg(chat, mark) FROM (
			SELECT DISTINCT ON (chat) chat, to_json(e) AS mark
			FROM unnest(@digests_of ::bigint[], @digests ::bytea[]) AS c(chat, digest),
				LATERAL (SELECT erased_at, last_update_id, opt_out FROM erased_chats WHERE bot_id = @bot AND digest = c.digest LIMIT 1) e
			ORDER BY chat, erased_at DESC) erased) AS erasures`

// Erased reports whether a locked chat was erased, and has not come back by itself since.
func (c *LockedChats) Erased(chatID int64) bool {
	chat := c.byID[chatID]
	return chat.placeholder && chat.mark.stands()
}

// Moved reports whether a locked chat is a group that has another id now.
func (c *LockedChats) Moved(chatID int64) bool { return c.byID[chatID].row.ChatID != chatID }

// keepsRow reports whether a chat is among these, and will have a row once they are saved.
func (c *LockedChats) keepsRow(chatID int64) bool {
	chat := c.byID[chatID]
	return chat != nil && !chat.placeholder
}
