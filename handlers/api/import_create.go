package api

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/subscriber"
)

func (h *Handler) createImport(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	if err := refuseForm(c); err != nil {
		return err
	}
	upload := importer.Upload{
		Mode: importer.Mode(c.QueryParam("mode")), Topic: c.QueryParam("topic"), Consent: c.QueryParam("consent"),
		FileName: c.QueryParam("file_name"), File: c.Request().Body,
		Mapping: importer.Mapping{Sheet: c.QueryParam("sheet"), Encoding: c.QueryParam("encoding"), Hidden: importer.HiddenRows(c.QueryParam("hidden"))},
	}
	upload.Columns, upload.DateOrder = columnFields(c), importer.DateOrder(c.QueryParam("date_order"))
	if upload.Tags, err = subscriber.SplitTags("tags", strings.Join(c.QueryParams()["tags"], ",")); err != nil {
		return err
	}
	if upload.Meanings, err = parseMeanings(c.QueryParams()["meaning"]); err != nil {
		return err
	}
	if upload.MaxRemovedPercent, err = importer.ParseMaxRemovedPercent(c.QueryParam("max_removed_percent")); err != nil {
		return err
	}
	if upload.Draft, err = strconv.ParseBool(cmp.Or(c.QueryParam("draft"), "false")); err != nil {
		return models.Invalid("draft", `"draft" is true or false.`)
	}
	imp, err := h.Imports.Create(ctx(c), actor(c), botID, upload)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, imp)
}

var meaningShape = regexp.MustCompile(`(?s)^(\d{1,4}):(.*):(\w+)$`)

func parseMeanings(params []string) (meanings []importer.ValueMeaning, err error) {
	for _, param := range params {
		parts := meaningShape.FindStringSubmatch(param)
		if parts == nil {
			return nil, models.Invalid("meaning", "%.80q is not COLUMN:VALUE:MEANING. For \"paused\" in the second column, write 2:paused:left.", param)
		}
		column, _ := strconv.Atoi(parts[1]) // The pattern admits only digits.
		meanings = append(meanings, importer.ValueMeaning{Column: column, Value: parts[2], Meaning: importer.Meaning(parts[3])})
	}
	return meanings, nil
}
