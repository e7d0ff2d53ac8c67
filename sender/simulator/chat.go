package simulator

import (
	"cmp"
	"slices"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// ChatState is how a chat meets the bot's messages.
type ChatState int

// Every chat is Reachable until told otherwise.
const (
	Reachable ChatState = iota
	Blocked
	Deactivated
	NeverStarted
	NotFound
	Kicked
	NoRights
	// TextOnly is a group that takes no media.
	TextOnly
)

const (
	blockedText     = "bot was blocked by the user"
	deactivatedText = "user is deactivated"
	// Supergroups have the ids below this one, basic groups the other negative ones.
	supergroupsBelow = -1_000_000_000_000
)

// chat exists only for the chats that have something special about them.
type chat struct {
	state      ChatState
	migratedTo int64
	admins     []int64
	// membersHidden keeps getChatMember from answering.
	membersHidden bool
	threads       map[int64]ThreadState
	channelInbox  bool
	// person is who last wrote there.
	person Person
}

func (b *Bot) chat(id int64) *chat {
	if b.chats[id] == nil {
		b.chats[id] = &chat{}
	}
	return b.chats[id]
}

// SetChat changes a chat's state without telling the bot. Block tells it.
func (b *Bot) SetChat(chatID int64, state ChatState) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chat(chatID).state = state
}

// MigrateChat gives a group a new id without telling the bot. UpgradeGroup tells it.
func (b *Bot) MigrateChat(chatID, newID int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	old := b.chat(chatID)
	old.migratedTo = newID
	b.chat(newID).admins = old.admins
}

// SetAdmins names a group's administrators. Everyone else is a member.
func (b *Bot) SetAdmins(chatID int64, userIDs ...int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chat(chatID).admins = slices.Clone(userIDs)
}

// HideMembers makes getChatMember fail in a group, as it may where the bot is no administrator.
func (b *Bot) HideMembers(chatID int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chat(chatID).membersHidden = true
}

func chatType(id int64) string {
	switch {
	case id > 0:
		return gotgbot.ChatTypePrivate
	case id < supergroupsBelow:
		return gotgbot.ChatTypeSupergroup
	}
	return gotgbot.ChatTypeGroup
}

// refuseReading and refuseWriting accept a nil chat, which is an ordinary one.
func (c *chat) refuseReading(id int64) *apiError {
	switch {
	case id == 0 || c != nil && c.state == NotFound:
		return badRequest("chat not found")
	case c == nil:
		return nil
	case c.migratedTo != 0:
		refusal := badRequest("group chat was upgraded to a supergroup chat")
		refusal.Parameters.MigrateToChatID = c.migratedTo
		return refusal
	case c.state == Kicked:
		return forbidden("bot was kicked from the " + chatType(min(id, -1)) + " chat")
	}
	return nil
}

func (c *chat) refuseWriting(id int64, media MediaType) *apiError {
	refusal := c.refuseReading(id)
	switch {
	case refusal != nil || c == nil:
		return refusal
	case c.state == Blocked:
		return forbidden(blockedText)
	case c.state == Deactivated:
		return forbidden(deactivatedText)
	case c.state == NeverStarted:
		return forbidden("bot can't initiate conversation with a user")
	case c.state == NoRights, c.state == TextOnly && media != "":
		return badRequest("not enough rights to send " + cmp.Or(string(media), "text message") + "s to the chat")
	}
	return nil
}

func (b *Bot) describeChat(id int64) gotgbot.Chat {
	var c chat
	if known := b.chats[id]; known != nil {
		c = *known
	}
	if id < 0 {
		return gotgbot.Chat{
			Id: id, Type: chatType(id), Title: cmp.Or(c.person.GroupTitle, "Simulated group"),
			IsForum: len(c.threads) > 0 && !c.channelInbox, IsDirectMessages: c.channelInbox,
		}
	}
	user := c.person.user()
	return gotgbot.Chat{Id: id, Type: chatType(id), FirstName: user.FirstName, LastName: user.LastName, Username: user.Username}
}

func (b *Bot) getChat(r *request) answer {
	id := r.number("chat_id")
	if refusal := b.chats[id].refuseReading(id); refusal != nil {
		return refusal.answer()
	}
	return success(b.describeChat(id))
}

type wireMember struct {
	Status string       `json:"status"`
	User   gotgbot.User `json:"user"`
}

func (b *Bot) getChatMember(r *request) answer {
	id, userID := r.number("chat_id"), r.number("user_id")
	c := b.chats[id]
	if refusal := c.refuseReading(id); refusal != nil {
		return refusal.answer()
	}
	if c != nil && c.membersHidden {
		return badRequest("CHAT_ADMIN_REQUIRED").answer()
	}
	member := wireMember{Status: "member", User: Person{ID: userID}.user()}
	if c != nil && slices.Contains(c.admins, userID) {
		member.Status = "administrator"
	}
	return success(member)
}

func (b *Bot) getChatAdministrators(r *request) answer {
	id := r.number("chat_id")
	if refusal := b.chats[id].refuseReading(id); refusal != nil {
		return refusal.answer()
	}
	admins := []wireMember{}
	for _, userID := range b.chat(id).admins {
		admins = append(admins, wireMember{Status: "administrator", User: Person{ID: userID}.user()})
	}
	return success(admins)
}
