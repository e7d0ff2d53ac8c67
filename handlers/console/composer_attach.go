package console

import (
	"fmt"
	"mime/multipart"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/views"
)

// attachFiles adds the chosen files to the work's. One that is refused does not hold up the others.
func (h *Handler) attachFiles(c echo.Context, id int64) error {
	form := c.Request().MultipartForm
	media, err := readMedia(c.Request().PostForm)
	if err != nil || form == nil {
		return errDamagedWork
	}
	p := views.ComposerMediaProps{BroadcastID: id, Media: media}
	for _, chosen := range form.File["file"] {
		if len(p.Media) >= content.MaxAlbumItems {
			p.Refusals = append(p.Refusals, fmt.Sprintf("%s: An album holds at most %d files.", chosen.Filename, content.MaxAlbumItems))
			continue
		}
		switch file, err := h.storeFile(c, chosen); {
		case err == nil:
			p.Media = append(p.Media, content.Media{ID: file.ID, Kind: file.Kind})
		case models.CodeOf(err) != "":
			p.Refusals = append(p.Refusals, chosen.Filename+": "+err.Error())
		default:
			return err
		}
	}
	if p.Files, err = h.Contents.Describe(ctx(c), actor(c), p.Media); err != nil {
		return err
	}
	return h.render(c, views.ComposerMedia(p))
}

func (h *Handler) storeFile(c echo.Context, chosen *multipart.FileHeader) (content.File, error) {
	data, err := chosen.Open()
	if err != nil {
		return content.File{}, fmt.Errorf("open an upload: %w", err)
	}
	defer data.Close()
	return h.Contents.Upload(ctx(c), actor(c), content.Upload{Name: chosen.Filename, Kind: content.MediaKind(c.FormValue("kind")), Data: data})
}
