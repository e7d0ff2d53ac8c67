package intake

import (
	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/subscriber"
)

// These types hold only what Sluice reads of an update. The library's own refuse a whole
// message over any part that is newer than they are, and that message may say stop.

type wireUpdate struct {
	ID                *int64          `json:"update_id"`
	Message           *wireMessage    `json:"message"`
	ChannelPost       *wireMessage    `json:"channel_post"`
	EditedMessage     *wireMessage    `json:"edited_message"`
	EditedChannelPost *wireMessage    `json:"edited_channel_post"`
	Press             *wirePress      `json:"callback_query"`
	Membership        *wireMembership `json:"my_chat_member"`
}

type wireMessage struct {
	Date            int64        `json:"date"`
	EditDate        int64        `json:"edit_date"`
	Chat            gotgbot.Chat `json:"chat"`
	SenderChat      gotgbot.Chat `json:"sender_chat"`
	From            gotgbot.User `json:"from"`
	Text            string       `json:"text"`
	Caption         string       `json:"caption"`
	Entities        []wireEntity `json:"entities"`
	CaptionEntities []wireEntity `json:"caption_entities"`
	ForwardOrigin   *struct{}    `json:"forward_origin"`
	ReplyTo         struct {
		From              gotgbot.User `json:"from"`
		ForumTopicCreated *struct{}    `json:"forum_topic_created"`
	} `json:"reply_to_message"`
	MigrateToChatID   int64 `json:"migrate_to_chat_id"`
	MigrateFromChatID int64 `json:"migrate_from_chat_id"`
	ThreadID          int64 `json:"message_thread_id"`
	IsTopicMessage    bool  `json:"is_topic_message"`
	DirectTopic       struct {
		ID int64 `json:"topic_id"`
	} `json:"direct_messages_topic"`
}

// generalThread is the id of a forum's General, which a call must not name.
const generalThread = 1

// thread returns where an answer belongs. Replies in a plain supergroup have a thread id too, which takes no message.
func (m *wireMessage) thread() subscriber.Thread {
	switch {
	case m.DirectTopic.ID != 0:
		return subscriber.Thread{ID: m.DirectTopic.ID, Direct: true}
	case m.IsTopicMessage && m.ThreadID > generalThread:
		return subscriber.Thread{ID: m.ThreadID}
	}
	return subscriber.Thread{}
}

type wireEntity struct {
	Type   string `json:"type"`
	Offset int64  `json:"offset"`
	Length int64  `json:"length"`
}

type wirePress struct {
	ID      string       `json:"id"`
	From    gotgbot.User `json:"from"`
	Message *wireMessage `json:"message"`
	Data    string       `json:"data"`
}

// wireMembership is a change of the bot's own standing in a chat.
type wireMembership struct {
	Date int64        `json:"date"`
	Chat gotgbot.Chat `json:"chat"`
	From gotgbot.User `json:"from"`
	New  *wireMember  `json:"new_chat_member"`
}

type wireMember struct {
	Status          string `json:"status"`
	IsMember        bool   `json:"is_member"`
	CanSendMessages bool   `json:"can_send_messages"`
	CanPostMessages bool   `json:"can_post_messages"`
	UntilDate       int64  `json:"until_date"`
}
