package api

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
)

func (h *Handler) createImport(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	if strings.HasPrefix(c.Request().Header.Get(echo.HeaderContentType), "multipart/") {
		return models.Invalid("file", "Send the file as the raw body, not as a form. With curl that is --data-binary @FILE.")
	}
	upload := audience.Upload{
		Topic: c.QueryParam("topic"), Consent: c.QueryParam("consent"), FileName: c.QueryParam("file_name"), File: c.Request().Body,
		Mapping: audience.Mapping{Sheet: c.QueryParam("sheet")},
	}
	if columns := c.QueryParam("columns"); columns != "" {
		for field := range strings.SplitSeq(columns, ",") {
			upload.Columns = append(upload.Columns, audience.Field(strings.TrimSpace(field)))
		}
	}
	if upload.Draft, err = strconv.ParseBool(cmp.Or(c.QueryParam("draft"), "false")); err != nil {
		return models.Invalid("draft", `"draft" is true or false.`)
	}
	imp, err := h.Audience.CreateImport(ctx(c), actor(c), botID, upload)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, imp)
}
