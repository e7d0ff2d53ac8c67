package subscriber

import (
	"math"
	"strconv"
)

// chatTable says where a table holds a chat, and what becomes of those rows. An erasure and
// the person's export go by it. Tests hold a group's move and retention to what it says.
type chatTable struct {
	name string
	// rows is a condition on the table, in the names of a chatRows.
	rows string
	// erase is a statement up to its WHERE. Without one, whyNotErased gives the reason.
	erase, whyNotErased string
	// part names the rows in the export, and shown selects them, up to its WHERE.
	// Without them, whyNotExported gives the reason.
	part, shown, whyNotExported string
	move                        onMove
	retention                   onRetention
}

// onMove is what happens in a table when a group becomes a supergroup.
type onMove string

const (
	// staysBehind leaves the rows under the former id, from which chat_moves leads to the new one.
	staysBehind onMove = "stays behind"
	// followsChat has MoveChat write the table.
	followsChat onMove = "follows the chat"
)

// onRetention is what retention does with a table's old rows.
type onRetention string

const (
	kept   onRetention = "kept"
	pruned onRetention = "pruned"
)

// A space follows each name, since GORM would take "::" as part of it.
const (
	ofChat       = `bot_id = @bot AND chat_id = ANY(@chats ::bigint[])`
	ofSubscriber = `subscriber_id = ANY(@subscribers ::bigint[])`
	ofSheets     = `sheet_id = ANY(ARRAY(SELECT id FROM sheets WHERE bot_id = @bot)) AND chat_id = ANY(@chats ::bigint[])`
	ofDeliveries = `id = ANY(@deliveries ::bigint[])`
)

// chatTables is the one list of the tables that hold a chat, and a test holds it
// against the schema. A group's move leaves most rows under its former id, so
// @chats has every id that the chat has had.
var chatTables = []chatTable{
	{
		name: "subscribers", move: followsChat, retention: kept,
		rows:  `id = ANY(@subscribers ::bigint[])`,
		erase: `DELETE FROM subscribers`,
		part:  "profile", shown: `SELECT * FROM subscribers`,
	},
	{
		name: "subscriptions", move: followsChat, retention: kept,
		rows:  ofSubscriber + ` AND topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = @bot))`,
		erase: `DELETE FROM subscriptions`,
		part:  "subscriptions", shown: `SELECT (SELECT key FROM topics WHERE id = topic_id) AS topic, active, since, consented_at, thread FROM subscriptions`,
	},
	{
		name: "subscriber_events", move: followsChat, retention: kept,
		rows:  ofSubscriber,
		erase: `DELETE FROM subscriber_events`,
		// The rest of them is the export's history.
		part: "earlier_details", shown: `
			SELECT at AS until, COALESCE(before, '{}') AS details, replaced
			FROM (SELECT * FROM subscriber_events WHERE before IS NOT NULL OR replaced IS NOT NULL) e`,
	},
	{
		// A row goes once no import or tagging from before it can be undone.
		name: "mentions", move: followsChat, retention: kept,
		whyNotErased:   "A row has only subscribers' numbers, which name nobody after an erasure, and the names of fields.",
		whyNotExported: "It holds no value: only that an import or a script has set fields which the profile and the history show.",
	},
	{
		name: "tagging_parts", move: staysBehind, retention: kept,
		whyNotErased:   "A row has only the numbers of hundreds of subscribers, which name nobody after an erasure, and the tags that the team chose for them.",
		whyNotExported: "It is work to do, or repeats a change of tags that the history shows.",
	},
	{
		// They stay, under ids that name nobody, so that the counts of past broadcasts hold.
		name: "deliveries", move: staysBehind, retention: pruned,
		rows: ofDeliveries,
		erase: `
			UPDATE deliveries SET chat_id = ` + strconv.Itoa(ErasedChatBase) + ` + id, placeholder_values = NULL, thread = NULL, request = NULL, consent_topic_id = NULL,
				message = CASE WHEN message IS NOT NULL THEN '{}'::jsonb END,
				key = CASE WHEN kind = 'direct' THEN (@erased_keys ::text[])[array_position(@deliveries ::bigint[], id)] ELSE key END`,
		// Copies are the export's received. An alert's text is about the team's broadcasts.
		part: "messages", shown: `
			SELECT id, kind, broadcast_id, version, chat_id, thread, status, reason, detail, key, message_ids, due_at, changed_at,
				placeholder_values AS values, request, (SELECT key FROM topics WHERE id = consent_topic_id) AS topic,
				CASE WHEN kind <> 'alert' THEN message END AS message
			FROM (SELECT * FROM deliveries WHERE kind <> 'copy') d`,
	},
	{
		// A file may be the person's receipt. Made old, it goes with the next sweep, unless another message carries it.
		name: "media_files", move: staysBehind, retention: kept,
		rows:  `id = ANY(ARRAY(SELECT media_id FROM delivery_media WHERE delivery_` + ofDeliveries + `))`,
		erase: `UPDATE media_files SET created_at = 'epoch'`,
		part:  "message_files", shown: `SELECT id, kind, name, size FROM media_files`,
	},
	{
		name: "delivery_media", move: staysBehind, retention: pruned,
		rows:           `delivery_` + ofDeliveries,
		erase:          `DELETE FROM delivery_media`,
		whyNotExported: "Each message names its files itself.",
	},
	{
		name: "attempts", move: staysBehind, retention: pruned,
		rows:  `delivery_` + ofDeliveries,
		erase: `UPDATE attempts SET description = ''`,
		part:  "attempts", shown: `SELECT * FROM attempts`,
	},
	{
		// They outlast the copies, or a later tap would count a second time. An erasure takes them out of the results.
		name: "answers", move: followsChat, retention: kept,
		rows:  ofChat,
		erase: `DELETE FROM answers`,
		part:  "answers", shown: `SELECT broadcast_id, key AS answer, since, until, changed FROM answers`,
	},
	{
		// Only a private chat has one, and that never moves. Its conversation_visits go with it.
		name: "conversations", move: staysBehind, retention: pruned,
		rows:  ofChat,
		erase: `DELETE FROM conversations`,
		part:  "conversation", shown: `SELECT state, waiting_since, acknowledged_at, dropped FROM conversations`,
	},
	{
		name: "inbox_messages", move: staysBehind, retention: pruned,
		rows:  ofChat,
		erase: `DELETE FROM inbox_messages`,
		part:  "conversation_messages", shown: `
			SELECT id, direction, kind, text, at, edited_at, forwarded, album, file, broadcast_id, author, delivery_id FROM inbox_messages`,
	},
	{
		name: "chat_rests", move: staysBehind, retention: kept,
		rows:           ofChat,
		erase:          `DELETE FROM chat_rests`,
		whyNotExported: "A row lasts for seconds.",
	},
	{
		// A correction or a recall is queued in order of chat. To walk again from the start repeats nothing.
		name: "broadcasts", move: staysBehind, retention: kept,
		rows:           `bot_id = @bot AND amend_cursor = ANY(@chats ::bigint[])`,
		erase:          `UPDATE broadcasts SET amend_cursor = ` + strconv.FormatInt(math.MinInt64, 10),
		whyNotExported: "It is a place in a walk through the chats, and says nothing of the person.",
	},
	{
		name: "chat_moves", move: followsChat, retention: kept,
		rows:  `bot_id = @bot AND old_chat_id = ANY(@chats ::bigint[])`,
		erase: `DELETE FROM chat_moves`,
		part:  "moves", shown: `SELECT old_chat_id, new_chat_id FROM chat_moves`,
	},
	{
		// They stay, so that a repeated update is still recognised.
		name: "updates", move: staysBehind, retention: pruned,
		rows:  ofChat,
		erase: `UPDATE updates SET ` + forgetUpdate,
		part:  "updates", shown: `SELECT update_id, sent_at, received_at, error, payload FROM updates`,
	},
	{
		// What the person wrote in a group.
		name: "updates", move: staysBehind, retention: pruned,
		rows:           `bot_id = @bot AND error IS NOT NULL AND payload ~ @mention`,
		erase:          `UPDATE updates SET payload = NULL`,
		whyNotExported: "It names others too, and is exported with the group.",
	},
	{
		name: "test_accounts", move: staysBehind, retention: kept,
		rows:  ofChat,
		erase: `DELETE FROM test_accounts`,
		part:  "test_accounts", shown: `SELECT chat_id FROM test_accounts`,
	},
	{
		name: "alert_rules", move: staysBehind, retention: kept,
		rows:  `via_` + ofChat,
		erase: `DELETE FROM alert_rules`,
		part:  "alert_rules", shown: `SELECT chat_id, events FROM alert_rules`,
	},
	{
		name: "audit_entries", move: staysBehind, retention: kept,
		rows:  ofChat,
		erase: `UPDATE audit_entries SET chat_id = NULL`,
		part:  "audit_log", shown: `SELECT at, action, summary FROM audit_entries`,
	},
	{
		name: "import_rejections", move: staysBehind, retention: pruned,
		rows: `import_id IN (SELECT id FROM imports WHERE bot_id = @bot)
			AND (value = ANY(@chats ::bigint[]::text[]) OR lower(ltrim(value, '@')) = ANY(@usernames ::text[]))`,
		whyNotErased: "Imports.Forget erases these, along with the files.",
		part:         "rejected_rows", shown: `SELECT import_id, pass, line, value, reason, kind, cells FROM import_rejections`,
	},
	{
		// They stay, blank, so that a sheet's counts add up. Good and omitted rows have an index each.
		name: "sheet_rows", move: followsChat, retention: pruned,
		rows:  `(` + ofSheets + ` AND omission = '' OR ` + ofSheets + ` AND omission <> '')`,
		erase: `UPDATE sheet_rows SET chat_id = NULL, cells = NULL, omission = 'erased'`,
		part:  "sheet_rows", shown: `
			SELECT (SELECT id FROM broadcasts WHERE sheet_id = sheet_rows.sheet_id) AS broadcast_id, chat_id, line, omission, cells AS values FROM sheet_rows`,
	},
	{
		name: "erased_chats", move: staysBehind, retention: kept,
		whyNotErased:   "It is what an erasure leaves: a keyed digest, which keeps the chat from being imported again, and for 30 days the encrypted id, which tells scripts.",
		whyNotExported: "The export has its two times as erased_at and opted_out_at. The rest only orders updates.",
	},
	{
		name: "retimings", move: staysBehind, retention: kept,
		whyNotErased:   "A row has only a subscriber's number, which names nobody after an erasure, and a chore soon takes it.",
		whyNotExported: "It is work to do on a change that the profile shows.",
	},
	{
		// A restore takes an entry of a journal that this table lacks for a lost change, and replays it. So none is pruned.
		// A merge that settles an opt-out adds an entry, and the older ones keep the digest of the group's first id.
		name: "journal_entries", move: followsChat, retention: kept,
		whyNotErased:   "An entry has only a keyed digest, and must outlast the person so that a restore repeats their opt-out or erasure.",
		whyNotExported: "An entry repeats an opt-out, a return or an erasure, which the export has in the history, or as erased_at and opted_out_at.",
	},
}
