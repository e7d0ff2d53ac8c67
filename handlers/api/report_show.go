package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/outbox"
)

func (h *Handler) showFailures(c echo.Context) error {
	filter, _, err := route.Filtered[broadcast.FailureFilter](c)
	if err != nil {
		return err
	}
	failures, err := h.Broadcasts.Failures(ctx(c), actor(c), filter)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, failures)
}

func (h *Handler) listTimeline(c echo.Context, id int64) error {
	b, err := h.Broadcasts.Get(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	entries, err := h.Accounts.Timeline(ctx(c), actor(c), b.BotID, id)
	return answerShortList(c, entries, err)
}

func (h *Handler) listUnamended(c echo.Context) error {
	page, err := route.Page(c)
	if err != nil {
		return err
	}
	return answerByID(c, func(id int64) (models.Page[outbox.Delivery], error) {
		return h.Broadcasts.Unamended(ctx(c), actor(c), id, page)
	})
}
