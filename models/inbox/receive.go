package inbox

import (
	"strconv"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
)

const (
	// DailyLimit is the most messages that are stored of one chat in 24 hours. An answer starts the count afresh.
	DailyLimit = 1000
	day        = 24 * time.Hour
	// maxLabel bounds what comes with a message beside its text: ids, a file's name and its type.
	maxLabel = 255
	// maxText leaves room for the addresses behind a message's links.
	maxText = 2 * content.MaxTextLength
)

// Incoming is a message that a person wrote in private, or its new state after an edit.
type Incoming struct {
	ChatID     int64 `json:"chat_id"`
	TelegramID int64 `json:"telegram_id"`
	// Date is when it was written, in Unix seconds. Zero is unknown.
	Date int64 `json:"date"`
	// EditDate is set for an edit.
	EditDate int64 `json:"edit_date"`
	// ReplyTo is Telegram's id of the message that it replies to.
	ReplyTo   int64  `json:"reply_to"`
	Kind      Kind   `json:"kind"`
	Text      string `json:"text"`
	Album     string `json:"album"`
	Forwarded bool   `json:"forwarded"`
	FileID    string `json:"file_id,omitempty"`
	File      *File  `json:"file,omitempty"`
	// Aside marks what belongs in an open conversation, but begins none.
	Aside bool `json:"aside"`
}

// incomingSQL reads @messages, which are Incoming, as the rows m. n is their order.
const incomingSQL = `ROWS FROM (json_to_recordset(@messages) AS (
		chat_id bigint, telegram_id bigint, date bigint, edit_date bigint, reply_to bigint, kind text, text text, album text,
		forwarded boolean, file_id text, file jsonb, aside boolean))
	WITH ORDINALITY AS m (chat_id, telegram_id, date, edit_date, reply_to, kind, text, album, forwarded, file_id, file, aside, n)`

// datedSQL is when the row m was written, and editedSQL when it was edited.
const (
	datedSQL  = `LEAST(to_timestamp(NULLIF(m.date, 0)), statement_timestamp())`
	editedSQL = `LEAST(to_timestamp(NULLIF(m.edit_date, 0)), statement_timestamp())`
)

// sameSQL selects the stored message that m is a state of. It says "> 0" for the index.
const sameSQL = `SELECT id FROM inbox_messages WHERE bot_id = @bot AND chat_id = m.chat_id AND telegram_id = m.telegram_id AND telegram_id > 0`

// lockedSQL locks the conversations of @chats.
const lockedSQL = `SELECT * FROM conversations WHERE bot_id = @bot AND chat_id = ANY (@chats ::bigint[]) ORDER BY chat_id FOR NO KEY UPDATE`

// waitsSQL makes the conversation c wait for the team. It takes the new place news.place only if it did not wait before.
const waitsSQL = `state = 'open', unread = true, revision = c.revision + 1,
	waiting_since = COALESCE(c.waiting_since, clock_timestamp()), place = CASE WHEN c.waiting_since IS NULL THEN news.place ELSE c.place END`

var dailyLimitSQL = strconv.Itoa(DailyLimit)

// arguments names the values of the statements on messages.
func arguments(botID int64, messages []Incoming) map[string]any {
	storable, chatIDs := make([]Incoming, len(messages)), make([]int64, len(messages))
	for i, m := range messages {
		m.Text, m.Album, m.FileID = models.Storable(m.Text, maxText), models.Storable(m.Album, maxLabel), models.Storable(m.FileID, maxLabel)
		if m.File != nil {
			m.File = &File{Name: models.Storable(m.File.Name, maxLabel), MIME: models.Storable(m.File.MIME, maxLabel), Size: max(m.File.Size, 0)}
		}
		storable[i], chatIDs[i] = m, m.ChatID
	}
	return map[string]any{"bot": botID, "chats": models.Array(chatIDs), "messages": models.JSON(storable)}
}

// Receive stores messages in their order, and has their conversations wait for the team. It reads no result, so it costs
// a pipelined transaction no round trip. tx blocks erasures, and has locked and saved the chats' subscribers.
// An edit that has overtaken its message is stored in its place. Any other edit is left to Edit.
func Receive(tx *gorm.DB, botID int64, messages []Incoming) error {
	if len(messages) == 0 {
		return nil
	}
	messages = firstStates(messages)
	var begun []int64
	opens := map[int64]bool{}
	for i, m := range messages {
		if opens[m.ChatID] {
			messages[i].Aside = false
		} else if !m.Aside {
			begun, opens[m.ChatID] = append(begun, m.ChatID), true
		}
	}
	err := models.ExecLater(tx, "begin conversations", `
		INSERT INTO conversations AS c (bot_id, chat_id) SELECT ?, chat_id FROM unnest(?::bigint[]) chat_id ORDER BY chat_id
		ON CONFLICT (bot_id, chat_id) DO UPDATE SET counted = 0, counted_since = clock_timestamp()
		WHERE c.counted_since <= clock_timestamp() - make_interval(secs => ?)`, botID, models.Array(begun), day.Seconds())
	if err != nil {
		return err
	}
	// A chat's messages either fit, at least in part, or are all dropped. So no row is updated twice.
	return models.ExecLater(tx, "store messages in the inbox", `
		WITH locked AS MATERIALIZED (`+lockedSQL+`),
		offered AS MATERIALIZED (
			SELECT m.*, c.bot_id, c.id AS conversation_id, c.counted + row_number() OVER (PARTITION BY m.chat_id ORDER BY m.n) <= `+dailyLimitSQL+` AS fits
			FROM `+incomingSQL+` JOIN locked c USING (chat_id)
			WHERE (NOT m.aside OR c.state = 'open') AND (`+sameSQL+` AND (m.edit_date > 0 OR edited_at IS NOT NULL) LIMIT 1) IS NULL
		), news AS MATERIALIZED (
			SELECT conversation_id, count(*) FILTER (WHERE fits) AS stored, count(*) FILTER (WHERE NOT fits) AS dropped, nextval('conversations_place_seq') AS place
			FROM offered GROUP BY conversation_id ORDER BY min(n)
		), stored AS (
			INSERT INTO inbox_messages (bot_id, chat_id, direction, at, edited_at, telegram_id, reply_to, kind, text, album, forwarded, file_id, file, broadcast_id)
			SELECT @bot, m.chat_id, 'in', `+datedSQL+`, CASE WHEN m.edit_date > 0 THEN `+editedSQL+` END,
			       m.telegram_id, m.reply_to, m.kind, m.text, m.album, m.forwarded, m.file_id, m.file, (`+followedSQL+`)
			FROM offered m WHERE fits ORDER BY n
		), flooded AS (
			UPDATE conversations c SET dropped = c.dropped + news.dropped FROM news WHERE c.id = news.conversation_id AND news.stored = 0
		)
		UPDATE conversations c SET `+waitsSQL+`, counted = c.counted + news.stored, dropped = c.dropped + news.dropped
		FROM news WHERE c.id = news.conversation_id AND news.stored > 0`, arguments(botID, messages))
}

// firstStates leaves one of a message and its edits, since a statement does not see what it stores.
func firstStates(messages []Incoming) (first []Incoming) {
	type id struct{ chat, message int64 }
	edited := map[id]bool{}
	for _, m := range messages {
		key, isEdit := id{m.ChatID, m.TelegramID}, m.EditDate > 0
		if wasEdit, seen := edited[key]; !seen || !wasEdit && !isEdit {
			first, edited[key] = append(first, m), isEdit
		}
	}
	return first
}

// Edit gives stored messages what they say now, and has their conversations wait. Call it after Receive.
func Edit(tx *gorm.DB, botID int64, edits []Incoming) error {
	if len(edits) == 0 {
		return nil
	}
	// A file's id can differ from one update to the next, so it tells of no change.
	return models.ExecLater(tx, "edit messages in the inbox", `
		WITH locked AS MATERIALIZED (`+lockedSQL+`),
		latest AS MATERIALIZED (
			SELECT DISTINCT ON (m.chat_id, m.telegram_id) m.*, c.id AS conversation_id, (`+sameSQL+` LIMIT 1) AS message_id
			FROM `+incomingSQL+` JOIN locked c USING (chat_id) ORDER BY m.chat_id, m.telegram_id, m.edit_date DESC, m.n DESC
		), edited AS (
			UPDATE inbox_messages was SET kind = m.kind, text = m.text, file_id = m.file_id, file = m.file, edited_at = `+editedSQL+`
			FROM latest m
			WHERE was.id = m.message_id AND (was.text, was.file) IS DISTINCT FROM (m.text, m.file) AND (was.edited_at > `+editedSQL+`) IS NOT TRUE
			RETURNING m.conversation_id
		)
		UPDATE conversations c SET `+waitsSQL+`, counted = c.counted + 1
		FROM (SELECT conversation_id, nextval('conversations_place_seq') AS place FROM edited GROUP BY conversation_id) news
		WHERE c.id = news.conversation_id AND c.counted < `+dailyLimitSQL, arguments(botID, edits))
}

// Acknowledge returns those of the chats that have had no acknowledgement for a day, and notes that they get one now. Call it after Receive.
func Acknowledge(tx *gorm.DB, botID int64, chatIDs []int64) (due []int64, err error) {
	if len(chatIDs) == 0 {
		return nil, nil
	}
	type chat struct{ ChatID int64 }
	chats, err := models.ReadLater[chat](tx, "note acknowledgements", `
		UPDATE conversations SET acknowledged_at = clock_timestamp()
		WHERE bot_id = ? AND chat_id = ANY (?) AND counted < `+dailyLimitSQL+` AND (acknowledged_at > clock_timestamp() - make_interval(secs => ?)) IS NOT TRUE
		RETURNING chat_id`, botID, models.Array(chatIDs), day.Seconds())()
	for _, c := range chats {
		due = append(due, c.ChatID)
	}
	return due, err
}
