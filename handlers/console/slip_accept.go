package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
)

func (h *Handler) acceptSlip(c echo.Context) error {
	return h.actOnBroadcast(c, h.confirmPage, parts.BroadcastConfirmPage, i18n.Text{}, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.AcceptSlip(ctx(c), actor(c), id, c.Param("slip"), c.FormValue("accepted") == "true")
	})
}
