package console

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/inbox"
	desk "example.com/sluice/views/inbox"
	"example.com/sluice/views/ui"
)

// deskAction is the conversation that a form is about, and the place in the list that it leads back to.
type deskAction struct {
	botID, chatID int64
	place         desk.Place
}

func readDeskAction(c echo.Context) (a deskAction, err error) {
	if a.botID, a.chatID, err = audienceio.Chat(c); err != nil {
		return a, err
	}
	a.place, err = inboxPlace(c)
	return a, err
}

func (a deskAction) conversationURL() string { return a.place.ConversationURL(a.botID, a.chatID) }

func (h *Handler) answerConversation(c echo.Context) error {
	a, err := readDeskAction(c)
	if err != nil {
		return err
	}
	answer := inbox.Answer{Text: c.FormValue("text"), Close: c.FormValue("close") == "true"}
	if _, err := h.Inbox.Answer(ctx(c), actor(c), a.botID, a.chatID, c.FormValue(ui.OnceField), answer); err != nil {
		return h.refuse(c, err, h.showConversation)
	}
	if answer.Close {
		return h.redirect(c, a.place.ListURL(), i18n.T("The answer is on its way, and the conversation is closed."))
	}
	// The focus returns to the field, or the letters of a second answer would be taken for shortcuts.
	return h.redirect(c, a.conversationURL()+"#answer", i18n.Text{})
}

func (h *Handler) assignConversation(c echo.Context) error {
	a, err := readDeskAction(c)
	if err != nil {
		return err
	}
	userID, err := route.Int(c, "user_id")
	if err != nil {
		return err
	}
	if _, err := h.Inbox.Assign(ctx(c), actor(c), a.botID, a.chatID, userID); err != nil {
		return h.refuse(c, err, h.showConversation)
	}
	return h.redirect(c, a.conversationURL(), i18n.Text{})
}

// closeConversation leads to the list, and not on to the next conversation, which a second key press would close unread.
func (h *Handler) closeConversation(c echo.Context) error {
	a, err := readDeskAction(c)
	if err != nil {
		return err
	}
	if _, err := h.Inbox.Close(ctx(c), actor(c), a.botID, a.chatID); err != nil {
		return h.refuse(c, err, h.showConversation)
	}
	return h.redirect(c, a.place.ListURL(), i18n.T("The conversation is closed. It opens again if the person writes."))
}

func (h *Handler) reopenConversation(c echo.Context) error {
	a, err := readDeskAction(c)
	if err != nil {
		return err
	}
	if _, err := h.Inbox.Reopen(ctx(c), actor(c), a.botID, a.chatID); err != nil {
		return h.refuse(c, err, h.showConversation)
	}
	return h.redirect(c, a.conversationURL(), i18n.Text{})
}

func (h *Handler) markRead(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	upTo, err := route.Int(c, "message_id")
	if err != nil {
		return err
	}
	if _, err := h.Inbox.MarkRead(ctx(c), actor(c), botID, chatID, upTo); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (h *Handler) noteWriting(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	if err := h.Inbox.NoteWriting(ctx(c), actor(c), botID, chatID, true); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
