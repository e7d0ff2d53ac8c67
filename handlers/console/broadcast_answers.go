package console

import (
	"context"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/activity"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/parts"
)

// steerAnswers closes or opens them, and returns to the broadcast's page.
func (h *Handler) steerAnswers(useCase func(context.Context, account.Actor, int64) (activity.Results, error), flash i18n.Text) echo.HandlerFunc {
	return route.WithID("id", func(c echo.Context, id int64) error {
		if _, err := useCase(ctx(c), actor(c), id); err != nil {
			return h.refuse(c, err, h.broadcastPage)
		}
		return h.redirect(c, parts.BroadcastHomePage.URL(id), flash)
	})
}
