package console

import (
	"fmt"
	"strconv"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/ui"
)

func (h *Handler) unsubscribeSubscriber(c echo.Context) error {
	botID, chatID, err := audienceio.Chat(c)
	if err != nil {
		return err
	}
	done, err := h.unsubscribe(c, botID, chatID)
	if err != nil {
		return h.refuse(c, err, h.showSubscriber)
	}
	return h.redirect(c, fmt.Sprintf("/bots/%d/subscribers/%d", botID, chatID), done)
}

// unsubscribeFromLookup has the question in its address, and goes back to it.
func (h *Handler) unsubscribeFromLookup(c echo.Context) error {
	botID, err := route.Int(c, "bot_id")
	if err != nil {
		return err
	}
	chatID, err := route.ChatID(c, "chat")
	if err != nil {
		return err
	}
	done, err := h.unsubscribe(c, botID, chatID)
	if err != nil {
		return err
	}
	return h.redirect(c, string(ui.SectionLookup)+"?"+c.QueryParams().Encode(), done)
}

// unsubscribe carries out the form, and says what was done.
func (h *Handler) unsubscribe(c echo.Context, botID, chatID int64) (i18n.Text, error) {
	topic := c.FormValue("topic")
	var otherBotIDs []int64
	for _, value := range c.Request().Form["other_bot_ids"] {
		id, err := strconv.ParseInt(value, 10, 64)
		if err != nil {
			return i18n.Text{}, models.Invalid("other_bot_ids", "Choose among the bots that are listed.")
		}
		otherBotIDs = append(otherBotIDs, id)
	}
	result, err := h.Subscribers.Unsubscribe(ctx(c), actor(c), botID, chatID, topic, otherBotIDs...)
	return parts.UnsubscribedNotice(result, topic), err
}
