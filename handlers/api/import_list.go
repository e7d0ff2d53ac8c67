package api

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
)

func (h *Handler) listImports(c echo.Context) error { return pageOf(c, "bot", h.Audience.Imports) }

func (h *Handler) listRejections(c echo.Context) error { return pageOf(c, "id", h.Audience.Rejections) }

func (h *Handler) exportRejections(c echo.Context) error {
	return audienceio.SendRejections(c, h.Audience)
}
