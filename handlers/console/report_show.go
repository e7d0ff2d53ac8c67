package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/reports"
)

func (h *Handler) showReport(c echo.Context, id int64) error {
	report, err := h.Broadcasts.Report(ctx(c), actor(c), id)
	if models.CodeOf(err) == models.CodeConflict {
		return h.redirect(c, parts.BroadcastHomePage.URL(id), i18n.Text{})
	}
	if err != nil {
		return err
	}
	results, err := h.Broadcasts.Results(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	return h.render(c, reports.Broadcast(report, results))
}

func (h *Handler) showAftermath(c echo.Context, id int64) error {
	aftermath, err := h.Broadcasts.Aftermath(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	return h.render(c, reports.Aftermath(aftermath))
}

func (h *Handler) showTimeline(c echo.Context, id int64) error {
	b, err := h.Broadcasts.Get(ctx(c), actor(c), id)
	if err != nil {
		return err
	}
	entries, err := h.Accounts.Timeline(ctx(c), actor(c), b.BotID, id)
	if err != nil {
		return err
	}
	return h.render(c, broadcasts.Timeline(b, entries))
}
