package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/i18n"
)

func (h *Handler) disconnectBot(c echo.Context, botID int64) error {
	b, leftBehind, err := h.Connections.Disconnect(ctx(c), actor(c), botID)
	if err != nil {
		return err
	}
	answer, err := h.withGate(c, b)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		gatedBot
		LeftBehind i18n.Text `json:"left_behind,omitzero"`
	}{answer, leftBehind})
}
