package intake

import (
	"cmp"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// conversation applies one update, and works out what the bot says to it.
type conversation struct {
	subscribers *subscriber.Store
	botID       int64
	update      update
	replyMode   replyMode
	rights      rights

	bot    bot.Bot
	topics []bot.Topic
	chat   *subscriber.Editor
	// pressAnswer is shown if the update is a button press.
	pressAnswer pressAnswer
}

func (c *conversation) apply(tx *gorm.DB, key int64) error {
	u := c.update
	if u.pressID != "" {
		c.pressAnswer.text = phrasesFor(u.speaker.LanguageCode).say("button_stale")
	}
	switch {
	case u.unreadable != nil:
		return u.unreadable
	case u.edited && !u.request.leaves():
		return nil
	case u.movedFrom != 0:
		return subscriber.MoveChat(tx, c.botID, u.movedFrom, u.ChatID)
	case u.request.command != "":
		return c.serve(tx, key)
	case u.reach != "" || u.profile.Type == subscriber.Private:
		return c.observe(tx)
	}
	return nil
}

// observe records a block, its end, or private chatter. None of them gets an
// answer, or brings back a person who was erased.
func (c *conversation) observe(tx *gorm.DB) error {
	u := c.update
	if erased, err := c.subscribers.WasErased(tx, c.botID, u.ChatID); err != nil || erased {
		return err
	}
	// A group that was upgraded is closed under its old id, and says nothing of the new one.
	if current, err := subscriber.CurrentChatID(tx, c.botID, u.ChatID); err != nil || current != u.ChatID {
		return err
	}
	return c.subscribers.Edit(tx, c.botID, u.ChatID, subscriber.Origin{Source: subscriber.SourceTelegram, Update: &u.Update}, func(chat *subscriber.Editor) error {
		chat.Observe(u.profile)
		if u.reach != "" {
			chat.SetReach(u.reach)
		} else {
			chat.Wrote()
		}
		return nil
	})
}

func (c *conversation) serve(tx *gorm.DB, key int64) (err error) {
	u := c.update
	if c.bot, err = bot.Find(tx, c.botID); err != nil {
		return err
	}
	if c.topics, err = bot.Topics(tx, c.botID); err != nil {
		return err
	}
	origin := subscriber.Origin{Source: subscriber.SourceCommand, Update: &u.Update}
	if u.pressID != "" || u.request.topicID != 0 {
		origin.Source = subscriber.SourceButton
	}
	if u.stopWord {
		origin.Note = "Wrote a stop word. "
	}
	if c.replyMode == silent {
		origin.Note += "Forwarded by the team's program."
	}
	origin.Note = strings.TrimSpace(origin.Note)
	var reply content.Message
	err = c.subscribers.Edit(tx, c.botID, u.ChatID, origin, func(chat *subscriber.Editor) error {
		c.chat = chat
		chat.Observe(u.profile)
		chat.Wrote()
		reply = c.respond()
		return nil
	})
	if err != nil || c.replyMode == silent || reply.Text == "" {
		return err
	}
	return c.send(tx, key, reply)
}

func (c *conversation) send(tx *gorm.DB, key int64, reply content.Message) error {
	prefix, chatID := "reply:", c.update.ChatID
	// Any other command gives an erased person a row again.
	if c.update.request.leaves() {
		switch erased, err := c.subscribers.WasErased(tx, c.botID, chatID); {
		case err != nil:
			return err
		case erased:
			prefix = subscriber.ErasedReplyPrefix
		}
	}
	reply.DisableLinkPreview = true
	return outbox.Enqueue(tx, outbox.SingleMessage{BotID: c.botID, ChatID: chatID, Kind: outbox.KindReply, Key: prefix + strconv.FormatInt(key, 10), Message: reply})
}

// phrases are in the chat's language or, in a group that has none, the speaker's.
func (c *conversation) phrases() phrases {
	return phrasesFor(cmp.Or(c.chat.Preferences().Language, c.update.speaker.LanguageCode))
}

// respond carries out the request. Only a press can go without a message.
func (c *conversation) respond() content.Message {
	r := c.update.request
	if r.changes() && c.rights != rightsGranted {
		refusal := c.phrases().say("admins_only")
		if c.rights == rightsUnknown {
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
