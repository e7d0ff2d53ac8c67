package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/broadcast"
)

func (h *Handler) showRecipient(c echo.Context) error {
	chatID, err := route.ChatID(c, "chat")
	if err != nil {
		return err
	}
	return answerByID(c, func(id int64) (broadcast.Recipient, error) {
		return h.Broadcasts.Recipient(ctx(c), actor(c), id, chatID)
	})
}

func (h *Handler) lookUpChat(c echo.Context) error {
	question, _, err := route.Filtered[broadcast.Question](c)
	if err != nil {
		return err
	}
	lookup, err := h.Broadcasts.LookUp(ctx(c), actor(c), question)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, lookup)
}
