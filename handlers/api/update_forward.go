package api

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
)

func (h *Handler) forwardUpdates(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	body, err := decode[json.RawMessage](c)
	if err != nil {
		return err
	}
	var updates []json.RawMessage
	if json.Unmarshal(body, &updates) != nil {
		updates = []json.RawMessage{body}
	}
	result, err := h.Intake.Forward(ctx(c), actor(c), botID, updates)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}

func (h *Handler) listFailedUpdates(c echo.Context) error {
	return pageOf(c, "bot", h.Subscribers.FailedUpdates)
}
