package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/audience"
)

func (h *Handler) listSegments(c echo.Context) error { return pageOf(c, "bot", h.Audience.Segments) }

func (h *Handler) getSegment(c echo.Context) error {
	botID, id, err := audienceio.Segment(c)
	if err != nil {
		return err
	}
	segment, err := h.Audience.Segment(ctx(c), actor(c), botID, id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, segment)
}

func (h *Handler) estimateAudience(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	definition, err := decode[audience.Definition](c)
	if err != nil {
		return err
	}
	estimate, err := h.Audience.Estimate(ctx(c), actor(c), botID, definition)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, estimate)
}
