package api

import (
	"example.com/sluice/handlers/internal/auditlog"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/standby"
)

func (h *Handler) accountRoutes() []route.Route {
	return []route.Route{
		route.Get("/me", account.UseOwnAccount, showCaller),

		route.Get("/users", account.ManageAccess, h.listUsers),
		route.Post("/users", account.ManageAccess, h.createUser),
		route.Get("/users/:id", account.ManageAccess, route.WithID("id", h.showUser)),
		route.Put("/users/:id/role", account.ManageAccess, route.WithID("id", h.changeUserRole)),
		route.Put("/users/:id/password", account.ManageAccess, route.WithID("id", h.resetUserPassword)),
		route.Get("/users/:id/tokens", account.ManageAccess, route.WithID("id", h.listUserTokens)),
		route.Delete("/users/:id", account.ManageAccess, route.WithID("id", h.removeUser)),

		route.Get("/tokens", account.ManageAccess, h.listTokens),
		route.Post("/tokens", account.ManageAccess, h.createToken),
		route.Put("/tokens/:id/owner", account.ManageAccess, route.WithID("id", h.handOverToken)),
		route.Post("/tokens/:id/renew", account.ManageAccess, byID(h.Accounts.RenewToken)),
		route.Delete("/tokens/:id", account.ManageAccess, route.WithID("id", h.revokeToken)),

		route.Get("/standby", account.ManageInstallation, h.showStandby),
		route.Post("/standby/go-live", account.ManageInstallation, h.goLive).Limit(standby.MaxJournalBytes).Within(standby.GoLiveTimeout),

		route.Get("/audit", account.ReadAuditLog, h.listAudit),
		route.Get("/audit.csv", account.ReadAuditLog, auditlog.Export(h.Accounts)).Within(auditlog.ExportTimeout),
	}
}
