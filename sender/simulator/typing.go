package simulator

import (
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

var commandPattern = regexp.MustCompile(`/\w{1,64}(@\w{3,32})?`)

// commandEntities marks each command, wherever it stands, unless it is part of a word or a path.
func commandEntities(text string) (entities []gotgbot.MessageEntity) {
	joins := func(r rune, _ int) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_/<>", r)
	}
	for _, at := range commandPattern.FindAllStringIndex(text, -1) {
		before, after := text[:at[0]], text[at[1]:]
		if !joins(utf8.DecodeLastRuneInString(before)) && !joins(utf8.DecodeRuneInString(after)) {
			entities = append(entities, gotgbot.MessageEntity{
				Type: "bot_command", Offset: int64(len(utf16.Encode([]rune(before)))), Length: int64(at[1] - at[0]),
			})
		}
	}
	return entities
}

// Write sends text or a command to the bot. A person who writes in private
// has thereby started and unblocked it.
func (b *Bot) Write(p Person, text string) Update { return b.Reply(p, 0, text) }

// Reply is Write in answer to a message of the bot. One that is not in the chat is left out.
func (b *Bot) Reply(p Person, messageID int64, text string) Update {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.push("message", encode(b.written(p, messageID, text)))
}

func (b *Bot) written(p Person, messageID int64, text string) gotgbot.Message {
	if p.GroupID == 0 {
		b.chat(p.ID).state = Reachable
	}
	message := b.messageFrom(p, text)
	message.Entities = commandEntities(text)
	if to := b.ledger.find(p.chatID(), messageID); to != nil && !to.form.fromPerson {
		message.ReplyToMessage = &gotgbot.Message{MessageId: messageID, From: &b.user, Chat: message.Chat, Date: b.dateOf(to)}
		// Outside a forum's threads, the replies to a message are a thread too, which takes no send.
		if !message.IsTopicMessage && message.Chat.Type == gotgbot.ChatTypeSupergroup {
			message.MessageThreadId = messageID
		}
	}
	return message
}

// Edit changes the text or caption of a person's own message. It keeps its date, and gains that of the edit.
func (b *Bot) Edit(p Person, messageID int64, text string) Update {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now().Unix()
	message := gotgbot.Message{
		MessageId: messageID, From: new(p.user()), Chat: b.enter(p), Date: now, EditDate: now, Text: text, Entities: commandEntities(text),
	}
	if written := b.ledger.find(p.chatID(), messageID); written != nil && written.form.fromPerson {
		message.Date = b.dateOf(written)
		b.describeThread(p.chatID(), written.form.thread).addTo(&message)
		b.ledger.revisions[messageID] = append(b.ledger.revisions[messageID], revision{replacedAt: b.clock(), body: written.body})
		written.body = body{source: text}
		if written.form.media.Type != "" {
			b.attach(&message, written.form.media)
		}
	}
	return b.push("edited_message", encode(message))
}

func (b *Bot) dateOf(e *entry) int64 { return time.Now().Add(e.at - b.clock()).Unix() }

var startParameter = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Open taps a link. One of the form t.me/BOT?start=P, for this bot, sends it
// "/start P" from the person's private chat, wherever the link stood.
func (b *Bot) Open(p Person, link string) (update Update, started bool) {
	address, err := url.Parse(link)
	if err != nil || address.Host != "t.me" || !strings.EqualFold(address.Path, "/"+b.Username()) {
		return Update{}, false
	}
	parameter := address.Query().Get("start")
	if !startParameter.MatchString(parameter) {
		return Update{}, false
	}
	p.GroupID, p.ThreadID = 0, 0
	return b.Write(p, "/start "+parameter), true
}
