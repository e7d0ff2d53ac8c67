package api

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
)

func (h *Handler) getTopicGrowth(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	days, err := route.Int(c, "days")
	if err != nil {
		return err
	}
	growth, err := h.Subscribers.Growth(ctx(c), actor(c), botID, c.Param("key"), days)
	return answerShortList(c, growth, err)
}
