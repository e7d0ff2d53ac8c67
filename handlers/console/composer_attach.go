package console

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/content"
	"example.com/sluice/views/composer"
)

// attachFile answers with the row of one attachment: a new file, or a stored one as another kind or with another cover.
func (h *Handler) attachFile(c echo.Context, _ int64) error {
	kind := content.MediaKind(c.FormValue("kind"))
	if chosen := uploads(c, "file"); len(chosen) == 1 {
		file, err := h.Contents.Upload(ctx(c), actor(c), content.Upload{Name: chosen[0].name, Kind: kind, Data: chosen[0].data})
		if err != nil {
			return err
		}
		return h.render(c, composer.File(file, 0))
	}
	stored, err := readMedia(url.Values{"media": {c.FormValue("stored")}})
	if err != nil {
		return err
	}
	file, err := h.Contents.AsKind(ctx(c), actor(c), stored[0].ID, kind)
	if err != nil {
		return err
	}
	var cover int64
	if file.Kind == content.MediaVideo {
		if cover, err = h.postedCover(c, stored[0].Cover); err != nil {
			return err
		}
	}
	return h.render(c, composer.File(file, cover))
}

// postedCover stores the cover that the request brings, if any, in place of the present one.
func (h *Handler) postedCover(c echo.Context, present int64) (int64, error) {
	chosen := uploads(c, "cover")
	if len(chosen) != 1 {
		return present, nil
	}
	cover, err := h.Contents.Upload(ctx(c), actor(c), content.Upload{Name: chosen[0].name, Kind: content.MediaPhoto, Data: chosen[0].data})
	return cover.ID, err
}
