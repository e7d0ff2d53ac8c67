package api

import (
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/importer"
)

func (h *Handler) attachSheet(c echo.Context) error {
	if err := refuseForm(c); err != nil {
		return err
	}
	upload := importer.SheetUpload{
		FileName: c.QueryParam("file_name"), File: c.Request().Body,
		Sheet: c.QueryParam("sheet"), Encoding: c.QueryParam("encoding"), Hidden: importer.HiddenRows(c.QueryParam("hidden")), Columns: columnFields(c),
		Repeats: datasheet.Repeats(c.QueryParam("repeats")), NullWords: datasheet.NullWords(c.QueryParam("null_words")),
	}
	if given := c.QueryParam("chat_column"); given != "" {
		var err error
		if upload.ChatColumn, err = strconv.Atoi(given); err != nil || upload.ChatColumn < 1 {
			return models.Invalid("chat_column", `"chat_column" is the number of a column, counted from 1.`)
		}
	}
	return answerByID(c, func(id int64) (broadcast.SheetSummary, error) {
		b, err := h.Broadcasts.AttachSheet(ctx(c), actor(c), id, upload)
		if err != nil {
			return broadcast.SheetSummary{}, err
		}
		return h.Broadcasts.SummarizeAttached(ctx(c), b)
	})
}

// refuseForm is for a route whose body is a file.
func refuseForm(c echo.Context) error {
	if strings.HasPrefix(c.Request().Header.Get(echo.HeaderContentType), "multipart/") {
		return models.Invalid("file", "Send the file as the raw body, not as a form. With curl that is --data-binary @FILE.")
	}
	return nil
}

// columnFields reads the "columns" parameter.
func columnFields(c echo.Context) (fields []importer.Field) {
	if columns := c.QueryParam("columns"); columns != "" {
		for field := range strings.SplitSeq(columns, ",") {
			fields = append(fields, importer.Field(strings.TrimSpace(field)))
		}
	}
	return fields
}
