package intake

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/content"
	"example.com/sluice/models/inbox"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// acknowledgementLifetime keeps one that was held up from arriving just before the next day's.
const acknowledgementLifetime = time.Hour

// writer is the chat of an update that may be stored, as it was then.
type writer struct {
	language string
	stopped  bool
}

// noteWriter is called while the update is applied, and so never for an erased person's chatter.
func (c *conversation) noteWriter(chat *subscriber.Editor) {
	if u := c.update; !chat.PredatesErasure() && (!u.edited || !chat.ErasedSince(time.Unix(u.writtenAt, 0))) {
		c.writer = &writer{language: chat.Preferences().Language, stopped: chat.LeftAll()}
	}
}

// forInbox returns the update's message, if the inbox keeps it.
func (c *conversation) forInbox() (m inbox.Incoming, kept bool) {
	u := c.update
	if !c.bot.Inbox || u.profile.Type != subscriber.Private || c.writer == nil && !u.edited {
		return m, false
	}
	w, found := readWritten(u.Payload)
	if !found {
		return m, false
	}
	m = w.incoming(u)
	switch {
	case u.edited:
		// A live location is edited at every step.
		return m, m.Kind != inbox.KindLocation
	case u.stopWord:
		// Support must see that "cancel", in reply to their question, has unsubscribed the person.
		m.Aside = m.Kind == inbox.KindText
		return m, true
	case u.request.command == "":
		return m, true
	}
	commands := findCommands(cmp.Or(w.Text, w.Caption), slices.Concat(w.Entities, w.CaptionEntities))
	if len(commands) == 0 {
		return m, false
	}
	// A sentence can hold a question beside its /stop, and so can the words after /help or a command that nobody
	// knows. In a forwarded update that command is the other program's.
	inSentence := strings.ContainsFunc(commands[0].before, isWordCharacter)
	withWords := strings.ContainsFunc(commands[0].after, isWordCharacter) || m.File != nil
	asks := u.request.command == commandHelp || !u.request.isKnown()
	return m, inSentence || asks && withWords && c.replyMode == answering
}

// keepMessages gives the inbox what people wrote in updates that have just been applied.
func keepMessages(tx *gorm.DB, run []*conversation) error {
	var messages, edits []inbox.Incoming
	unanswered := map[int64]*conversation{}
	for _, c := range run {
		if c.update.request.leaves() {
			delete(unanswered, c.update.ChatID)
		}
		switch m, kept := c.forInbox(); {
		case !kept:
		case c.update.edited:
			edits = append(edits, m)
			if c.update.mayOvertake && !c.update.stopWord && c.writer != nil && m.TelegramID > 0 {
				messages = append(messages, m)
			}
		default:
			messages = append(messages, m)
			if c.bot.Acknowledge && c.replyMode == answering && c.update.request.command == "" && !c.writer.stopped {
				unanswered[m.ChatID] = c
			}
		}
	}
	if len(messages)+len(edits) == 0 {
		return nil
	}
	botID := run[0].bot.ID
	if err := inbox.Receive(tx, botID, messages); err != nil {
		return err
	}
	if err := inbox.Edit(tx, botID, edits); err != nil {
		return err
	}
	due, err := inbox.Acknowledge(tx, botID, slices.Collect(maps.Keys(unanswered)))
	if err != nil {
		return err
	}
	acknowledgements := make([]outbox.SingleMessage, len(due))
	for i, chatID := range due {
		acknowledgements[i] = unanswered[chatID].acknowledgement()
	}
	return outbox.Enqueue(tx, acknowledgements...)
}

func (c *conversation) acknowledgement() outbox.SingleMessage {
	own := c.bot.AcknowledgementTranslations.For(c.writer.language, c.bot.Acknowledgement)
	return outbox.SingleMessage{
		BotID: c.bot.ID, ChatID: c.update.ChatID, Thread: c.update.thread, Kind: outbox.KindReply, Key: "reply:" + strconv.FormatInt(c.key, 10),
		Message:   content.Message{Text: cmp.Or(content.Escape(own), phrasesFor(c.writer.language).say("acknowledgement")), DisableLinkPreview: true},
		ExpiresAt: new(time.Now().Add(acknowledgementLifetime)),
	}
}

// keepMessageAlone is keepMessages under a savepoint of its own, so that its failure undoes neither an opt-out nor the reply to it.
func (r *Receiver) keepMessageAlone(tx *gorm.DB, c *conversation) error {
	failure := attempt(tx, func(tx *gorm.DB) error { return keepMessages(tx, []*conversation{c}) })
	if failure == nil || r.mayPass(c, failure) {
		return failure
	}
	c.outcome.failure = failure
	reason, _, _ := strings.Cut(failure.Error(), "\n")
	return subscriber.KeepFailure(tx, c.key, c.update.Update, "The message is not in the inbox: "+reason)
}
