package console

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/content"
	"example.com/sluice/views/composer"
)

// attachFile answers with the row of one attachment: a new file, or a stored one as another kind.
func (h *Handler) attachFile(c echo.Context, _ int64) error {
	file, err := h.postedFile(c, content.MediaKind(c.FormValue("kind")))
	if err != nil {
		return err
	}
	return h.render(c, composer.File(file))
}

func (h *Handler) postedFile(c echo.Context, kind content.MediaKind) (content.File, error) {
	if chosen := uploads(c, "file"); len(chosen) == 1 {
		return h.Contents.Upload(ctx(c), actor(c), content.Upload{Name: chosen[0].name, Kind: kind, Data: chosen[0].data})
	}
	stored, err := readMedia(url.Values{"media": {c.FormValue("stored")}})
	if err != nil {
		return content.File{}, err
	}
	return h.Contents.AsKind(ctx(c), actor(c), stored[0].ID, kind)
}
