// Package download serves uploaded files, and those of the inbox, to the console and the API.
package download

import (
	"mime"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/content"
)

const inertPolicy = "default-src 'none'; sandbox; frame-ancestors 'none'"

// Media answers with the bytes of the file that the path's id names. A document
// may be a web page, so a browser gets it only to save, and nothing may run.
func Media(store *content.Store) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := route.ID(c, "id")
		if err != nil {
			return err
		}
		file, data, err := store.Open(c.Request().Context(), route.Actor(c), id)
		if err != nil {
			return err
		}
		contentType, disposition := file.ContentType, "inline"
		if file.Kind == content.MediaDocument {
			contentType, disposition = echo.MIMEOctetStream, "attachment"
		}
		header := c.Response().Header()
		header.Set("Content-Type", contentType)
		header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": file.Name}))
		header.Set("Content-Security-Policy", inertPolicy)
		// The composer's bubble is drawn again at every pause in typing.
		header.Set("Cache-Control", "private, max-age=3600")
		http.ServeContent(c.Response(), c.Request(), "", time.Time{}, data)
		return nil
	}
}
