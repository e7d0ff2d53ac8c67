package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/content"
)

func (h *Handler) uploadMedia(c echo.Context) error {
	file, err := h.Contents.Upload(ctx(c), actor(c), content.Upload{
		Name: c.QueryParam("name"), Kind: content.MediaKind(c.QueryParam("kind")), Data: c.Request().Body,
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, file)
}
