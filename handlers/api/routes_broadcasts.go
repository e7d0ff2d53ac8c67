package api

import (
	"time"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

// contentLimit holds fifty variants at Telegram's largest, escaped as JSON.
const contentLimit = 8 << 20

func (h *Handler) broadcastRoutes() []route.Route {
	b := h.Broadcasts
	return []route.Route{
		route.Get("/broadcasts", account.Support, h.listBroadcasts),
		route.Post("/broadcasts", account.Operator, h.createBroadcast).Limit(contentLimit),
		route.Get("/broadcasts/:id", account.Support, byID(b.Get)),
		route.Patch("/broadcasts/:id", account.Operator, h.reviseBroadcast),
		route.Delete("/broadcasts/:id", account.Operator, h.deleteBroadcast),
		route.Post("/broadcasts/:id/duplicate", account.Operator, h.duplicateBroadcast),
		route.Put("/broadcasts/:id/content", account.Operator, h.saveContent).Limit(contentLimit),
		route.Post("/broadcasts/:id/previews", account.Operator, byID(b.Preview)),
		route.Get("/broadcasts/:id/previews", account.Operator, route.WithID("id", h.listPreviews)),
		route.Get("/broadcasts/:id/estimate", account.Support, byID(b.Estimate)),
		route.Get("/broadcasts/:id/preflight", account.Support, h.showPreflight),
		route.Get("/broadcasts/:id/approval", account.Support, h.showApproval),
		route.Post("/broadcasts/:id/approval", account.Operator, h.requestApproval),
		route.Delete("/broadcasts/:id/approval", account.Operator, byID(b.EndApproval)),
		route.Post("/broadcasts/:id/approve", account.Operator, byIDWith(b.Approve)),
		route.Post("/broadcasts/:id/launch", account.Operator, byIDWith(b.Launch)),
		route.Post("/broadcasts/:id/unschedule", account.Operator, byID(b.Unschedule)),
		route.Post("/broadcasts/:id/pause", account.Operator, byID(b.Pause)),
		route.Post("/broadcasts/:id/resume", account.Operator, h.resumeBroadcast),
		route.Post("/broadcasts/:id/cancel", account.Operator, byID(b.Cancel)),
		route.Patch("/broadcasts/:id/tuning", account.Operator, byIDWith(b.Tune)),
		route.Get("/broadcasts/:id/progress", account.Support, byID(b.Progress)),
		route.Get("/broadcasts/:id/deliveries", account.Operator, h.listDeliveries),
		route.Get("/broadcasts/:id/correct", account.Operator, h.showCorrectionReach),
		route.Post("/broadcasts/:id/correct", account.Operator, h.correctBroadcast),
		route.Get("/broadcasts/:id/recall", account.Operator, byID(b.RecallReach)),
		route.Post("/broadcasts/:id/recall", account.Operator, byID(b.Recall)),

		route.Get("/review", account.Support, h.listReviewGroups),
		route.Get("/review/deliveries", account.Operator, h.listCases),
		route.Post("/review/decisions", account.Operator, h.decide).Within(5 * time.Minute),

		route.Post("/bots/:bot/messages", account.Operator, h.sendDirect),
		route.Get("/bots/:bot/messages/:id", account.Operator, onDirect(h.Outbox.FindDirect)),
		route.Post("/bots/:bot/messages/:id/cancel", account.Operator, onDirect(h.Outbox.CancelDirect)),
		route.Post("/bots/:bot/gate", account.Operator, h.reportFlood),
	}
}
