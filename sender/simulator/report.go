package simulator

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// Message is a message as it now stands in a chat. An album is one per item.
type Message struct {
	ID     int64 `json:"message_id"`
	ChatID int64 `json:"chat_id"`
	// ThreadID is 0 outside a thread, and in General.
	ThreadID int64 `json:"thread_id,omitempty"`
	// FromPerson marks what the bot did not send; only Conversation returns those.
	FromPerson bool   `json:"from_person,omitempty"`
	Method     string `json:"method,omitempty"`
	// HTML is the text or caption as sent; Text is what a person sees of it.
	// HTML is not markup unless Formatted.
	HTML      string `json:"html"`
	Text      string `json:"text"`
	Formatted bool   `json:"formatted,omitempty"`
	// Media is the zero value for a text message.
	Media Media `json:"media,omitzero"`
	// AlbumID is the id of the first message of its album, or 0.
	AlbumID        int64      `json:"album_id,omitempty"`
	Buttons        [][]Button `json:"buttons,omitempty"`
	Silent         bool       `json:"silent,omitempty"`
	Protected      bool       `json:"protected,omitempty"`
	LinkPreviewOff bool       `json:"link_preview_off,omitempty"`
	// Paid tells that the call had allow_paid_broadcast, charged or not.
	Paid    bool      `json:"paid,omitempty"`
	At      time.Time `json:"at"`
	Edits   []Edit    `json:"edits,omitempty"`
	Deleted bool      `json:"deleted,omitempty"`
}

// Edit is one change of a message.
type Edit struct {
	At           time.Time `json:"at"`
	PreviousHTML string    `json:"previous_html"`
}

// Totals sum up a bot's ledger.
type Totals struct {
	// Deliveries are calls to send, edit or delete, whatever came of them.
	Deliveries int `json:"deliveries"`
	// Sends are the calls that put something in a chat; Messages counts each album item.
	Sends    int `json:"sends"`
	Messages int `json:"messages"`
	Edits    int `json:"edits"`
	Deleted  int `json:"deleted"`
	Uploads  int `json:"uploads"`
	// Floods are the 429s answered, scripted ones included.
	Floods int `json:"floods"`
	// SatOut are the waits that the server kept to itself, and that only made an answer slow.
	SatOut int `json:"sat_out"`
	// Paid messages had allow_paid_broadcast; Charged ones cost a tenth of a Star each.
	Paid    int `json:"paid"`
	Charged int `json:"charged"`
}

// Totals is cheap enough to poll.
func (b *Bot) Totals() Totals {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.ledger.totals
}

// Calls counts the calls that came with a valid token, by method.
func (b *Bot) Calls() map[string]int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.ledger.calls)
}

// Conversation returns both sides of a chat, oldest first.
func (b *Bot) Conversation(chatID int64) []Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	var messages []Message
	for id := b.ledger.latest[chatID]; id > b.ledger.forgotten; id = b.ledger.entry(id).previous {
		messages = append(messages, b.report(id))
	}
	slices.Reverse(messages)
	return messages
}

// Messages returns what the bot sent to a chat, oldest first, deleted messages included.
func (b *Bot) Messages(chatID int64) []Message {
	return slices.DeleteFunc(b.Conversation(chatID), func(m Message) bool { return m.FromPerson })
}

// AllMessages is Messages for every chat. With a large ledger, prefer Copies and Times.
func (b *Bot) AllMessages() []Message {
	var messages []Message
	b.eachSent(func(id int64, _ *entry) { messages = append(messages, b.report(id)) })
	return messages
}

// Copies counts, by chat, the messages whose visible text now contains part,
// deleted ones included. An album counts once, by its first item.
func (b *Bot) Copies(part string) map[int64]int {
	copies := map[int64]int{}
	b.eachSent(func(id int64, e *entry) {
		if (e.album == 0 || e.album == id) && (part == "" || strings.Contains(e.body.text(), part)) {
			copies[e.chatID]++
		}
	})
	return copies
}

// Times returns when each of the bot's messages arrived, in order of arrival.
func (b *Bot) Times() []time.Time {
	var times []time.Time
	b.eachSent(func(_ int64, e *entry) { times = append(times, b.epoch.Add(e.at)) })
	return times
}

// AgeMessages moves the dates of a chat's messages into the past, or with
// chatID 0 those of every chat.
func (b *Bot) AgeMessages(chatID int64, by time.Duration) {
	b.eachSent(func(_ int64, e *entry) {
		if chatID == 0 || e.chatID == chatID {
			e.at -= by
		}
	})
}

func (b *Bot) eachSent(visit func(id int64, e *entry)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id := b.ledger.forgotten + 1; id <= b.ledger.count; id++ {
		if e := b.ledger.entry(id); !e.form.fromPerson {
			visit(id, e)
		}
	}
}

func (b *Bot) report(id int64) Message {
	e := b.ledger.entry(id)
	m := Message{
		ID: id, ChatID: e.chatID, ThreadID: e.form.thread, FromPerson: e.form.fromPerson, Method: e.form.method,
		HTML: e.body.source, Text: e.body.text(), Formatted: e.body.html,
		Media: e.form.media, AlbumID: e.album, Buttons: e.form.keyboard.buttons(),
		Silent: e.form.silent, Protected: e.form.protected, LinkPreviewOff: e.form.linkPreviewOff, Paid: e.form.paid,
		At: b.epoch.Add(e.at), Deleted: e.deleted,
	}
	for _, old := range b.ledger.revisions[id] {
		m.Edits = append(m.Edits, Edit{At: b.epoch.Add(old.replacedAt), PreviousHTML: old.body.source})
	}
	return m
}
