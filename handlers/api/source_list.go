package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/source"
)

func (h *Handler) listSources(c echo.Context, botID int64) error {
	filter, request, err := route.Filtered[source.Filter](c)
	if err != nil {
		return err
	}
	page, err := h.Sources.List(ctx(c), actor(c), botID, filter, request)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}
