package subscriber

// Thread is a part of a chat that has its own messages: what Telegram calls a topic of a forum,
// of a private chat, or of a channel's direct messages. The zero value is the chat itself, or a forum's General.
type Thread struct {
	ID int64 `json:"id,omitempty"`
	// Direct marks one of a channel's direct messages, which a call names in another way.
	Direct bool `json:"direct,omitempty"`
}

// Thread returns where the copies of a topic go, with the changes so far.
func (e *Editor) Thread(topicID int64) Thread { return e.threads[topicID] }

// Join is the person's choice to join a topic, in the thread that it had before.
// Joining twice is one subscription, with the first consent.
func (e *Editor) Join(topicID int64) { e.JoinIn(topicID, e.threads[topicID]) }

// JoinIn is Join that also has the topic's copies go to a thread, unless a newer choice stands.
func (e *Editor) JoinIn(topicID int64, thread Thread) {
	at := e.at
	at.Thread = thread
	e.row.Choices.recordJoining(topicID, at)
	if e.row.Choices[subjectTopic(topicID)] == at {
		e.threads[topicID] = thread
	}
	e.give(topicID)
}

// joinAgain repeats a past choice to join. One that the team passed on names no thread, and so changes none.
func (e *Editor) joinAgain(topicID int64, choice stamp) {
	if choice.UpdateID == 0 && choice.Thread == (Thread{}) {
		e.Join(topicID)
	} else {
		e.JoinIn(topicID, choice.Thread)
	}
}
