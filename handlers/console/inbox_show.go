package console

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/inbox"
	desk "example.com/sluice/views/inbox"
	"example.com/sluice/views/ui"
)

const messagesPerPage = 50

// inboxPlace reads the place in the list from the address, or from the form that carries it.
func inboxPlace(c echo.Context) (desk.Place, error) {
	botID, err := route.Int(c, "bot_id")
	return desk.Place{View: desk.View(c.FormValue("view")), BotID: botID, Order: inbox.Order(c.FormValue("order")), After: c.FormValue("after")}, err
}

func (h *Handler) listConversations(c echo.Context) error { return h.renderDesk(c, nil) }

// showConversation marks nothing read: the page does, once it has been seen.
func (h *Handler) showConversation(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	before := c.QueryParam("before")
	talk := desk.Talk{Earlier: before != ""}
	// The facts are read first, so that no form vouches for a message that the page lacks.
	talk.Conversation, err = h.Inbox.Get(ctx(c), actor(c), botID, chatID)
	if models.CodeOf(err) == models.CodeNotFound && fromHTMX(c) {
		return h.leaveConversation(c)
	}
	if err != nil {
		return err
	}
	if talk.Messages, err = h.Inbox.Messages(ctx(c), actor(c), botID, chatID, models.PageRequest{Limit: messagesPerPage, After: before}); err != nil {
		return err
	}
	if talk.Through, err = h.Bots.Get(ctx(c), actor(c), botID); err != nil {
		return err
	}
	if talk.Gate, err = h.Lanes.Gate(ctx(c), actor(c), botID); err != nil {
		return err
	}
	if talk.Person, err = h.Inbox.Person(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	if talk.Writers, err = h.Inbox.Writers(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	if talk.Assignees, err = h.Inbox.Assignees(ctx(c), actor(c)); err != nil {
		return err
	}
	return h.renderDesk(c, &talk)
}

// leaveConversation takes an open page off a conversation that has gone, so that it shows an erased person no longer.
func (h *Handler) leaveConversation(c echo.Context) error {
	place, err := inboxPlace(c)
	if err != nil {
		return err
	}
	return h.redirect(c, place.ListURL(), i18n.T("That conversation is gone: the person was erased, or its messages were too old to keep."))
}

// confirmConversation tells a browser whether its draft still has a conversation. It shows nothing, so it is no reading.
func (h *Handler) confirmConversation(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	exists, err := h.hasConversation(c, botID, chatID)
	if err != nil {
		return err
	}
	return c.String(http.StatusOK, strconv.FormatBool(exists))
}

func (h *Handler) renderDesk(c echo.Context, talk *desk.Talk) error {
	place, err := inboxPlace(c)
	if err != nil {
		return err
	}
	filter, knownView := place.Filter()
	if !knownView {
		return models.Invalid("view", "The view must be mine, unassigned or closed, or be left out.")
	}
	props := desk.Props{Place: place, Talk: talk}
	if props.Bots, err = h.Bots.List(ctx(c), actor(c)); err != nil {
		return err
	}
	if props.List, err = h.Inbox.List(ctx(c), actor(c), filter, models.PageRequest{Limit: rowsPerPage, After: place.After}); err != nil {
		return err
	}
	if props.Counts, err = h.Inbox.Count(ctx(c), actor(c), place.BotID); err != nil {
		return err
	}
	return h.render(c, desk.Desk(props))
}

func (h *Handler) showUnread(c echo.Context) error {
	count, err := h.unreadCount(c)
	if err != nil {
		return err
	}
	return h.render(c, ui.Unread(count))
}

// unreadCount is zero for someone without an inbox.
func (h *Handler) unreadCount(c echo.Context) (int, error) {
	if !actor(c).Can(account.ReadInbox) {
		return 0, nil
	}
	return h.Inbox.UnreadCount(ctx(c), actor(c))
}

// hasConversation reports whether there is one that the viewer may open.
func (h *Handler) hasConversation(c echo.Context, botID, chatID int64) (bool, error) {
	if !actor(c).Can(account.ReadInbox) {
		return false, nil
	}
	_, err := h.Inbox.Get(ctx(c), actor(c), botID, chatID)
	if models.CodeOf(err) == models.CodeNotFound {
		return false, nil
	}
	return err == nil, err
}
