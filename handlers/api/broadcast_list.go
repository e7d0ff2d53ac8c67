package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/outbox"
)

func (h *Handler) listBroadcasts(c echo.Context) error {
	filter, page, err := route.Filtered[broadcast.Filter](c)
	if err != nil {
		return err
	}
	broadcasts, err := h.Broadcasts.List(ctx(c), actor(c), filter, page)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, broadcasts)
}

func (h *Handler) listDeliveries(c echo.Context) error {
	page, err := route.Page(c)
	if err != nil {
		return err
	}
	return answerByID(c, func(id int64) (models.Page[outbox.Delivery], error) {
		return h.Broadcasts.Deliveries(ctx(c), actor(c), id, outbox.Status(c.QueryParam("status")), page)
	})
}
