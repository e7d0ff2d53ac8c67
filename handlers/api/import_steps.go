package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/importer"
)

// onImport answers with the import of the path, after a step on it.
func onImport(step func(context.Context, account.Actor, int64) (importer.Import, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := route.ID(c, "id")
		if err != nil {
			return err
		}
		imp, err := step(ctx(c), actor(c), id)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, imp)
	}
}

func (h *Handler) mapImport(c echo.Context) error {
	mapping, err := decode[importer.Mapping](c)
	if err != nil {
		return err
	}
	return onImport(func(ctx context.Context, actor account.Actor, id int64) (importer.Import, error) {
		return h.Imports.Map(ctx, actor, id, mapping)
	})(c)
}
