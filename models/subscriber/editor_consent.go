package subscriber

import (
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"
)

// Subscribed reports whether the chat has the topic, with the changes so far.
func (e *Editor) Subscribed(topicID int64) bool { return e.topics[topicID] }

func (e *Editor) joinedTopics() []int64 {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.topics)), func(id int64) bool { return !e.topics[id] })
}

// Leave is the person's choice to leave a topic, whether or not they have it.
func (e *Editor) Leave(topicID int64) {
	stood := e.row.Choices.optedOut(topicID)
	e.row.Choices.recordLeaving(topicID, e.at)
	e.leaving = true
	switch active, known := e.topics[topicID]; {
	case !e.row.Choices.optedOut(topicID):
	case !known && e.origin.Update != nil:
		// No subscription ends. The team may know of one from before Sluice.
		e.topics[topicID] = false
		e.entries = append(e.entries, pendingEntry{HistoryOptedOut, topicID})
	case active || !known:
		e.take(topicID)
	case !stood:
		// A script had taken it away. The history must show why none can give it back.
		e.entries = append(e.entries, pendingEntry{HistoryOptedOut, topicID})
	}
}

// LeaveAll is the person's choice to leave every topic, future ones included.
func (e *Editor) LeaveAll() {
	first, stood := !e.row.Choices.has(subjectNoTopics), e.row.Choices.leftAll()
	e.row.Choices.recordLeaving(EveryTopic, e.at)
	e.leaving = true
	joined := e.joinedTopics()
	for _, topicID := range joined {
		e.Leave(topicID)
	}
	if len(joined) == 0 && (first || !stood && e.row.Choices.leftAll()) {
		// With no subscription to end, the history would not show why imports pass the chat over.
		e.entries = append(e.entries, pendingEntry{kind: HistoryOptedOut})
	}
}

// leaveTopicOrAll is Leave or, given EveryTopic, LeaveAll.
func (e *Editor) leaveTopicOrAll(topicID int64) {
	if topicID == EveryTopic {
		e.LeaveAll()
	} else {
		e.Leave(topicID)
	}
}

// TopicsEndedBy returns the topics that an update left, and that the person has not named since.
func (e *Editor) TopicsEndedBy(updateID int64) []int64 {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.topics)), func(topicID int64) bool {
		choice := e.row.Choices[subjectTopic(topicID)]
		return !choice.Left || choice.UpdateID != updateID
	})
}

// UndoLeaveAll gives back the topics that an update ended, and opens the others to imports and scripts again.
func (e *Editor) UndoLeaveAll(updateID int64) {
	ended := e.TopicsEndedBy(updateID)
	for _, topicID := range ended {
		e.Join(topicID)
	}
	if slices.ContainsFunc(ended, e.Subscribed) {
		e.row.Choices.takeBackLeavingAll(updateID)
	}
}

// give subscribes the chat, unless the person has opted out.
func (e *Editor) give(topicID int64) {
	if e.topics[topicID] || e.row.Choices.optedOut(topicID) {
		return
	}
	e.topics[topicID] = true
	e.entries = append(e.entries, pendingEntry{HistorySubscribed, topicID})
}

// take ends a subscription. By itself that is no opt-out.
func (e *Editor) take(topicID int64) {
	e.topics[topicID] = false
	e.entries = append(e.entries, pendingEntry{HistoryUnsubscribed, topicID})
}

// RecordOptOut records a person's choice, made at a past time, to leave a
// topic or, given zero, every topic. It can be repeated, in any order.
func (s *Store) RecordOptOut(tx *gorm.DB, botID, chatID, topicID int64, at time.Time) error {
	return s.Edit(tx, botID, chatID, Origin{Source: SourceSupport, Note: replayNote, At: at}, func(e *Editor) error {
		e.leaveTopicOrAll(topicID)
		return nil
	})
}

// RecordConsent is RecordOptOut for a person's choice to join a topic in a thread.
func (s *Store) RecordConsent(tx *gorm.DB, botID, chatID, topicID int64, thread Thread, at time.Time) error {
	return s.Edit(tx, botID, chatID, Origin{Source: SourceSupport, Note: replayNote, At: at}, func(e *Editor) error {
		e.JoinIn(topicID, thread)
		return nil
	})
}
