package api

import (
	"context"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
)

func (h *Handler) listSheetRows(c echo.Context) error {
	return pageOf(c, "id", func(ctx context.Context, actor account.Actor, id int64, page models.PageRequest) (models.Page[audience.SheetRow], error) {
		return h.Broadcasts.SheetRows(ctx, actor, id, audience.RowChoice(c.QueryParam("only")), page)
	})
}

// onLine is byID for a use case that also takes a line of the sheet, from the query.
func onLine[T any](useCase func(ctx context.Context, actor account.Actor, id, line int64) (T, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		line, err := route.Int(c, "line")
		if err != nil {
			return err
		}
		return answerByID(c, func(id int64) (T, error) { return useCase(ctx(c), actor(c), id, line) })
	}
}
