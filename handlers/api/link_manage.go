package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/source"
)

func (h *Handler) listLinks(c echo.Context) error { return pageOf(c, "bot", h.Sources.Links) }

func (h *Handler) addLink(c echo.Context, botID int64) error {
	input, err := decode[source.NewLink](c)
	if err != nil {
		return err
	}
	link, err := h.Sources.AddLink(ctx(c), actor(c), botID, input)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, link)
}

func (h *Handler) getLink(c echo.Context, botID int64) error {
	return answerByID(c, func(id int64) (source.Link, error) { return h.Sources.Link(ctx(c), actor(c), botID, id) })
}

func (h *Handler) editLink(c echo.Context, botID int64) error {
	input, err := decode[source.LinkChanges](c)
	if err != nil {
		return err
	}
	return answerByID(c, func(id int64) (source.Link, error) { return h.Sources.EditLink(ctx(c), actor(c), botID, id, input) })
}

func (h *Handler) archiveLink(archived bool) func(echo.Context, int64) error {
	return func(c echo.Context, botID int64) error {
		return answerByID(c, func(id int64) (source.Link, error) {
			return h.Sources.ArchiveLink(ctx(c), actor(c), botID, id, archived)
		})
	}
}
