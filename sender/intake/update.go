package intake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/subscriber"
)

// update is what Sluice needs of a Telegram update. One that concerns it in no
// way has no chat.
type update struct {
	subscriber.Update
	// unreadable is why the payload made no sense.
	unreadable error

	profile subscriber.Profile
	speaker gotgbot.User
	// asChat marks a channel's post, or a group's anonymous administrator.
	asChat  bool
	request request
	// words are what was said to the bot in place of a command. stopWord says that they became the request.
	words    string
	stopWord bool
	// edited marks a message that was changed after it was sent.
	edited  bool
	pressID string
	// reach is set if the bot's standing in the chat changed.
	reach subscriber.Reach
	// movedFrom is set if the chat was a group with that id.
	movedFrom int64
}

// parseUpdate refuses only what has no update id, and so cannot even be stored.
func parseUpdate(b bot.Bot, payload json.RawMessage) (update, error) {
	var head struct {
		ID *int64 `json:"update_id"`
	}
	if err := json.Unmarshal(payload, &head); err != nil || head.ID == nil {
		return update{}, models.Invalid("update_id", "A Telegram update is a JSON object with a numeric update_id.")
	}
	u := update{Update: subscriber.Update{BotID: b.ID, ID: *head.ID, Payload: payload}}
	var body gotgbot.Update
	if err := json.Unmarshal(payload, &body); err != nil {
		u.unreadable = fmt.Errorf("read the update: %w", err)
		return u, nil
	}
	switch message, edit := cmp.Or(body.Message, body.ChannelPost), cmp.Or(body.EditedMessage, body.EditedChannelPost); {
	case message != nil:
		u.readMessage(b, message)
	case edit != nil:
		// The person spoke when they edited it. An old message may also come back for a reaction, with its old dates.
		edit.Date, u.edited = cmp.Or(edit.EditDate, edit.Date), true
		u.readMessage(b, edit)
	case body.CallbackQuery != nil:
		u.readPress(body.CallbackQuery)
	case body.MyChatMember != nil && body.MyChatMember.NewChatMember != nil:
		change := body.MyChatMember
		u.readChat(change.Chat, change.From, change.Date)
		u.reach = reachOf(u.profile.Type, change.NewChatMember.MergeChatMember())
	}
	return u, nil
}

func (u *update) readChat(chat gotgbot.Chat, speaker gotgbot.User, date int64) {
	u.ChatID, u.speaker = chat.Id, speaker
	if !models.PossibleChatID(chat.Id) {
		u.unreadable = fmt.Errorf("%d is not a chat id", chat.Id)
	}
	// A date far ahead would outrank every later choice, an opt-out included.
	if date > 0 && date < time.Now().Add(24*time.Hour).Unix() {
		u.Date = date
	}
	u.profile = subscriber.Profile{Type: subscriber.Group, FirstName: chat.Title, Username: chat.Username}
	if chat.Type == gotgbot.ChatTypeChannel {
		u.profile.Type = subscriber.Channel
	}
	if chat.Id > 0 {
		u.profile = subscriber.Profile{
			Type: subscriber.Private, Language: speaker.LanguageCode, FirstName: cmp.Or(speaker.FirstName, chat.FirstName),
			LastName: cmp.Or(speaker.LastName, chat.LastName), Username: cmp.Or(speaker.Username, chat.Username),
		}
	}
}

func (u *update) readMessage(b bot.Bot, message *gotgbot.Message) {
	u.readChat(message.Chat, *cmp.Or(message.From, &gotgbot.User{}), message.Date)
	u.asChat = u.profile.Type == subscriber.Channel || message.SenderChat != nil && message.SenderChat.Id == message.Chat.Id
	switch {
	case message.MigrateToChatId != 0:
		u.movedFrom, u.ChatID = u.ChatID, message.MigrateToChatId
	case message.MigrateFromChatId != 0:
		u.movedFrom = message.MigrateFromChatId
	case message.ForwardOrigin == nil: // A forwarded command is somebody else's words.
		u.readText(b, message)
	}
	if u.movedFrom != 0 && (u.movedFrom > 0 || u.ChatID > 0 || !models.PossibleChatID(u.movedFrom) || !models.PossibleChatID(u.ChatID)) {
		u.unreadable = fmt.Errorf("a move from %d to %d is not one between groups", u.movedFrom, u.ChatID)
	}
}

func (u *update) readPress(press *gotgbot.CallbackQuery) {
	u.pressID, u.speaker = press.Id, press.From
	if press.Message != nil {
		u.readChat(press.Message.GetChat(), press.From, 0)
		u.request = parsePress(press.Data)
	}
}

func reachOf(chat subscriber.ChatType, member gotgbot.MergedChatMember) subscriber.Reach {
	switch {
	case member.Status == "kicked", member.Status == "left", member.Status == "restricted" && !member.IsMember:
		return subscriber.Blocked
	// A restriction with an end may run out unannounced, so it only fails the copies that meet it.
	case member.Status == "restricted" && !member.CanSendMessages && member.UntilDate == 0, chat == subscriber.Channel && !member.CanPostMessages:
		return subscriber.Unreachable
	}
	return subscriber.Reachable
}
