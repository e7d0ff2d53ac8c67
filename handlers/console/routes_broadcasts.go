package console

import (
	"time"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

func (h *Handler) broadcastRoutes() []route.Route {
	b := h.Broadcasts
	return []route.Route{
		route.Get("/", account.ReadReports, h.overviewPage),
		route.Get("/broadcasts", account.ReadReports, h.broadcastsPage),
		route.Get("/broadcasts/new", account.DraftBroadcasts, h.newBroadcastPage),
		route.Post("/broadcasts/new", account.DraftBroadcasts, h.createBroadcast).WithoutSeen(nothingSeenNew),
		route.Get("/broadcasts/:id", account.ReadReports, h.broadcastPage),
		route.Get("/broadcasts/:id/waves", account.ReadReports, h.broadcastWaves),
		route.Get("/broadcasts/:id/duplicate", account.DraftBroadcasts, h.duplicatePage),
		route.Post("/broadcasts/:id/duplicate", account.DraftBroadcasts, h.duplicateBroadcast).WithoutSeen(nothingSeenNew),
		route.Post("/broadcasts/:id/delete", account.DraftBroadcasts, h.deleteDraft),

		route.Get("/broadcasts/:id/audience", account.DraftBroadcasts, h.draftAudiencePage),
		route.Post("/broadcasts/:id/audience", account.DraftBroadcasts, h.saveDraftAudience),
		route.Get("/broadcasts/:id/preview", account.DraftBroadcasts, h.previewStepPage),
		route.Post("/broadcasts/:id/preview", account.DraftBroadcasts, route.WithID("id", h.sendPreview)),
		route.Get("/broadcasts/:id/options", account.DraftBroadcasts, h.draftOptionsPage),
		route.Post("/broadcasts/:id/options", account.DraftBroadcasts, h.saveDraftOptions),
		route.Post("/broadcasts/:id/cost", account.DraftBroadcasts, h.chooseCost),
		route.Post("/broadcasts/:id/stars-cap", account.DraftBroadcasts, h.capStars),
		route.Post("/broadcasts/:id/approval", account.DraftBroadcasts, h.steer(b.RequestApproval, i18n.Text{})),
		route.Get("/broadcasts/:id/approval-watch", account.DraftBroadcasts, route.WithID("id", h.watchApproval)),
		route.Post("/broadcasts/:id/approval/end", account.ApproveBroadcasts, h.steer(b.EndApproval, i18n.T("The request for approval is closed."))),
		route.Post("/broadcasts/:id/approve", account.ApproveBroadcasts, h.approveBroadcast),
		route.Get("/broadcasts/:id/confirm", account.DraftBroadcasts, h.confirmPage),
		route.Post("/broadcasts/:id/confirm", account.LaunchBroadcasts, h.launchBroadcast),

		route.Post("/broadcasts/:id/pause", account.LaunchBroadcasts, h.steer(b.Pause, i18n.Text{})).WithoutSeen("stopping must work whatever has changed, and can be undone"),
		route.Post("/broadcasts/:id/resume", account.LaunchBroadcasts, h.resumeBroadcast),
		route.Post("/broadcasts/:id/cancel", account.LaunchBroadcasts, h.steer(b.Cancel, i18n.T("The broadcast is cancelled."))),
		route.Post("/broadcasts/:id/unschedule", account.LaunchBroadcasts, h.steer(b.Unschedule, i18n.T("It is a draft again, and goes nowhere until you confirm it."))),
		route.Post("/broadcasts/:id/tuning", account.LaunchBroadcasts, h.tuneBroadcast),
		route.Post("/broadcasts/:id/answers/close", account.LaunchBroadcasts, h.steerAnswers(b.CloseAnswers, i18n.T("The answers are closed. Taps no longer count."))).WithoutSeen("it can be undone, and closing twice changes nothing"),
		route.Post("/broadcasts/:id/answers/open", account.LaunchBroadcasts, h.steerAnswers(b.OpenAnswers, i18n.T("The answers are open again."))).WithoutSeen("it can be undone, and opening twice changes nothing"),

		route.Get("/review", account.ReviewDeliveries, h.reviewPage),
		route.Get("/review/deliveries", account.ReviewDeliveries, h.reviewCasesPage),
		route.Post("/review/deliveries/:id/:decision", account.ReviewDeliveries, h.decideOnOne),
		route.Post("/review/decisions/:decision", account.ReviewDeliveries, h.decideOnAll).Within(5 * time.Minute),
	}
}
