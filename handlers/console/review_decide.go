package console

import (
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/ui"
)

// decisionFlash confirms a decision on an amount such as "3 edits".
func decisionFlash(decision outbox.Decision, amount i18n.Text) i18n.Text {
	switch decision {
	case outbox.MarkSent:
		return i18n.T("Marked %s as sent. You can undo that under “Already decided”.", amount)
	case outbox.GiveUp:
		return i18n.T("Gave up on %s. You can undo that under “Already decided”.", amount)
	case outbox.SendAgain:
		return i18n.T("Queued %s again.", amount)
	case outbox.Undo:
		return i18n.T("Put %s back in Review.", amount)
	}
	return i18n.Text{}
}

func (h *Handler) decideOnAll(c echo.Context) error {
	selection, _, err := route.Filtered[outbox.Selection](c)
	if err != nil {
		return err
	}
	decision, next := outbox.Decision(c.Param("decision")), string(ui.SectionReview)
	if selection.Status == outbox.Failed && selection.BroadcastID != 0 && decision == outbox.SendAgain {
		next = parts.BroadcastHomePage.URL(selection.BroadcastID)
	}
	return h.decide(c, selection, decision, next, h.reviewCasesPage)
}

func (h *Handler) decideOnOne(c echo.Context) error {
	selection, page, err := route.Filtered[outbox.Selection](c)
	if err != nil {
		return err
	}
	next := parts.ReviewPageAddress(selection, page.After)
	// Zero would name no delivery, and so the whole selection.
	if selection.DeliveryID, err = route.ID(c, "id"); err != nil || selection.DeliveryID == 0 {
		return models.NotFound("There is no such delivery.")
	}
	return h.decide(c, selection, outbox.Decision(c.Param("decision")), next, h.reviewCasesPage)
}

// decide carries out a form's decision and goes on to next, or shows on page why it was refused.
func (h *Handler) decide(c echo.Context, selection outbox.Selection, decision outbox.Decision, next string, page echo.HandlerFunc) error {
	request := outbox.DecisionRequest{Selection: selection, Decision: decision, AcceptDuplicates: c.FormValue("accept_duplicates") == "true"}
	if shown := c.FormValue("as_of"); shown != "" {
		asOf, err := time.Parse(time.RFC3339, shown)
		if err != nil {
			return h.refuse(c, errDamagedForm, page)
		}
		request.AsOf = &asOf
	}
	decided, err := h.Outbox.Decide(ctx(c), actor(c), request)
	if err != nil {
		return h.refuse(c, err, page)
	}
	done := decisionFlash(decision, selection.Kind.Counted(decided.Count))
	return h.redirect(c, next, i18n.Sentences(done, decided.Waits))
}
