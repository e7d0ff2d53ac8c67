package intake

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"example.com/sluice/models/activity"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/source"
	"example.com/sluice/models/subscriber"
)

// erasedReplyLifetime bounds how long a reply that cannot be sent keeps an erased person's id.
const erasedReplyLifetime = 10 * time.Minute

// exchange applies one update, and works out what the bot says to it.
type exchange struct {
	bot       bot.Bot
	update    update
	replyMode replyMode
	rights    rights

	// key is the stored update's, and no other has it.
	key    int64
	topics []bot.Topic
	taps   *activity.Taps
	// links are those that the updates of its transaction came by.
	links []source.Link
	chat  *subscriber.Editor
	// writer is set if the inbox may keep what the update says.
	writer *writer
	// pressAnswer is shown if the update is a button press. Without one, the button is stale.
	pressAnswer pressAnswer
	// consented says that a tap has agreed to a topic.
	consented bool
	outcome   outcome
}

func newExchange(b bot.Bot, u update, replyMode replyMode) *exchange {
	u.hearStopWord(b)
	return &exchange{bot: b, update: u, replyMode: replyMode, outcome: outcome{err: errNotRecorded}}
}

// apply may be called again, after its transaction was rolled back.
func (x *exchange) apply(chats *subscriber.LockedChats) ([]outbox.SingleMessage, error) {
	u := x.update
	x.writer = nil
	if u.request.command == "" && u.tap == nil {
		return nil, x.observe(chats)
	}
	x.pressAnswer = pressAnswer{}
	carryOut := x.applyRequest
	if u.tap != nil {
		carryOut = x.applyTap
	}
	reply, err := carryOut(chats)
	if err != nil || x.replyMode == silent || reply.Text == "" {
		return nil, err
	}
	reply.DisableLinkPreview = true
	// Whoever is not told that they have left may block or report the bot.
	message := outbox.SingleMessage{BotID: x.bot.ID, ChatID: u.ChatID, Thread: u.thread, Kind: outbox.KindReply, Message: reply, Ahead: u.request.leaves()}
	prefix := "reply:"
	// Any other command gives an erased person a row again.
	if u.request.leaves() && chats.Erased(u.ChatID) {
		prefix, message.ExpiresAt = subscriber.ErasedReplyPrefix, new(time.Now().Add(erasedReplyLifetime))
	}
	message.Key = prefix + strconv.FormatInt(x.key, 10)
	return []outbox.SingleMessage{message}, nil
}

func (x *exchange) applyRequest(chats *subscriber.LockedChats) (reply content.Message, err error) {
	u := x.update
	err = chats.Edit(u.ChatID, x.origin(), func(chat *subscriber.Editor) error {
		x.chat = chat
		chat.Observe(u.profile)
		chat.Wrote()
		reply = x.respond()
		x.noteWriter(chat)
		return nil
	})
	if chats.Erased(u.ChatID) {
		x.writer = nil
	}
	return reply, err
}

// observe records a block, its end, or private chatter. None of them gets a
// reply here, or brings back a person who was erased.
func (x *exchange) observe(chats *subscriber.LockedChats) error {
	u := x.update
	// A group that was upgraded is closed under its old id, and says nothing of the new one.
	if chats.Erased(u.ChatID) || chats.Moved(u.ChatID) {
		return nil
	}
	return chats.Edit(u.ChatID, subscriber.Origin{Source: subscriber.SourceTelegram, Update: &u.Update}, func(chat *subscriber.Editor) error {
		chat.Observe(u.profile)
		if u.reach != "" {
			chat.SetReach(u.reach)
		} else {
			chat.Wrote()
			x.noteWriter(chat)
		}
		return nil
	})
}

// origin is what the chat's history says of a request.
func (x *exchange) origin() subscriber.Origin {
	u := &x.update
	origin := subscriber.Origin{Source: subscriber.SourceCommand, Update: &u.Update}
	if u.pressID != "" || u.request.topicID != 0 {
		origin.Source = subscriber.SourceButton
	}
	var notes []string
	if u.stopWord {
		notes = append(notes, "Wrote a stop word.")
	}
	if x.rights != rightsGranted && x.mayChange() {
		notes = append(notes, "Telegram did not say whether an administrator asked.")
	}
	if x.replyMode == silent {
		notes = append(notes, "Forwarded by the team's program.")
	}
	origin.Note = strings.Join(notes, " ")
	return origin
}

// readerLanguage is the chat's or, in a group that has none, the speaker's.
func (x *exchange) readerLanguage() string {
	return cmp.Or(x.chat.Preferences().Language, x.update.speaker.LanguageCode)
}

func (x *exchange) phrases() phrases { return phrasesFor(x.readerLanguage()) }

// respond carries out the request. Only a press can go without a message.
func (x *exchange) respond() content.Message {
	r := x.update.request
	if x.isRefused() {
		refusal := x.phrases().say("admins_only")
		if x.rights != rightsDenied {
			refusal = x.phrases().say("rights_unknown")
		}
		if x.update.pressID != "" {
			x.pressAnswer = pressAnswer{text: refusal, alert: true}
			return content.Message{}
		}
		return content.Message{Text: refusal}
	}
	switch r.command {
	case commandStart:
		return x.start()
	case commandSubscribe:
		return x.subscribe()
	case commandUnsubscribe:
		return x.unsubscribe()
	case commandStop:
		return x.stop()
	case commandUndo:
		return x.undo()
	case commandStatus:
		return x.status()
	case commandLanguage:
		return x.language()
	case commandTimezone:
		return x.timezone()
	case commandQuiet:
		return x.quiet()
	case commandHelp:
		return x.help()
	default:
		return content.Message{Text: x.phrases().say("unknown_command")}
	}
}

func (x *exchange) help() content.Message {
	p := x.phrases()
	lines := []string{p.say("help"), ""}
	for _, name := range menu {
		lines = append(lines, "/"+string(name)+" — "+p.describe(name))
	}
	return content.Message{Text: strings.Join(lines, "\n")}
}
