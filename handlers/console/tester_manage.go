package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
)

func (h *Handler) addTestAccount(c echo.Context, botID int64) error {
	chatID, err := route.ChatID(c, "chat_id")
	if err == nil {
		err = h.Bots.AddTestAccount(ctx(c), actor(c), botID, chatID)
	}
	if err != nil {
		return h.refuse(c, err, h.showBot)
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.T("The test account is added."))
}

func (h *Handler) removeTestAccount(c echo.Context, botID int64) error {
	chatID, err := route.ChatID(c, "chat")
	if err != nil {
		return err
	}
	if err := h.Bots.RemoveTestAccount(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.T("The test account is removed."))
}
