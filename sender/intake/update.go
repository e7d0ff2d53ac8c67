package intake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

// updateLifetime is how long Telegram tries to deliver an update.
const updateLifetime = 24 * time.Hour

// update is what Sluice needs of a Telegram update. One that concerns it in no
// way has no chat.
type update struct {
	subscriber.Update
	// unusable is why it cannot be applied, such as a payload that makes no sense.
	unusable error

	profile subscriber.Profile
	speaker gotgbot.User
	// asChat marks a channel's post, or a group's anonymous administrator.
	asChat  bool
	request request
	// thread is where in the chat it was said. threadHidden marks a press under a message that Telegram no longer describes.
	thread       subscriber.Thread
	threadHidden bool
	// words are what was said to the bot in place of a command. stopWord says that they became the request.
	words    string
	stopWord bool
	// edited marks a message that was changed after it was sent.
	edited bool
	// writtenAt is when an edited message was first sent, in Unix seconds. mayOvertake says that its own update may be yet to come.
	writtenAt   int64
	mayOvertake bool
	pressID     string
	// tap is set for the press of an answer button.
	tap *content.AnswerData
	// reach is set if the bot's standing in the chat changed.
	reach subscriber.Reach
	// movedFrom is set if the chat was a group with that id.
	movedFrom int64
}

// parseUpdate refuses only what has no update id, and so cannot even be stored.
func parseUpdate(b bot.Bot, payload json.RawMessage) (update, error) {
	// The decoder goes on past a value of the wrong type, so the rest is read all the same.
	var body wireUpdate
	misread := json.Unmarshal(payload, &body)
	if body.ID == nil || misread != nil && !hasNumericID(payload) {
		return update{}, models.Invalid("update_id", "A Telegram update is a JSON object with a numeric update_id.")
	}
	u := update{Update: subscriber.Update{ID: *body.ID, Payload: payload}}
	crash := models.CatchPanic(func() error {
		u.read(b, body)
		return nil
	})
	if err := cmp.Or(misread, crash); err != nil {
		u.unusable = fmt.Errorf("read the update: %w", err)
	}
	return u, nil
}

func hasNumericID(payload json.RawMessage) bool {
	var head struct {
		ID int64 `json:"update_id"`
	}
	return json.Unmarshal(payload, &head) == nil
}

func (u *update) read(b bot.Bot, body wireUpdate) {
	switch message, edit := cmp.Or(body.Message, body.ChannelPost), cmp.Or(body.EditedMessage, body.EditedChannelPost); {
	case message != nil:
		u.readMessage(b, message)
	case edit != nil:
		// The person spoke when they edited it. An old message may also come back for a reaction, with its old dates.
		u.writtenAt, edit.Date, u.edited = edit.Date, cmp.Or(edit.EditDate, edit.Date), true
		u.readMessage(b, edit)
		u.mayOvertake = b.Inbox && u.profile.Type == subscriber.Private && u.request.command == "" &&
			edit.EditDate > 0 && time.Since(time.Unix(u.writtenAt, 0)) < updateLifetime
	case body.Press != nil:
		u.readPress(body.Press)
	case body.Membership != nil && body.Membership.New != nil:
		change := body.Membership
		u.readChat(change.Chat, change.From, change.Date)
		u.reach = reachOf(u.profile.Type, *change.New)
	}
}

// concernsChat reports whether the update asks for something, or tells of the chat's reach or profile.
func (u *update) concernsChat() bool {
	if u.edited {
		return u.request.leaves() || u.mayOvertake
	}
	return u.request.command != "" || u.tap != nil || u.reach != "" || u.profile.Type == subscriber.Private
}

func (u *update) readChat(chat gotgbot.Chat, speaker gotgbot.User, date int64) {
	u.ChatID, u.speaker = chat.Id, speaker
	if !models.PossibleChatID(chat.Id) {
		u.unusable = fmt.Errorf("%d is not a chat id", chat.Id)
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
		// In a private chat only the person speaks for it.
		if speaker.Id != chat.Id {
			speaker = gotgbot.User{}
		}
		u.profile = subscriber.Profile{
			Type: subscriber.Private, Language: speaker.LanguageCode, FirstName: cmp.Or(speaker.FirstName, chat.FirstName),
			LastName: cmp.Or(speaker.LastName, chat.LastName), Username: cmp.Or(speaker.Username, chat.Username),
		}
	}
}

func (u *update) readMessage(b bot.Bot, message *wireMessage) {
	u.readChat(message.Chat, message.From, message.Date)
	u.thread = message.thread()
	u.asChat = u.profile.Type == subscriber.Channel || message.SenderChat.Id == message.Chat.Id
	switch {
	case message.MigrateToChatID != 0:
		u.movedFrom, u.ChatID = u.ChatID, message.MigrateToChatID
	case message.MigrateFromChatID != 0:
		u.movedFrom = message.MigrateFromChatID
	case message.From.Id == b.TelegramID:
		// The bot's own service messages, such as a pin, come back to it. Nobody wrote, and the sender is not the subscriber.
		u.profile = subscriber.Profile{}
	case message.ForwardOrigin == nil: // A forwarded command is somebody else's words.
		u.readText(b, message)
	}
	if u.movedFrom != 0 && (u.movedFrom > 0 || u.ChatID > 0 || !models.PossibleChatID(u.movedFrom) || !models.PossibleChatID(u.ChatID)) {
		u.unusable = fmt.Errorf("a move from %d to %d is not one between groups", u.movedFrom, u.ChatID)
	}
}

func (u *update) readPress(press *wirePress) {
	u.pressID, u.speaker = press.ID, press.From
	if press.Message != nil {
		u.readChat(press.Message.Chat, press.From, 0)
		u.request, u.thread = parsePress(press.Data), press.Message.thread()
		u.threadHidden = press.Message.Date == 0 && u.thread == subscriber.Thread{}
		u.readTap(press.Data)
	}
}

func reachOf(chat subscriber.ChatType, member wireMember) subscriber.Reach {
	switch {
	case member.Status == "kicked", member.Status == "left", member.Status == "restricted" && !member.IsMember:
		return subscriber.Blocked
	// A restriction with an end may run out unannounced, so it only fails the copies that meet it.
	case member.Status == "restricted" && !member.CanSendMessages && member.UntilDate == 0, chat == subscriber.Channel && !member.CanPostMessages:
		return subscriber.Unreachable
	}
	return subscriber.Reachable
}
