package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/auditlog"
	"example.com/sluice/views/settings"
)

func (h *Handler) auditPage(c echo.Context) error {
	bots, err := h.Bots.List(ctx(c), actor(c))
	if err != nil {
		return err
	}
	props := settings.AuditProps{Query: c.QueryParams(), Bots: bots}
	page := func(c echo.Context) error { return h.render(c, settings.Audit(props)) }
	if props.Entries, err = auditlog.Page(c, h.Accounts); err != nil {
		return h.refuse(c, err, page)
	}
	return page(c)
}
