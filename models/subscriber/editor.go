package subscriber

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Origin is where a change of a subscriber comes from.
type Origin struct {
	Source Source
	// Note goes into the history with each subscription that changes.
	Note string
	// By is who of the team changes details, for the history.
	By string
	// Update is the update that asks for the change, and dates it. Otherwise At
	// does. A change with neither is made now, and follows whatever came before.
	Update *Update
	At     time.Time
}

// Editor changes one subscriber, whose row is locked. A choice that is
// older than the one it would replace is dropped.
type Editor struct {
	origin Origin
	now    time.Time
	at     stamp
	row    row
	// mark stands if the chat was erased, and had not subscribed again.
	mark erasureMark
	// leaving is set once the person has opted out of something.
	leaving bool
	// start is the parameter of a /start, if the edit is one.
	start string
	// topics has an entry for each topic that the chat has joined or left.
	topics map[int64]bool
	// threads are where their copies go.
	threads map[int64]Thread
	// agreed are the consent dates of those that begin.
	agreed map[int64]*time.Time
	// entries are added to the history if the edit is kept.
	entries []pendingEntry
	// named are the tags, attributes and consent dates that were set, even to what they were. They become Mentions.
	named []field
}

type pendingEntry struct {
	kind    HistoryKind
	topicID int64
}

// Edit locks one chat, edits it as LockedChats.Edit does, and saves it.
func (s *Store) Edit(tx *gorm.DB, botID, chatID int64, origin Origin, change func(*Editor) error) error {
	if err := BlockErasures(tx, botID); err != nil {
		return err
	}
	chats, err := s.LockChats(tx, botID, []int64{chatID})
	if err != nil {
		return err
	}
	if err := chats.Edit(chatID, origin, change); err != nil {
		return err
	}
	return chats.Save()
}

// Edit lets change alter one of the locked chats. What was said before a chat's
// erasure is dropped, and change is then not called.
func (c *LockedChats) Edit(chatID int64, origin Origin, change func(*Editor) error) error {
	chat := c.byID[chatID]
	// An id that comes from Telegram or from the journal is trusted.
	if chat.placeholder && origin.Update == nil && origin.At.IsZero() {
		if err := models.CheckChatID("chat_id", chat.row.ChatID); err != nil {
			return err
		}
	}
	e := chat.editor(origin)
	if chat.mark.stands() {
		return chat.editErased(e, change)
	}
	if err := change(e); err != nil {
		return err
	}
	chat.keep(e)
	return nil
}

// editor works on a copy, so an edit that is not kept leaves no trace.
func (chat *lockedChat) editor(origin Origin) *Editor {
	e := &Editor{
		origin: origin, now: chat.now, row: chat.row.clone(), mark: chat.mark, topics: map[int64]bool{}, threads: map[int64]Thread{},
	}
	for topicID, m := range chat.subscriptions {
		e.topics[topicID], e.threads[topicID] = m.Active, m.Thread
	}
	switch {
	case origin.Update != nil:
		e.at = stampOf(*origin.Update, e.now)
	case !origin.At.IsZero():
		e.at = stampAt(origin.At)
	default:
		e.at = e.row.Choices.latest(e.now)
	}
	return e
}

// editErased stores nothing that the team says of an erased person, until they
// subscribe again. They may talk to the bot, but need no row to stay out.
func (chat *lockedChat) editErased(e *Editor, change func(*Editor) error) error {
	if !e.mark.erasure().olderThan(e.at) || !e.mark.latest().olderThan(e.at) {
		if known := e.mark.knowing(e.at); known != e.mark {
			chat.mark, chat.markChanged = known, true
		}
		return nil
	}
	e.row.Choices.recordLeaving(EveryTopic, e.mark.latest())
	e.row.Choices[subjectErasure] = e.mark.erasure()
	if err := change(e); err != nil {
		return err
	}
	switch {
	case !e.staysErased():
		chat.mark, chat.markChanged = erasureMark{}, true
	case e.leaving && chat.placeholder:
		// A consent must now be later than this opt-out too.
		e.at.Left = true
		chat.mark.OptOut, chat.markChanged = e.at, true
		return nil
	case !e.leaving && e.origin.Update == nil:
		return nil
	case e.start == "": // What a link sets is new data, like its parameter.
		e.row.Tags, e.row.Attributes = chat.row.Tags, chat.row.Attributes
	}
	chat.keep(e)
	return nil
}

func (e *Editor) staysErased() bool { return e.mark.stands() && len(e.joinedTopics()) == 0 }

// keep makes an edit part of the chat.
func (chat *lockedChat) keep(e *Editor) {
	was := chat.row
	// A new chat's first details are no change to record.
	if note := e.row.changeNote(chat.keepStart(e)); note != "" && !chat.placeholder {
		if e.origin.By != "" {
			note = fmt.Sprintf(actorReasonNote, e.origin.By, note)
		}
		chat.history = append(chat.history, newEntry{
			SubscriberID: was.ID, At: e.now, Kind: HistoryChanged, Source: e.origin.Source, Note: note,
			Before: was.pastDetails(),
		})
	}
	for _, entry := range e.entries {
		chat.history = append(chat.history, newEntry{
			SubscriberID: was.ID, At: e.now, TopicID: entry.topicID, Kind: entry.kind, Source: e.origin.Source, Note: e.origin.Note,
			ConsentedAt: e.agreed[entry.topicID],
		})
		if topicID := entry.topicID; topicID != EveryTopic {
			chat.subscriptions[topicID] = subscription{
				SubscriberID: was.ID, TopicID: topicID, Active: entry.kind == HistorySubscribed, Since: e.now, Thread: e.threads[topicID], changed: true,
				ConsentedAt: e.agreed[topicID],
			}
		}
	}
	// A subscription that only moves to another thread has had no break, and keeps its date.
	for topicID, m := range chat.subscriptions {
		if m.Thread != e.threads[topicID] {
			m.Thread, m.changed = e.threads[topicID], true
			chat.subscriptions[topicID] = m
			chat.history = append(chat.history, newEntry{SubscriberID: was.ID, At: e.now, Kind: HistoryChanged, Source: e.origin.Source, Note: threadNote})
		}
	}
	chat.named = append(chat.named, e.named...)
	chat.row, chat.placeholder, chat.edited = e.row, false, true
	// The history is also read by time, so two edits of a chat must not share one.
	chat.now = e.now.Add(time.Microsecond)
}
