package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/views"
)

// attachFiles adds the chosen files to the work's. One that is refused does not hold up the others.
func (h *Handler) attachFiles(c echo.Context, id int64) error {
	media, err := readMedia(c.Request().PostForm)
	if err != nil {
		return errDamagedWork
	}
	p := views.ComposerMediaProps{BroadcastID: id, Media: media}
	for _, chosen := range uploads(c, "file") {
		if len(p.Media) >= content.MaxAlbumItems {
			p.Refusals = append(p.Refusals, fmt.Sprintf("%s: An album holds at most %d files.", chosen.name, content.MaxAlbumItems))
			continue
		}
		upload := content.Upload{Name: chosen.name, Kind: content.MediaKind(c.FormValue("kind")), Data: chosen.data}
		switch file, err := h.Contents.Upload(ctx(c), actor(c), upload); {
		case err == nil:
			p.Media = append(p.Media, content.Media{ID: file.ID, Kind: file.Kind})
		case models.CodeOf(err) != "":
			p.Refusals = append(p.Refusals, chosen.name+": "+err.Error())
		default:
			return err
		}
	}
	if p.Files, err = h.Contents.Describe(ctx(c), actor(c), p.Media); err != nil {
		return err
	}
	return h.render(c, views.ComposerMedia(p))
}
