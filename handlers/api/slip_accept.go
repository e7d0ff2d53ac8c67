package api

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/broadcast"
)

func (h *Handler) acceptSlip(accepted bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		return answerByID(c, func(id int64) (broadcast.Broadcast, error) {
			return h.Broadcasts.AcceptSlip(ctx(c), actor(c), id, c.Param("slip"), accepted)
		})
	}
}
