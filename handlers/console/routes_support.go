package console

import (
	"time"

	"example.com/sluice/handlers/internal/deliveryexport"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) supportRoutes() []route.Route {
	return []route.Route{
		route.Get("/lookup", account.LookUpChats, h.showLookup),
		route.Post("/lookup/unsubscribe", account.UnsubscribeChats, h.unsubscribeFromLookup).WithoutSeen(nothingSeenOptOut),

		route.Get("/failures", account.ReadReports, h.showFailures),
		route.Get("/broadcasts/:id/report", account.ReadReports, route.WithID("id", h.showReport)),
		route.Get("/broadcasts/:id/aftermath", account.ReadReports, route.WithID("id", h.showAftermath)),
		route.Get("/broadcasts/:id/timeline", account.ReadReports, route.WithID("id", h.showTimeline)),
		deliveryexport.Route(h.Broadcasts),

		route.Get("/broadcasts/:id/correct", account.AmendBroadcasts, route.WithID("id", h.showCorrection)),
		route.Post("/broadcasts/:id/correct", account.AmendBroadcasts, route.WithID("id", h.correctBroadcast)),
		route.Get("/broadcasts/:id/recall", account.AmendBroadcasts, route.WithID("id", h.showRecall)),
		route.Post("/broadcasts/:id/recall", account.AmendBroadcasts, route.WithID("id", h.recallBroadcast)),
		route.Post("/broadcasts/:id/amend-again", account.ReviewDeliveries, route.WithID("id", h.amendAgain)).Within(5 * time.Minute),

		route.Get("/settings/alerts", account.ManageAlerts, h.listAlertRules),
		route.Post("/settings/alerts", account.ManageAlerts, h.addAlertRule).WithoutSeen(nothingSeenNew),
		route.Post("/settings/alerts/:id", account.ManageAlerts, route.WithID("id", h.replaceAlertRule)),
		route.Post("/settings/alerts/:id/test", account.ManageAlerts, route.WithID("id", h.testAlertRule)),
		route.Post("/settings/alerts/:id/remove", account.ManageAlerts, route.WithID("id", h.removeAlertRule)),
	}
}
