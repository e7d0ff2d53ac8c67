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
)

// Incoming is a message that a person wrote in private, or its new state after an edit.
type Incoming struct {
	ChatID     int64 `json:"chat_id"`
	TelegramID int64 `json:"telegram_id"`
	// Date is when it was written or edited, in Unix seconds. Zero is unknown.
	Date int64 `json:"date"`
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
		chat_id bigint, telegram_id bigint, date bigint, reply_to bigint, kind text, text text, album text,
		forwarded boolean, file_id text, file jsonb, aside boolean))
	WITH ORDINALITY AS m (chat_id, telegram_id, date, reply_to, kind, text, album, forwarded, file_id, file, aside, n)`

// datedSQL is when the row m was written or edited.
const datedSQL = `LEAST(to_timestamp(NULLIF(m.date, 0)), statement_timestamp())`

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
		m.Text, m.Album, m.FileID = models.Storable(m.Text, content.MaxTextLength), models.Storable(m.Album, maxLabel), models.Storable(m.FileID, maxLabel)
		if m.File != nil {
			m.File = &File{Name: models.Storable(m.File.Name, maxLabel), MIME: models.Storable(m.File.MIME, maxLabel), Size: max(m.File.Size, 0)}
		}
		storable[i], chatIDs[i] = m, m.ChatID
	}
	return map[string]any{"bot": botID, "chats": models.Array(chatIDs), "messages": models.JSON(storable)}
}

// Receive stores messages in their order, and has their conversations wait for the team. It reads no result, so it costs
// a pipelined transaction no round trip. tx blocks erasures, and has locked and saved the chats' subscribers.
func Receive(tx *gorm.DB, botID int64, messages []Incoming) error {
	if len(messages) == 0 {
		return nil
	}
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
			SELECT m.*, c.id AS conversation_id, c.counted + row_number() OVER (PARTITION BY m.chat_id ORDER BY m.n) <= `+dailyLimitSQL+` AS fits
			FROM `+incomingSQL+` JOIN locked c USING (chat_id) WHERE NOT m.aside OR c.state = 'open'
		), news AS MATERIALIZED (
			SELECT conversation_id, count(*) FILTER (WHERE fits) AS stored, count(*) FILTER (WHERE NOT fits) AS dropped, nextval('conversations_place_seq') AS place
			FROM offered GROUP BY conversation_id ORDER BY min(n)
		), stored AS (
			INSERT INTO inbox_messages (bot_id, chat_id, direction, at, telegram_id, kind, text, album, forwarded, file_id, file, broadcast_id)
			SELECT @bot, m.chat_id, 'in', `+datedSQL+`, m.telegram_id, m.kind, m.text, m.album, m.forwarded, m.file_id, m.file, (`+followedSQL+`)
			FROM offered m WHERE fits ORDER BY n
		), flooded AS (
			UPDATE conversations c SET dropped = c.dropped + news.dropped FROM news WHERE c.id = news.conversation_id AND news.stored = 0
		)
		UPDATE conversations c SET `+waitsSQL+`, counted = c.counted + news.stored, dropped = c.dropped + news.dropped
		FROM news WHERE c.id = news.conversation_id AND news.stored > 0`, arguments(botID, messages))
}

// Edit gives stored messages what they say now, and has their conversations wait. The edit of a message that is not among the
// chat's latest is dropped: it may be from before an erasure, and Telegram also sends an old message again for a reaction.
func Edit(tx *gorm.DB, botID int64, edits []Incoming) error {
	if len(edits) == 0 {
		return nil
	}
	// A file's id can differ from one update to the next, so it tells of no change.
	return models.ExecLater(tx, "edit messages in the inbox", `
		WITH locked AS MATERIALIZED (`+lockedSQL+`),
		latest AS MATERIALIZED (
			SELECT DISTINCT ON (m.chat_id, m.telegram_id) m.*, c.id AS conversation_id, (
				SELECT id FROM (SELECT id, telegram_id FROM inbox_messages WHERE bot_id = @bot AND chat_id = m.chat_id ORDER BY id + 0 DESC LIMIT `+dailyLimitSQL+`) recent
				WHERE telegram_id = m.telegram_id LIMIT 1) AS message_id
			FROM `+incomingSQL+` JOIN locked c USING (chat_id) ORDER BY m.chat_id, m.telegram_id, m.date DESC, m.n DESC
		), edited AS (
			UPDATE inbox_messages was SET kind = m.kind, text = m.text, file_id = m.file_id, file = m.file, edited_at = `+datedSQL+`
			FROM latest m
			WHERE was.id = m.message_id AND (was.text, was.file) IS DISTINCT FROM (m.text, m.file) AND (was.edited_at > `+datedSQL+`) IS NOT TRUE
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
