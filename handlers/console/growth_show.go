package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/views/subscribers"
)

func (h *Handler) showGrowth(c echo.Context) error {
	scope, err := h.audienceScope(c)
	if err != nil {
		return err
	}
	return h.render(c, subscribers.Growth(scope))
}

func (h *Handler) showGrowthChart(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	days, err := h.Subscribers.Growth(ctx(c), actor(c), botID, c.Param("key"), 0)
	if err != nil {
		return err
	}
	return h.render(c, subscribers.GrowthChart(days))
}
