package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/views"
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
	page, err := h.Audience.Imports(ctx(c), actor(c), scope.Bot.ID, request)
	if err != nil {
		return err
	}
	return h.render(c, views.Imports(scope, page))
}

func (h *Handler) uploadImport(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	file, header, err := c.Request().FormFile("file")
	if err != nil {
		return h.refuse(c, models.Invalid("file", "Choose a file."), h.listImports)
	}
	defer func() { _ = file.Close() }() // It was only read.
	imp, err := h.Audience.CreateImport(ctx(c), actor(c), botID, audience.Upload{
		Topic: c.FormValue("topic"), Consent: c.FormValue("consent"), FileName: header.Filename, File: file, Draft: true,
	})
	if err != nil {
		return h.refuse(c, err, h.listImports)
	}
	return h.redirect(c, fmt.Sprintf("/imports/%d", imp.ID), "")
}
