package console

import (
	"time"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) broadcastRoutes() []route.Route {
	b := h.Broadcasts
	return []route.Route{
		route.Get("/", account.Support, h.overviewPage),
		route.Get("/broadcasts", account.Support, h.broadcastsPage),
		route.Get("/broadcasts/new", account.Operator, h.newBroadcastPage),
		route.Post("/broadcasts/new", account.Operator, h.createBroadcast).Blind(blindNew),
		route.Get("/broadcasts/:id", account.Support, h.broadcastPage),
		route.Get("/broadcasts/:id/waves", account.Support, h.broadcastWaves),
		route.Post("/broadcasts/:id/duplicate", account.Operator, h.duplicateBroadcast).Blind(blindNew),
		route.Post("/broadcasts/:id/delete", account.Operator, h.deleteDraft),

		route.Get("/broadcasts/:id/audience", account.Operator, h.draftAudiencePage),
		route.Post("/broadcasts/:id/audience", account.Operator, h.saveDraftAudience),
		route.Get("/broadcasts/:id/preview", account.Operator, h.previewStepPage),
		route.Post("/broadcasts/:id/preview", account.Operator, h.sendPreview),
		route.Get("/broadcasts/:id/options", account.Operator, h.draftOptionsPage),
		route.Post("/broadcasts/:id/options", account.Operator, h.saveDraftOptions),
		route.Post("/broadcasts/:id/cost", account.Operator, h.chooseCost),
		route.Post("/broadcasts/:id/stars-cap", account.Operator, h.capStars),
		route.Post("/broadcasts/:id/approval", account.Operator, h.steer(b.RequestApproval, "")),
		route.Get("/broadcasts/:id/approval-watch", account.Operator, route.WithID("id", h.watchApproval)),
		route.Post("/broadcasts/:id/approval/end", account.Operator, h.steer(b.EndApproval, "The request for approval is closed.")),
		route.Post("/broadcasts/:id/approve", account.Operator, h.approveBroadcast),
		route.Get("/broadcasts/:id/confirm", account.Operator, h.confirmPage),
		route.Post("/broadcasts/:id/confirm", account.Operator, h.launchBroadcast),

		route.Post("/broadcasts/:id/pause", account.Operator, h.steer(b.Pause, "")).Blind("stopping must work whatever has changed, and can be undone"),
		route.Post("/broadcasts/:id/resume", account.Operator, h.resumeBroadcast),
		route.Post("/broadcasts/:id/cancel", account.Operator, h.steer(b.Cancel, "The broadcast is cancelled.")),
		route.Post("/broadcasts/:id/unschedule", account.Operator, h.steer(b.Unschedule, "It is a draft again, and goes nowhere until you confirm it.")),
		route.Post("/broadcasts/:id/tuning", account.Operator, h.tuneBroadcast),

		route.Get("/review", account.Operator, h.reviewPage),
		route.Get("/review/deliveries", account.Operator, h.reviewCasesPage),
		route.Post("/review/deliveries/:id/:decision", account.Operator, h.decideOnOne),
		route.Post("/review/decisions/:decision", account.Operator, h.decideOnAll).Within(5 * time.Minute),
	}
}
