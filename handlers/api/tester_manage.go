package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
)

func (h *Handler) listTestAccounts(c echo.Context, botID int64) error {
	chats, err := h.Bots.TestAccounts(ctx(c), actor(c), botID)
	return answerShortList(c, chats, err)
}

func (h *Handler) listTestCandidates(c echo.Context, botID int64) error {
	chats, err := h.Bots.TestCandidates(ctx(c), actor(c), botID)
	return answerShortList(c, chats, err)
}

func (h *Handler) addTestAccount(c echo.Context, botID int64) error {
	chatID, err := route.ChatID(c, "chat")
	if err != nil {
		return err
	}
	if err := h.Bots.AddTestAccount(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]int64{"chat_id": chatID})
}

func (h *Handler) removeTestAccount(c echo.Context, botID int64) error {
	chatID, err := route.ChatID(c, "chat")
	if err != nil {
		return err
	}
	if err := h.Bots.RemoveTestAccount(ctx(c), actor(c), botID, chatID); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
