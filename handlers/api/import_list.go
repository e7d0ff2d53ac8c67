package api

import (
	"context"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/importer"
)

func (h *Handler) listImports(c echo.Context) error { return pageOf(c, "bot", h.Imports.List) }

func (h *Handler) listRejections(c echo.Context) error {
	return pageOf(c, "id", func(ctx context.Context, actor account.Actor, id int64, page models.PageRequest) (models.Page[importer.Remark], error) {
		return h.Imports.Remarks(ctx, actor, id, audienceio.RemarkKind(c), page)
	})
}

func (h *Handler) exportRejections(c echo.Context) error {
	return audienceio.SendRejections(c, h.Imports)
}
