package console

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

func (h *Handler) approveBroadcast(c echo.Context) error {
	seen, err := readConfirmation(c)
	if err != nil {
		return err
	}
	return h.actOnBroadcast(c, h.broadcastPage, parts.BroadcastHomePage, i18n.T("It is approved."), func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.Approve(ctx(c), actor(c), id, seen)
	})
}

// watchApproval tells an open Confirm that its request is answered. One that is
// gone is news only to whoever asked: an approver's page stays as they read it.
func (h *Handler) watchApproval(c echo.Context, id int64) error {
	approval, err := h.Broadcasts.Approval(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	if (approval == nil && c.QueryParam("mine") == "true") || (approval != nil && approval.ApprovedAt != nil) {
		c.Response().Header().Set("HX-Trigger", broadcasts.ApprovalAnswered)
	}
	return c.NoContent(http.StatusNoContent)
}
