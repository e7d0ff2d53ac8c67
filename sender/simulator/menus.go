package simulator

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// Scope says whom a command menu is for. Type is one of the Bot API's, such as "all_private_chats".
type Scope struct {
	Type   string `json:"type"`
	ChatID int64  `json:"chat_id"`
	UserID int64  `json:"user_id"`
}

var (
	defaultScope = Scope{Type: "default"}
	scopeTypes   = []string{"default", "all_private_chats", "all_group_chats", "all_chat_administrators", "chat", "chat_administrators", "chat_member"}
	menuLanguage = regexp.MustCompile(`^([a-z]{2})?$`)
)

type menuSlot struct {
	scope    Scope
	language string
}

// SetCommands sets a menu as another program would. The language "" stands for all that have none.
func (b *Bot) SetCommands(scope Scope, language string, commands ...gotgbot.BotCommand) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.commands[menuSlot{scope, language}] = slices.Clone(commands)
}

// Commands returns the menu set for a language ("" for the default) in the default scope.
func (b *Bot) Commands(language string) []gotgbot.BotCommand {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.commands[menuSlot{defaultScope, language}])
}

// Menu returns the commands that a person's app offers in their chat: those
// of the narrowest scope that has any, in their language if it has that.
func (b *Bot) Menu(p Person) []gotgbot.BotCommand {
	b.mu.Lock()
	defer b.mu.Unlock()
	language := p.Language[:min(2, len(p.Language))]
	for _, scope := range b.scopesOf(p) {
		for _, slot := range []menuSlot{{scope, language}, {scope, ""}} {
			if commands := b.commands[slot]; len(commands) > 0 {
				return slices.Clone(commands)
			}
		}
	}
	return nil
}

// scopesOf lists the scopes that cover a person, narrowest first.
func (b *Bot) scopesOf(p Person) []Scope {
	id := p.chatID()
	member, chat, groups := Scope{"chat_member", id, p.ID}, Scope{Type: "chat", ChatID: id}, Scope{Type: "all_group_chats"}
	switch {
	case p.GroupID == 0:
		return []Scope{chat, {Type: "all_private_chats"}, defaultScope}
	case slices.Contains(b.chat(id).admins, p.ID):
		return []Scope{member, {Type: "chat_administrators", ChatID: id}, chat, {Type: "all_chat_administrators"}, groups, defaultScope}
	}
	return []Scope{member, chat, groups, defaultScope}
}

func readMenuSlot(r *request) (menuSlot, *apiError) {
	slot := menuSlot{defaultScope, r.fields["language_code"]}
	refusal := r.object("scope", &slot.scope)
	switch {
	case refusal == nil && !slices.Contains(scopeTypes, slot.scope.Type):
		refusal = badRequest("can't parse BotCommandScope: Unsupported type specified")
	case refusal == nil && !menuLanguage.MatchString(slot.language):
		refusal = badRequest("invalid language code specified")
	}
	return slot, refusal
}

func (b *Bot) getMyCommands(r *request) answer {
	slot, refusal := readMenuSlot(r)
	if refusal != nil {
		return refusal.answer()
	}
	return success(append([]gotgbot.BotCommand{}, b.commands[slot]...))
}

// setMyCommands also serves deleteMyCommands, which is the same call with no commands.
func (b *Bot) setMyCommands(r *request) answer {
	var commands []gotgbot.BotCommand
	slot, badSlot := readMenuSlot(r)
	if refusal := cmp.Or(r.object("commands", &commands), badSlot); refusal != nil {
		return refusal.answer()
	}
	b.commands[slot] = commands
	return success(true)
}
