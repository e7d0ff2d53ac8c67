package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/audience"
)

func (h *Handler) createSegment(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	return h.saveSegment(c, botID, 0, http.StatusCreated)
}

func (h *Handler) replaceSegment(c echo.Context) error {
	botID, id, err := audienceio.Segment(c)
	if err != nil {
		return err
	}
	return h.saveSegment(c, botID, id, http.StatusOK)
}

func (h *Handler) saveSegment(c echo.Context, botID, id int64, status int) error {
	in, err := decode[struct {
		Name     string              `json:"name"`
		Audience audience.Definition `json:"audience"`
	}](c)
	if err != nil {
		return err
	}
	segment, err := h.Audience.SaveSegment(ctx(c), actor(c), botID, id, in.Name, in.Audience)
	if err != nil {
		return err
	}
	return c.JSON(status, segment)
}

func (h *Handler) deleteSegment(c echo.Context) error {
	botID, id, err := audienceio.Segment(c)
	if err != nil {
		return err
	}
	if err := h.Audience.DeleteSegment(ctx(c), actor(c), botID, id); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
