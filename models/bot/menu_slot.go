package bot

import "strings"

// MenuScope is the chats that a command menu is for, by Telegram's name.
type MenuScope string

// The scopes that cover many chats. Telegram cannot list the menus of single chats.
const (
	ScopeDefault        MenuScope = ""
	ScopePrivateChats   MenuScope = "all_private_chats"
	ScopeGroups         MenuScope = "all_group_chats"
	ScopeAdministrators MenuScope = "all_chat_administrators"
)

// MenuSlot is a place for a command menu. A person sees that of the narrowest scope
// that has one, in their language or else in the empty one.
type MenuSlot struct {
	Scope    MenuScope
	Language string
}

// Menu is the list of commands in a slot.
type Menu struct {
	MenuSlot
	Commands []Command
}

// Command is a line of a Menu. Name has no slash.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// menuLanguages are those in which another program's menus are looked for. Telegram cannot
// list them, and to ask about every language there is would take over 700 calls.
var menuLanguages = strings.Fields(`ar be de en es fa fr he hi id it ja kk ko ms nl pl pt ru tr uk uz vi zh`)

// commonMenuSlots lists the slots in which a program is likely to have left a menu.
func commonMenuSlots() (slots []MenuSlot) {
	for _, language := range append([]string{""}, menuLanguages...) {
		for _, scope := range []MenuScope{ScopeDefault, ScopePrivateChats, ScopeGroups, ScopeAdministrators} {
			slots = append(slots, MenuSlot{Scope: scope, Language: language})
		}
	}
	return slots
}

// MarshalText gives the language, followed by the scope unless that is the default.
func (slot MenuSlot) MarshalText() ([]byte, error) {
	return []byte(strings.TrimSuffix(slot.Language+"/"+string(slot.Scope), "/")), nil
}

// UnmarshalText reads what MarshalText wrote.
func (slot *MenuSlot) UnmarshalText(text []byte) error {
	language, scope, _ := strings.Cut(string(text), "/")
	*slot = MenuSlot{Scope: MenuScope(scope), Language: language}
	return nil
}
