package api

import (
	"example.com/sluice/handlers/internal/deliveryexport"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) supportRoutes() []route.Route {
	return []route.Route{
		route.Get("/broadcasts/:id/recipients/:chat", account.Support, h.showRecipient),
		route.Get("/lookup", account.Support, h.lookUpChat),

		route.Get("/failures", account.Support, h.showFailures),
		route.Get("/broadcasts/:id/report", account.Support, byID(h.Broadcasts.Report)),
		route.Get("/broadcasts/:id/aftermath", account.Support, byID(h.Broadcasts.Aftermath)),
		route.Get("/broadcasts/:id/timeline", account.Support, route.WithID("id", h.listTimeline)),
		route.Get("/broadcasts/:id/unamended", account.Operator, h.listUnamended),
		deliveryexport.Route(h.Broadcasts),

		route.Get("/alerts", account.Admin, h.listAlertRules),
		route.Post("/alerts", account.Admin, h.addAlertRule),
		route.Put("/alerts/:id", account.Admin, byIDWith(h.Alerts.Replace)),
		route.Delete("/alerts/:id", account.Admin, byID(h.Alerts.Remove)),
		route.Post("/alerts/:id/test", account.Admin, byID(h.Alerts.Test)),
	}
}
