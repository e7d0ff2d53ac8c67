package api

import (
	"time"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/internal/sheetexport"
	"example.com/sluice/models/account"
	"example.com/sluice/models/importer"
)

// contentLimit holds fifty variants at Telegram's largest, escaped as JSON.
const contentLimit = 8 << 20

func (h *Handler) broadcastRoutes() []route.Route {
	b := h.Broadcasts
	return []route.Route{
		route.Get("/broadcasts", account.ReadReports, h.listBroadcasts),
		route.Post("/broadcasts", account.DraftBroadcasts, h.createBroadcast).Limit(contentLimit),
		route.Get("/broadcasts/:id", account.ReadReports, byID(b.Watch)),
		route.Patch("/broadcasts/:id", account.DraftBroadcasts, h.reviseBroadcast),
		route.Delete("/broadcasts/:id", account.DraftBroadcasts, h.deleteBroadcast),
		route.Post("/broadcasts/:id/duplicate", account.DraftBroadcasts, h.duplicateBroadcast),
		route.Put("/broadcasts/:id/content", account.DraftBroadcasts, h.saveContent).Limit(contentLimit),
		route.Get("/broadcasts/:id/sheet", account.ReadReports, byID(b.SheetSummary)),
		route.Put("/broadcasts/:id/sheet", account.DraftBroadcasts, h.attachSheet).Limit(importer.MaxBytes).Within(fileTime),
		route.Delete("/broadcasts/:id/sheet", account.DraftBroadcasts, byID(b.RemoveSheet)),
		route.Get("/broadcasts/:id/sheet/report", account.ReadReports, byID(b.SheetReport)),
		route.Get("/broadcasts/:id/sheet/rows", account.ListSubscribers, h.listSheetRows),
		sheetexport.Route(b),
		route.Get("/broadcasts/:id/sheet/sample", account.ListSubscribers, onLine(b.RowSample)),
		route.Post("/broadcasts/:id/previews", account.DraftBroadcasts, onLine(b.Preview)),
		route.Get("/broadcasts/:id/previews", account.DraftBroadcasts, route.WithID("id", h.listPreviews)),
		route.Get("/broadcasts/:id/estimate", account.ReadReports, byID(b.Estimate)),
		route.Get("/broadcasts/:id/preflight", account.ReadReports, h.showPreflight),
		route.Get("/broadcasts/:id/approval", account.ReadReports, h.showApproval),
		route.Post("/broadcasts/:id/approval", account.DraftBroadcasts, h.requestApproval),
		route.Delete("/broadcasts/:id/approval", account.ApproveBroadcasts, byID(b.EndApproval)),
		route.Post("/broadcasts/:id/approve", account.ApproveBroadcasts, byIDWith(b.Approve)),
		route.Post("/broadcasts/:id/launch", account.LaunchBroadcasts, byIDWith(b.Launch)),
		route.Post("/broadcasts/:id/unschedule", account.LaunchBroadcasts, byID(b.Unschedule)),
		route.Post("/broadcasts/:id/pause", account.LaunchBroadcasts, byID(b.Pause)),
		route.Post("/broadcasts/:id/resume", account.LaunchBroadcasts, h.resumeBroadcast),
		route.Post("/broadcasts/:id/cancel", account.LaunchBroadcasts, byID(b.Cancel)),
		route.Patch("/broadcasts/:id/tuning", account.LaunchBroadcasts, byIDWith(b.Tune)),
		route.Get("/broadcasts/:id/progress", account.ReadReports, byID(b.Progress)),
		route.Get("/broadcasts/:id/results", account.ReadReports, byID(b.Results)),
		route.Post("/broadcasts/:id/answers/close", account.LaunchBroadcasts, byID(b.CloseAnswers)),
		route.Post("/broadcasts/:id/answers/open", account.LaunchBroadcasts, byID(b.OpenAnswers)),
		route.Get("/broadcasts/:id/deliveries", account.ListSubscribers, h.listDeliveries),
		route.Get("/broadcasts/:id/correct", account.AmendBroadcasts, h.estimateCorrection),
		route.Post("/broadcasts/:id/correct", account.AmendBroadcasts, h.correctBroadcast),
		route.Get("/broadcasts/:id/recall", account.AmendBroadcasts, byID(b.EstimateRecall)),
		route.Post("/broadcasts/:id/recall", account.AmendBroadcasts, byID(b.Recall)),

		route.Get("/review", account.ReadReports, h.listReviewGroups),
		route.Get("/review/deliveries", account.ReviewDeliveries, h.listCases),
		route.Post("/review/decisions", account.ReviewDeliveries, h.decide).Within(5 * time.Minute),

		route.Get("/bots/:bot/messages", account.LookUpChats, h.listDirect),
		route.Post("/bots/:bot/messages", account.SendDirectMessages, h.sendDirect).Limit(contentLimit),
		route.Get("/bots/:bot/messages/:id", account.SendDirectMessages, onDirect(h.Outbox.FindDirect)),
		route.Post("/bots/:bot/messages/:id/cancel", account.SendDirectMessages, onDirect(h.Outbox.CancelDirect)),
		route.Post("/bots/:bot/gate", account.SendDirectMessages, h.reportFlood),
	}
}
