package simulator

import (
	"cmp"
	"crypto/rand"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// Person is someone who uses the bot. Only ID is required.
type Person struct {
	ID        int64  `json:"id"`
	FirstName string `json:"first_name"`
	LastName  string `json:"last_name"`
	Username  string `json:"username"`
	Language  string `json:"language"`
	// GroupID is the group that the person acts in, or 0 for their private chat.
	GroupID    int64  `json:"group_id"`
	GroupTitle string `json:"group_title"`
	// ThreadID is the thread that the person writes in, of a forum or of their private chat.
	ThreadID int64 `json:"thread_id"`
}

func (p Person) chatID() int64 { return cmp.Or(p.GroupID, p.ID) }

func (p Person) user() gotgbot.User {
	return gotgbot.User{
		Id: p.ID, FirstName: cmp.Or(p.FirstName, "Simulated person"), LastName: p.LastName,
		Username: p.Username, LanguageCode: p.Language,
	}
}

// enter records that a person is in their chat, and describes the chat.
func (b *Bot) enter(p Person) gotgbot.Chat {
	b.chat(p.chatID()).person = p
	return b.describeChat(p.chatID())
}

func (b *Bot) messageFrom(p Person, text string) gotgbot.Message {
	thread := b.chat(p.chatID()).enterThread(p)
	id := b.ledger.add(p.chatID(), b.clock(), content{body: body{source: text}, form: form{fromPerson: true, thread: thread}}, 0)
	message := gotgbot.Message{MessageId: id, From: new(p.user()), Chat: b.enter(p), Date: time.Now().Unix(), Text: text}
	b.describeThread(p.chatID(), thread).addTo(&message)
	return message
}

// PinAsBot tells the bot of a pin that it made itself, as through another program. The update is from the bot.
func (b *Bot) PinAsBot(chatID, messageID int64) Update {
	b.mu.Lock()
	defer b.mu.Unlock()
	chat := b.describeChat(chatID)
	return b.push("message", encode(gotgbot.Message{
		MessageId: b.ledger.nextID(), From: &b.user, Chat: chat, Date: time.Now().Unix(),
		PinnedMessage: gotgbot.InaccessibleMessage{MessageId: messageID, Chat: chat},
	}))
}

// CallbackAnswer is how the bot answered a button press.
type CallbackAnswer struct {
	Text  string `json:"text"`
	Alert bool   `json:"alert"`
}

// Press presses a button with this callback data under a message. The button
// need not be there: a real client can send any data.
func (b *Bot) Press(p Person, messageID int64, data string) Update {
	b.mu.Lock()
	defer b.mu.Unlock()
	// A message with no date is Telegram's way to say that it is gone.
	message := wireMessage{ID: messageID, Chat: b.enter(p)}
	if b.ledger.find(p.chatID(), messageID) != nil {
		message = b.wire(messageID)
	}
	id := rand.Text()
	b.presses[id] = nil
	update := b.push("callback_query", encode(struct {
		ID           string       `json:"id"`
		From         gotgbot.User `json:"from"`
		Message      wireMessage  `json:"message"`
		ChatInstance int64        `json:"chat_instance,string"`
		Data         string       `json:"data"`
	}{id, p.user(), message, p.chatID(), data}))
	update.CallbackID = id
	return update
}

// Answered returns the bot's answer to a Press, if it has given one.
func (b *Bot) Answered(press Update) (CallbackAnswer, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if given := b.presses[press.CallbackID]; given != nil {
		return *given, true
	}
	return CallbackAnswer{}, false
}

func (b *Bot) answerCallbackQuery(r *request) answer {
	id := r.fields["callback_query_id"]
	if given, pressed := b.presses[id]; !pressed || given != nil {
		return badRequest("query is too old and response timeout expired or query ID is invalid").answer()
	}
	b.presses[id] = &CallbackAnswer{Text: r.fields["text"], Alert: r.flag("show_alert")}
	return success(true)
}

// Block blocks the bot, or removes it from the person's group, and tells it so.
func (b *Bot) Block(p Person) Update {
	state := Blocked
	if p.GroupID != 0 {
		state = Kicked
	}
	return b.changeMembership(p, state, "member", "kicked")
}

// Unblock undoes Block, and tells the bot so.
func (b *Bot) Unblock(p Person) Update { return b.changeMembership(p, Reachable, "kicked", "member") }

func (b *Bot) changeMembership(p Person, state ChatState, from, to string) Update {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chat(p.chatID()).state = state
	return b.push("my_chat_member", encode(struct {
		Chat gotgbot.Chat `json:"chat"`
		From gotgbot.User `json:"from"`
		Date int64        `json:"date"`
		Old  wireMember   `json:"old_chat_member"`
		New  wireMember   `json:"new_chat_member"`
	}{b.enter(p), p.user(), time.Now().Unix(), wireMember{from, b.user}, wireMember{to, b.user}}))
}

// UpgradeGroup turns the person's group into the supergroup newID, and tells
// the bot with a message in each.
func (b *Bot) UpgradeGroup(p Person, newID int64) (inOld, inNew Update) {
	b.MigrateChat(p.GroupID, newID)
	b.mu.Lock()
	defer b.mu.Unlock()
	last := b.messageFrom(p, "")
	p.GroupID = newID
	first := b.messageFrom(p, "")
	last.MigrateToChatId, first.MigrateFromChatId = newID, last.Chat.Id
	return b.push("message", encode(last)), b.push("message", encode(first))
}
