package subscriber

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// chatTable says where a table holds a chat, and what an erasure and the
// person's export do with those rows.
type chatTable struct {
	name string
	// rows is a condition on the table, in the names of a chatRows.
	rows string
	// erase is a statement up to its WHERE.
	erase string
	// part names the rows in the export, and shown selects them, up to its WHERE.
	part, shown string
}

// A space follows each name, since GORM would take "::" as part of it.
const (
	ofChat       = `bot_id = @bot AND chat_id = ANY(@chats ::bigint[])`
	ofSubscriber = `subscriber_id = ANY(@subscribers ::bigint[])`
	ofDeliveries = `id = ANY(@deliveries ::bigint[])`
)

// chatTables is the one list of the tables that hold a chat, and a test holds it
// against the schema. A group's move leaves most rows under its former id, so
// @chats has every id that the chat has had.
var chatTables = []chatTable{
	{
		name: "subscribers", rows: `id = ANY(@subscribers ::bigint[])`,
		erase: `DELETE FROM subscribers`,
		part:  "profile", shown: `SELECT * FROM subscribers`,
	},
	{
		name: "subscriptions", rows: ofSubscriber + ` AND topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = @bot))`,
		erase: `DELETE FROM subscriptions`,
		part:  "subscriptions", shown: `SELECT (SELECT key FROM topics WHERE id = topic_id) AS topic, active, since FROM subscriptions`,
	},
	{
		name: "subscriber_events", rows: ofSubscriber,
		erase: `DELETE FROM subscriber_events`,
		// The rest of them is the export's history.
		part: "earlier_details", shown: `SELECT at AS until, before AS details FROM (SELECT * FROM subscriber_events WHERE before IS NOT NULL) e`,
	},
	{
		// They stay, under ids that name nobody, so that the counts of past broadcasts hold.
		name: "deliveries", rows: ofDeliveries,
		erase: `
			UPDATE deliveries SET chat_id = ` + strconv.Itoa(ErasedChatBase) + ` + id, placeholder_values = NULL,
				message = CASE WHEN message IS NOT NULL THEN '{}'::jsonb END,
				key = CASE WHEN kind = 'direct' THEN (@erased_keys ::text[])[array_position(@deliveries ::bigint[], id)] ELSE key END`,
		// Copies are the export's received. An alert's text is about the team's broadcasts.
		part: "messages", shown: `
			SELECT id, kind, broadcast_id, version, chat_id, status, reason, detail, key, message_ids, due_at, changed_at,
				placeholder_values AS values, CASE WHEN kind <> 'alert' THEN message END AS message
			FROM (SELECT * FROM deliveries WHERE kind <> 'copy') d`,
	},
	{
		name: "attempts", rows: `delivery_` + ofDeliveries,
		erase: `UPDATE attempts SET description = ''`,
		part:  "attempts", shown: `SELECT * FROM attempts`,
	},
	{
		// A row lasts for seconds, and is not worth an export.
		name: "chat_rests", rows: ofChat,
		erase: `DELETE FROM chat_rests`,
	},
	{
		// A correction or a recall is queued in order of chat. To walk again from the start repeats nothing.
		name: "broadcasts", rows: `bot_id = @bot AND amend_cursor = ANY(@chats ::bigint[])`,
		erase: `UPDATE broadcasts SET amend_cursor = ` + strconv.FormatInt(math.MinInt64, 10),
	},
	{
		name: "chat_moves", rows: `bot_id = @bot AND old_chat_id = ANY(@chats ::bigint[])`,
		erase: `DELETE FROM chat_moves`,
		part:  "moves", shown: `SELECT old_chat_id, new_chat_id FROM chat_moves`,
	},
	{
		// They stay, so that a repeated update is still recognised.
		name: "updates", rows: ofChat,
		erase: `UPDATE updates SET ` + forgetUpdate,
		part:  "updates", shown: `SELECT update_id, sent_at, received_at, error, payload FROM updates`,
	},
	{
		// What the person wrote in a group. It names others too, and is exported with the group.
		name: "updates", rows: `bot_id = @bot AND error IS NOT NULL AND payload ~ @mention`,
		erase: `UPDATE updates SET payload = NULL`,
	},
	{
		name: "test_accounts", rows: ofChat,
		erase: `DELETE FROM test_accounts`,
		part:  "test_accounts", shown: `SELECT chat_id FROM test_accounts`,
	},
	{
		name: "alert_rules", rows: `via_` + ofChat,
		erase: `DELETE FROM alert_rules`,
		part:  "alert_rules", shown: `SELECT chat_id, events FROM alert_rules`,
	},
	{
		name: "audit_entries", rows: ofChat,
		erase: `UPDATE audit_entries SET chat_id = NULL`,
		part:  "audit_log", shown: `SELECT at, action, summary FROM audit_entries`,
	},
	{
		// Imports.Forget erases these, along with the files.
		name: "import_rejections",
		rows: `import_id IN (SELECT id FROM imports WHERE bot_id = @bot)
			AND (value = ANY(@chats ::bigint[]::text[]) OR lower(ltrim(value, '@')) = ANY(@usernames ::text[]))`,
		part: "rejected_rows", shown: `SELECT * FROM import_rejections`,
	},
}

// person is a chat as some bots know it.
type person struct {
	// chatIDs has the id that was asked for, and those that the group had before or since.
	chatIDs []int64
	// usernames are in lower case.
	usernames []string
}

func findPerson(tx *gorm.DB, botIDs []int64, chatID int64) (p person, err error) {
	if !models.PossibleChatID(chatID) {
		return p, models.Invalid("chat_id", "%d is not a Telegram chat id.", chatID)
	}
	err = tx.Raw(`
		WITH RECURSIVE ids (id) AS (
			SELECT ?::bigint
			UNION
			SELECT unnest(ARRAY[old_chat_id, new_chat_id]) FROM ids
			JOIN chat_moves ON bot_id = ANY(?::bigint[]) AND id IN (old_chat_id, new_chat_id)
		)
		SELECT id FROM ids`, chatID, models.Array(botIDs)).Scan(&p.chatIDs).Error
	if err == nil {
		err = tx.Raw(`SELECT DISTINCT lower(username) FROM subscribers WHERE bot_id = ANY(?::bigint[]) AND chat_id = ANY(?::bigint[]) AND username <> ''`,
			models.Array(botIDs), models.Array(p.chatIDs)).Scan(&p.usernames).Error
	}
	if err != nil {
		return p, fmt.Errorf("find a person: %w", err)
	}
	return p, nil
}

// chatRows gives a value to each name in the SQL of chatTables.
type chatRows map[string]any

// rowsOf finds what one bot holds of a person. lock is empty, or a locking clause.
func (s *Store) rowsOf(tx *gorm.DB, botID int64, p person, lock string) (chatRows, error) {
	rows := chatRows{"bot": botID, "chats": models.Array(p.chatIDs), "usernames": models.Array(p.usernames), "mention": p.mention()}
	var subscriberIDs []int64
	if err := tx.Raw(`SELECT id FROM subscribers WHERE `+ofChat+` ORDER BY id `+lock, rows.names()).Scan(&subscriberIDs).Error; err != nil {
		return nil, fmt.Errorf("find a person's subscriber: %w", err)
	}
	var deliveries []struct {
		ID  int64
		Key string
	}
	// Copies and other deliveries have an index each. They are locked together, by id, as a settle does.
	err := tx.Raw(`
		SELECT id, key FROM deliveries WHERE id = ANY(ARRAY(
			SELECT id FROM deliveries WHERE kind = 'copy' AND chat_id = ANY(@chats ::bigint[])
				AND broadcast_id = ANY(ARRAY(SELECT id FROM broadcasts WHERE bot_id = @bot))
			UNION ALL
			SELECT id FROM deliveries WHERE kind <> 'copy' AND `+ofChat+`
		)) ORDER BY id `+lock, rows.names()).Scan(&deliveries).Error
	if err != nil {
		return nil, fmt.Errorf("find a person's deliveries: %w", err)
	}
	ids, keys := make([]int64, len(deliveries)), make([]string, len(deliveries))
	for i, delivery := range deliveries {
		ids[i], keys[i] = delivery.ID, ErasedKey(s.chatKey, delivery.Key)
	}
	rows["subscribers"], rows["deliveries"], rows["erased_keys"] = models.Array(subscriberIDs), models.Array(ids), models.Array(keys)
	return rows, nil
}

// names has the very type that GORM takes for named values.
func (r chatRows) names() map[string]any { return r }

// mention is a pattern for the person's id in Telegram's JSON.
func (p person) mention() string {
	ids := make([]string, len(p.chatIDs))
	for i, id := range p.chatIDs {
		ids[i] = strconv.FormatInt(id, 10)
	}
	return `"(\w+_)?id"\s*:\s*(` + strings.Join(ids, "|") + `)\M`
}
