package api

import (
	"example.com/sluice/handlers/internal/auditlog"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/standby"
)

func (h *Handler) accountRoutes() []route.Route {
	return []route.Route{
		route.Get("/me", account.Support, showCaller),

		route.Get("/users", account.Admin, h.listUsers),
		route.Post("/users", account.Admin, h.createUser),
		route.Get("/users/:id", account.Admin, route.WithID("id", h.showUser)),
		route.Put("/users/:id/role", account.Admin, route.WithID("id", h.changeUserRole)),
		route.Put("/users/:id/password", account.Admin, route.WithID("id", h.resetUserPassword)),
		route.Get("/users/:id/tokens", account.Admin, route.WithID("id", h.listUserTokens)),
		route.Delete("/users/:id", account.Admin, route.WithID("id", h.removeUser)),

		route.Get("/tokens", account.Admin, h.listTokens),
		route.Post("/tokens", account.Admin, h.createToken),
		route.Put("/tokens/:id/owner", account.Admin, route.WithID("id", h.handOverToken)),
		route.Post("/tokens/:id/renew", account.Admin, byID(h.Accounts.RenewToken)),
		route.Delete("/tokens/:id", account.Admin, route.WithID("id", h.revokeToken)),

		route.Get("/standby", account.Admin, h.showStandby),
		route.Post("/standby/go-live", account.Admin, h.goLive).Limit(standby.MaxJournalBytes).Within(standby.GoLiveTimeout),

		route.Get("/audit", account.Admin, h.listAudit),
		route.Get("/audit.csv", account.Admin, auditlog.Export(h.Accounts)).Within(auditlog.ExportTimeout),
	}
}
