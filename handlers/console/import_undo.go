package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/views/imports"
)

// showUndo asks whether to undo an import. If that is no question, it shows the import, whose page says why.
func (h *Handler) showUndo(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	imp, err := h.Imports.Get(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	switch {
	case !imp.CanUndo() && fromHTMX(c) && !wasRefused(c):
		return h.redirect(c, fmt.Sprintf("/imports/%d", id), i18n.Text{})
	case !imp.CanUndo():
		return h.showImport(c)
	case !fromHTMX(c) && !wasRefused(c):
		// Counting reads every chat that the import changed, so the page comes first and then asks for it.
		return h.render(c, imports.UndoPage(imp, nil))
	}
	plan, err := h.Imports.PlanUndo(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	return h.render(c, imports.UndoPage(plan.Import, &plan))
}

func (h *Handler) undoImport(c echo.Context) error { return h.beginUndo(c, importer.UndoRequest{}) }

func (h *Handler) undoImportWithOptOuts(c echo.Context) error {
	return h.beginUndo(c, importer.UndoRequest{OptOuts: true, Reason: c.FormValue("reason")})
}

func (h *Handler) beginUndo(c echo.Context, request importer.UndoRequest) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	if _, err := h.Imports.Undo(ctx(c), actor(c), id, request); err != nil {
		return h.refuse(c, err, h.showUndo)
	}
	return h.redirect(c, fmt.Sprintf("/imports/%d", id), i18n.Text{})
}
