package api

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
)

func (h *Handler) forwardUpdates(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	body, err := readBody(c, models.MaxTextBytes)
	if err != nil {
		return err
	}
	var updates []json.RawMessage
	switch {
	case body == nil:
		err = errNoBody
	case body[0] == '[':
		err = decodeInto(body, &updates)
	default:
		updates = []json.RawMessage{nil}
		err = decodeInto(body, &updates[0])
	}
	if err != nil {
		return err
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
