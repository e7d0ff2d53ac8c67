package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views"
	"example.com/sluice/views/ui"
)

var decisionFlashes = map[outbox.Decision]string{
	outbox.MarkSent:  "Marked %s as sent.",
	outbox.GiveUp:    "Gave up on %s.",
	outbox.SendAgain: "Queued %s again.",
}

func (h *Handler) decideOnAll(c echo.Context) error {
	selection, _, err := route.Filtered[outbox.Selection](c)
	if err != nil {
		return err
	}
	next := string(ui.SectionReview)
	if selection.Status == outbox.Failed && selection.BroadcastID != 0 {
		next = views.BroadcastHomePage.URL(selection.BroadcastID)
	}
	return h.decide(c, selection, next)
}

func (h *Handler) decideOnOne(c echo.Context) error {
	selection, _, err := route.Filtered[outbox.Selection](c)
	if err != nil {
		return err
	}
	next := views.ReviewAddress(selection)
	// Zero would name no delivery, and so the whole selection.
	if selection.DeliveryID, err = route.ID(c, "id"); err != nil || selection.DeliveryID == 0 {
		return models.NotFound("delivery")
	}
	return h.decide(c, selection, next)
}

func (h *Handler) decide(c echo.Context, selection outbox.Selection, next string) error {
	ruling := outbox.Ruling{Selection: selection, Decision: outbox.Decision(c.Param("decision")), AcceptDuplicates: c.FormValue("accept_duplicates") == "true"}
	decided, err := h.Outbox.Decide(ctx(c), actor(c), ruling)
	if err != nil {
		return h.refuse(c, err, h.reviewCasesPage)
	}
	return h.redirect(c, next, fmt.Sprintf(decisionFlashes[ruling.Decision], ui.Plural(decided, "delivery", "deliveries")))
}
