package console

import (
	"errors"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

func (h *Handler) attachSheet(c echo.Context, id int64) error {
	upload, err := sheetFromForm(c)
	if err == nil {
		_, err = h.Broadcasts.AttachSheet(ctx(c), actor(c), id, upload)
	}
	if err == nil {
		return h.redirect(c, parts.BroadcastSheetPage.URL(id), i18n.T("The sheet is attached."))
	}
	question, asked := errors.AsType[*importer.SheetQuestion](err)
	if asked {
		// The page asks the question itself, without the refusal's advice for scripts.
		err = &models.Error{Code: models.CodeInvalid}
	}
	return h.refuse(c, err, func(c echo.Context) error { return h.renderSheet(c, question) })
}

// sheetFromForm takes a form without a file for one with an empty file, which the use case refuses.
func sheetFromForm(c echo.Context) (importer.SheetUpload, error) {
	answer := func(question importer.Question) string { return c.FormValue(broadcasts.SheetAnswers[question]) }
	column, err := route.Int(c, broadcasts.SheetAnswers[importer.AsksColumns])
	sheet := importer.SheetUpload{
		File: strings.NewReader(""), Sheet: answer(importer.AsksSheet), Encoding: answer(importer.AsksEncoding),
		ChatColumn: int(column), Repeats: datasheet.Repeats(answer(importer.AsksRepeats)),
	}
	if files := uploads(c, "file"); len(files) > 0 {
		sheet.FileName, sheet.File = files[0].name, files[0].data
	}
	if c.FormValue("hidden") == "true" {
		sheet.Hidden = importer.HiddenInclude
	}
	if c.FormValue("null_words") == "true" {
		sheet.NullWords = datasheet.NullWordsText
	}
	return sheet, err
}

func (h *Handler) removeSheet(c echo.Context) error {
	flash := i18n.T("The broadcast has no sheet now, and goes to its whole audience.")
	return h.actOnBroadcast(c, h.sheetPage, parts.BroadcastAudiencePage, flash, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.RemoveSheet(ctx(c), actor(c), id)
	})
}
