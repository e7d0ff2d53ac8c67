package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/views/imports"
)

func (h *Handler) listImports(c echo.Context) error {
	scope, err := h.audienceScope(c)
	if err != nil {
		return err
	}
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	page, err := h.Imports.List(ctx(c), actor(c), scope.Bot.ID, request)
	if err != nil {
		return err
	}
	return h.render(c, imports.List(scope, chosenMode(c), page))
}

// chosenMode is that of the page's tab, or of the form that was sent from it.
func chosenMode(c echo.Context) importer.Mode {
	if mode := importer.Mode(c.FormValue("mode")); mode == importer.ModeUpdate || mode == importer.ModeMirror {
		return mode
	}
	return importer.ModeAdd
}

func (h *Handler) showOptOutsUpload(c echo.Context) error {
	scope, err := h.audienceScope(c)
	if err != nil {
		return err
	}
	return h.render(c, imports.OptOuts(scope))
}

func (h *Handler) uploadImport(c echo.Context) error {
	return h.draftImport(c, chosenMode(c), h.listImports)
}

func (h *Handler) uploadOptOuts(c echo.Context) error {
	return h.draftImport(c, importer.ModeOptOut, h.showOptOutsUpload)
}

func (h *Handler) draftImport(c echo.Context, mode importer.Mode, form echo.HandlerFunc) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	files := uploads(c, "file")
	if len(files) == 0 {
		return h.refuse(c, models.Invalid("file", "Choose a file."), form)
	}
	limit, err := importer.ParseMaxRemovedPercent(c.FormValue("max_removed_percent"))
	if err != nil {
		return h.refuse(c, err, form)
	}
	imp, err := h.Imports.Create(ctx(c), actor(c), botID, importer.Upload{
		Mode: mode, Topic: c.FormValue("topic"), Consent: c.FormValue("consent"), FileName: files[0].name, File: files[0].data, Draft: true,
		Mapping: importer.Mapping{MaxRemovedPercent: limit},
	})
	if err != nil {
		return h.refuse(c, err, form)
	}
	return h.redirect(c, fmt.Sprintf("/imports/%d", imp.ID), i18n.Text{})
}
