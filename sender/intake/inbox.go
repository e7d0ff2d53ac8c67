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
func (x *exchange) noteWriter(chat *subscriber.Editor) {
	if u := x.update; !chat.PredatesErasure() && (!u.edited || !chat.ErasedSince(time.Unix(u.writtenAt, 0))) {
		x.writer = &writer{language: chat.Preferences().Language, stopped: chat.LeftAll()}
	}
}

// forInbox returns the update's message, if the inbox keeps it.
func (x *exchange) forInbox() (m inbox.Incoming, kept bool) {
	u := x.update
	if !x.bot.Inbox || u.profile.Type != subscriber.Private || x.writer == nil && !u.edited {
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
	return m, inSentence || asks && withWords && x.replyMode == answering
}

// keepMessages gives the inbox what people wrote in updates that have just been applied.
func keepMessages(tx *gorm.DB, run []*exchange) error {
	var messages, edits []inbox.Incoming
	unanswered := map[int64]*exchange{}
	for _, x := range run {
		if x.update.request.leaves() {
			delete(unanswered, x.update.ChatID)
		}
		switch m, kept := x.forInbox(); {
		case !kept:
		case x.update.edited:
			edits = append(edits, m)
			if x.update.mayOvertake && !x.update.stopWord && x.writer != nil && m.TelegramID > 0 {
				messages = append(messages, m)
			}
		default:
			messages = append(messages, m)
			if x.bot.Acknowledge && x.replyMode == answering && x.update.request.command == "" && !x.writer.stopped {
				unanswered[m.ChatID] = x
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

func (x *exchange) acknowledgement() outbox.SingleMessage {
	own := x.bot.AcknowledgementTranslations.For(x.writer.language, x.bot.Acknowledgement)
	return outbox.SingleMessage{
		BotID: x.bot.ID, ChatID: x.update.ChatID, Thread: x.update.thread, Kind: outbox.KindReply, Key: "reply:" + strconv.FormatInt(x.key, 10),
		Message:   content.Message{Text: cmp.Or(content.Escape(own), phrasesFor(x.writer.language).say("acknowledgement")), DisableLinkPreview: true},
		ExpiresAt: new(time.Now().Add(acknowledgementLifetime)),
	}
}

// keepMessageAlone is keepMessages under a savepoint of its own, so that its failure undoes neither an opt-out nor the reply to it.
func (r *Receiver) keepMessageAlone(tx *gorm.DB, x *exchange) error {
	failure := attempt(tx, func(tx *gorm.DB) error { return keepMessages(tx, []*exchange{x}) })
	if failure == nil || r.mayPass(x, failure) {
		return failure
	}
	x.outcome.failure = failure
	reason, _, _ := strings.Cut(failure.Error(), "\n")
	return subscriber.KeepFailure(tx, x.key, x.update.Update, "The message is not in the inbox: "+reason)
}
