package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/importer"
)

func (h *Handler) planUndo(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	plan, err := h.Imports.PlanUndo(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, plan)
}

func (h *Handler) undoImport(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	request, err := decodeOptional[importer.UndoRequest](c)
	if err != nil {
		return err
	}
	imp, err := h.Imports.Undo(ctx(c), actor(c), id, request)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, imp)
}
