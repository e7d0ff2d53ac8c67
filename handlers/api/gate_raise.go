package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
)

func (h *Handler) reportFlood(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	input, err := decode[struct {
		RetryAfter *int64 `json:"retry_after"`
	}](c)
	if err != nil {
		return err
	}
	if input.RetryAfter == nil {
		return models.Invalid("retry_after", "retry_after is required.")
	}
	gate, err := h.Lanes.ReportFlood(ctx(c), actor(c), botID, *input.RetryAfter)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, gate)
}
