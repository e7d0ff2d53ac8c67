package console

import (
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/parts"
)

// subscriberEdit changes a chat as a form of its page asks, and says what is done.
type subscriberEdit func(c echo.Context, botID, chatID int64) (subscriber.Subscriber, i18n.Text, error)

func (h *Handler) editSubscriber(edit subscriberEdit) echo.HandlerFunc {
	return func(c echo.Context) error {
		botID, chatID, err := audienceio.Chat(c)
		if err != nil {
			return err
		}
		chat, done, err := edit(c, botID, chatID)
		if err != nil {
			return h.refuse(c, err, h.showSubscriber)
		}
		return h.redirect(c, parts.SubscriberURL(chat), done)
	}
}

func (h *Handler) addTags(c echo.Context, botID, chatID int64) (subscriber.Subscriber, i18n.Text, error) {
	chat, err := h.Subscribers.ChangeTags(ctx(c), actor(c), botID, chatID, subscriber.TypedTags(c.FormValue("add_tags")), nil)
	return chat, i18n.T("The tags are saved."), err
}

func (h *Handler) removeTag(c echo.Context, botID, chatID int64) (subscriber.Subscriber, i18n.Text, error) {
	tag := c.QueryParam("tag")
	chat, err := h.Subscribers.ChangeTags(ctx(c), actor(c), botID, chatID, nil, []string{tag})
	return chat, i18n.T("The tag “%s” is removed.", tag), err
}

func (h *Handler) addAttribute(c echo.Context, botID, chatID int64) (subscriber.Subscriber, i18n.Text, error) {
	chat, err := h.Subscribers.AddAttribute(ctx(c), actor(c), botID, chatID, c.FormValue("name"), c.FormValue("value"))
	return chat, i18n.T("The attribute is added."), err
}

func (h *Handler) changeAttribute(c echo.Context, botID, chatID int64) (subscriber.Subscriber, i18n.Text, error) {
	// A browser sends a line break as two characters.
	value := strings.ReplaceAll(c.FormValue("value"), "\r\n", "\n")
	chat, err := h.Subscribers.ChangeAttribute(ctx(c), actor(c), botID, chatID, c.QueryParam("attribute"), value)
	return chat, i18n.T("The attribute is saved."), err
}

func (h *Handler) deleteAttribute(c echo.Context, botID, chatID int64) (subscriber.Subscriber, i18n.Text, error) {
	chat, err := h.Subscribers.DeleteAttribute(ctx(c), actor(c), botID, chatID, c.QueryParam("attribute"))
	return chat, i18n.T("The attribute is deleted."), err
}
