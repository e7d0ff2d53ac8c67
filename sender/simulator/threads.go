package simulator

import "github.com/PaulSonOfLars/gotgbot/v2"

// General is the thread that a forum has from the start. Its messages name no thread, and a call must not.
const General int64 = 1

// ThreadState is how a thread meets the bot's messages.
type ThreadState int

// A thread is open from the moment that someone writes in it.
const (
	ThreadOpen ThreadState = iota
	ThreadClosed
	ThreadDeleted
)

// SetThread opens, closes or deletes a thread of a forum or a private chat, without telling the bot.
func (b *Bot) SetThread(chatID, threadID int64, state ThreadState) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chat(chatID).setThread(threadID, state)
}

// SetChannelInbox makes a chat the direct messages of a channel, where each person has a thread of their own.
func (b *Bot) SetChannelInbox(chatID int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chat(chatID).channelInbox = true
}

func (c *chat) setThread(id int64, state ThreadState) {
	if c.threads == nil {
		c.threads = map[int64]ThreadState{}
	}
	c.threads[id] = state
}

// enterThread returns the thread that a person acts in, or 0.
func (c *chat) enterThread(p Person) int64 {
	id := p.ThreadID
	if c.channelInbox {
		id = p.ID
	}
	if _, known := c.threads[id]; !known && id != 0 {
		c.setThread(id, ThreadOpen)
	}
	if id == General && !c.channelInbox {
		return 0
	}
	return id
}

// threadOf returns the thread that a call sends to, or 0. It accepts a nil chat, which has none.
func (c *chat) threadOf(r *request) (int64, *apiError) {
	if c == nil {
		c = &chat{}
	}
	if c.channelInbox {
		id := r.number("direct_messages_topic_id")
		if _, known := c.threads[id]; !known {
			return 0, badRequest("channel direct messages topic must be specified")
		}
		return id, nil
	}
	id := r.number("message_thread_id")
	state, known := c.threads[max(id, General)]
	switch {
	case id == General, id != 0 && !known, state == ThreadDeleted:
		return 0, badRequest("message thread not found")
	case state == ThreadClosed:
		return 0, badRequest("TOPIC_CLOSED")
	}
	return id, nil
}

// wireThread is the fields by which a message names its thread.
type wireThread struct {
	ThreadID    int64                        `json:"message_thread_id,omitempty"`
	IsTopic     bool                         `json:"is_topic_message,omitempty"`
	DirectTopic *gotgbot.DirectMessagesTopic `json:"direct_messages_topic,omitempty"`
}

func (b *Bot) describeThread(chatID, threadID int64) wireThread {
	switch {
	case threadID == 0:
		return wireThread{}
	case b.chats[chatID].channelInbox:
		return wireThread{DirectTopic: &gotgbot.DirectMessagesTopic{TopicId: threadID, User: new(Person{ID: threadID}.user())}}
	}
	return wireThread{ThreadID: threadID, IsTopic: true}
}

func (t wireThread) addTo(message *gotgbot.Message) {
	message.MessageThreadId, message.IsTopicMessage, message.DirectMessagesTopic = t.ThreadID, t.IsTopic, t.DirectTopic
}
