package api

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/importer"
)

func (h *Handler) undoImport(c echo.Context) error {
	return answerByID(c, func(id int64) (importer.Import, error) {
		request, err := decodeOptional[importer.UndoRequest](c)
		if err != nil {
			return importer.Import{}, err
		}
		return h.Imports.Undo(ctx(c), actor(c), id, request)
	})
}
