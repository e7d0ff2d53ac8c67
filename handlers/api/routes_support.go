package api

import (
	"example.com/sluice/handlers/internal/deliveryexport"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) supportRoutes() []route.Route {
	return []route.Route{
		route.Get("/broadcasts/:id/recipients/:chat", account.LookUpChats, h.showRecipient),
		route.Get("/lookup", account.LookUpChats, h.lookUpChat),

		route.Get("/failures", account.ReadReports, h.showFailures),
		route.Get("/broadcasts/:id/report", account.ReadReports, byID(h.Broadcasts.Report)),
		route.Get("/broadcasts/:id/aftermath", account.ReadReports, byID(h.Broadcasts.Aftermath)),
		route.Get("/broadcasts/:id/timeline", account.ReadReports, route.WithID("id", h.listTimeline)),
		route.Get("/broadcasts/:id/unamended", account.AmendBroadcasts, h.listUnamended),
		deliveryexport.Route(h.Broadcasts),

		route.Get("/alerts", account.ManageAlerts, h.listAlertRules),
		route.Post("/alerts", account.ManageAlerts, h.addAlertRule),
		route.Put("/alerts/:id", account.ManageAlerts, byIDWith(h.Alerts.Replace)),
		route.Delete("/alerts/:id", account.ManageAlerts, byID(h.Alerts.Remove)),
		route.Post("/alerts/:id/test", account.ManageAlerts, byID(h.Alerts.Test)),
	}
}
