package inbox

import (
	"cmp"
	"net/url"
	"slices"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/inbox"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/ui"
)

// View is a tab of the list.
type View string

const (
	viewOpen       View = ""
	viewMine       View = "mine"
	viewUnassigned View = "unassigned"
	viewClosed     View = "closed"
)

type viewTab struct {
	view             View
	state            inbox.State
	assignee         string
	label, none, why i18n.Text
}

var viewTabs = []viewTab{
	{viewOpen, inbox.Open, "", i18n.T("Open"), i18n.T("Nobody is waiting"), i18n.T("When someone writes to your bot in private, the conversation appears here.")},
	{viewMine, inbox.Open, inbox.Mine, i18n.T("Mine"), i18n.T("Nothing is assigned to you"), i18n.T("Open a conversation, and assign it to yourself to keep it here.")},
	{viewUnassigned, inbox.Open, inbox.Nobody, i18n.T("Unassigned"), i18n.T("Nothing is unassigned"), i18n.T("Open conversations that nobody has taken appear here.")},
	{viewClosed, inbox.Closed, "", i18n.T("Closed"), i18n.T("Nothing is closed yet"), i18n.T("Close a conversation when it is settled. It opens again if the person writes.")},
}

// Place is where in the list someone is. Every link and form carries it, so that no action loses it.
type Place struct {
	View View
	// BotID is zero for all bots.
	BotID int64
	Order inbox.Order
	// After is the key of the list's page.
	After string
}

func (p Place) tab() (viewTab, bool) {
	at := slices.IndexFunc(viewTabs, func(tab viewTab) bool { return tab.view == p.View })
	return viewTabs[max(at, 0)], at >= 0
}

// Filter selects the place's conversations.
func (p Place) Filter() (filter inbox.Filter, knownView bool) {
	tab, knownView := p.tab()
	return inbox.Filter{BotID: p.BotID, State: tab.state, Assignee: tab.assignee, Order: p.Order}, knownView
}

func (p Place) values() url.Values {
	values := url.Values{}
	for name, value := range map[string]string{"view": string(p.View), "bot_id": parts.BlankIfZero(p.BotID), "order": string(p.Order), "after": p.After} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return values
}

func withQuery(path string, query url.Values) string {
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// ListURL is the address of the list at this place.
func (p Place) ListURL() string { return withQuery(string(ui.SectionInbox), p.values()) }

// ConversationURL is the address of a conversation beside the list at this place.
func (p Place) ConversationURL(botID, chatID int64) string {
	return withQuery(parts.ConversationURL(botID, chatID), p.values())
}

// olderURL is ConversationURL for the messages before a page's key.
func (p Place) olderURL(c inbox.Conversation, key string) string {
	query := p.values()
	query.Set("before", key)
	return withQuery(parts.ConversationURL(c.BotID, c.ChatID), query)
}

// at is the first page of another view, for the same bots.
func (p Place) at(view View) Place { return Place{View: view, BotID: p.BotID, Order: p.Order} }

func (p Place) order() inbox.Order { return cmp.Or(p.Order, inbox.Newest) }
