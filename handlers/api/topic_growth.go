package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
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
	growth, err := h.Audience.Growth(ctx(c), actor(c), botID, c.Param("key"), days)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, models.Page[audience.Day]{Items: growth})
}
