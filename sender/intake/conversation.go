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

// conversation applies one update, and works out what the bot says to it.
type conversation struct {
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

func newConversation(b bot.Bot, u update, replyMode replyMode) *conversation {
	u.hearStopWord(b)
	return &conversation{bot: b, update: u, replyMode: replyMode, outcome: outcome{err: errNotRecorded}}
}

// apply may be called again, after its transaction was rolled back.
func (c *conversation) apply(chats *subscriber.LockedChats) ([]outbox.SingleMessage, error) {
	u := c.update
	c.writer = nil
	if u.request.command == "" && u.tap == nil {
		return nil, c.observe(chats)
	}
	c.pressAnswer = pressAnswer{}
	carryOut := c.applyRequest
	if u.tap != nil {
		carryOut = c.applyTap
	}
	reply, err := carryOut(chats)
	if err != nil || c.replyMode == silent || reply.Text == "" {
		return nil, err
	}
	reply.DisableLinkPreview = true
	// Whoever is not told that they have left may block or report the bot.
	message := outbox.SingleMessage{BotID: c.bot.ID, ChatID: u.ChatID, Thread: u.thread, Kind: outbox.KindReply, Message: reply, Ahead: u.request.leaves()}
	prefix := "reply:"
	// Any other command gives an erased person a row again.
	if u.request.leaves() && chats.Erased(u.ChatID) {
		prefix, message.ExpiresAt = subscriber.ErasedReplyPrefix, new(time.Now().Add(erasedReplyLifetime))
	}
	message.Key = prefix + strconv.FormatInt(c.key, 10)
	return []outbox.SingleMessage{message}, nil
}

func (c *conversation) applyRequest(chats *subscriber.LockedChats) (reply content.Message, err error) {
	u := c.update
	err = chats.Edit(u.ChatID, c.origin(), func(chat *subscriber.Editor) error {
		c.chat = chat
		chat.Observe(u.profile)
		chat.Wrote()
		reply = c.respond()
		c.noteWriter(chat)
		return nil
	})
	if chats.Erased(u.ChatID) {
		c.writer = nil
	}
	return reply, err
}

// observe records a block, its end, or private chatter. None of them gets a
// reply here, or brings back a person who was erased.
func (c *conversation) observe(chats *subscriber.LockedChats) error {
	u := c.update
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
			c.noteWriter(chat)
		}
		return nil
	})
}

// origin is what the chat's history says of a request.
func (c *conversation) origin() subscriber.Origin {
	u := &c.update
	origin := subscriber.Origin{Source: subscriber.SourceCommand, Update: &u.Update}
	if u.pressID != "" || u.request.topicID != 0 {
		origin.Source = subscriber.SourceButton
	}
	var notes []string
	if u.stopWord {
		notes = append(notes, "Wrote a stop word.")
	}
	if c.rights != rightsGranted && c.mayChange() {
		notes = append(notes, "Telegram did not say whether an administrator asked.")
	}
	if c.replyMode == silent {
		notes = append(notes, "Forwarded by the team's program.")
	}
	origin.Note = strings.Join(notes, " ")
	return origin
}

// readerLanguage is the chat's or, in a group that has none, the speaker's.
func (c *conversation) readerLanguage() string {
	return cmp.Or(c.chat.Preferences().Language, c.update.speaker.LanguageCode)
}

func (c *conversation) phrases() phrases { return phrasesFor(c.readerLanguage()) }

// respond carries out the request. Only a press can go without a message.
func (c *conversation) respond() content.Message {
	r := c.update.request
	if r.changes() && !c.mayChange() {
		refusal := c.phrases().say("admins_only")
		if c.rights != rightsDenied {
			refusal = c.phrases().say("rights_unknown")
		}
		if c.update.pressID != "" {
			c.pressAnswer = pressAnswer{text: refusal, alert: true}
			return content.Message{}
		}
		return content.Message{Text: refusal}
	}
	switch r.command {
	case commandStart:
		return c.start()
	case commandSubscribe:
		return c.subscribe()
	case commandUnsubscribe:
		return c.unsubscribe()
	case commandStop:
		return c.stop()
	case commandUndo:
		return c.undo()
	case commandStatus:
		return c.status()
	case commandLanguage:
		return c.language()
	case commandTimezone:
		return c.timezone()
	case commandQuiet:
		return c.quiet()
	case commandHelp:
		return c.help()
	default:
		return content.Message{Text: c.phrases().say("unknown_command")}
	}
}

func (c *conversation) help() content.Message {
	p := c.phrases()
	lines := []string{p.say("help"), ""}
	for _, name := range menu {
		lines = append(lines, "/"+string(name)+" — "+p.describe(name))
	}
	return content.Message{Text: strings.Join(lines, "\n")}
}
