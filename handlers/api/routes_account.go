package api

import (
	"example.com/sluice/handlers/internal/auditlog"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) accountRoutes() []route.Route {
	return []route.Route{
		route.Get("/me", account.Support, showCaller),

		route.Get("/users", account.Admin, h.listUsers),
		route.Post("/users", account.Admin, h.createUser),
		route.Get("/users/:id", account.Admin, h.showUser),
		route.Put("/users/:id/role", account.Admin, h.changeUserRole),
		route.Put("/users/:id/password", account.Admin, h.resetUserPassword),
		route.Delete("/users/:id", account.Admin, h.removeUser),

		route.Get("/tokens", account.Admin, h.listTokens),
		route.Post("/tokens", account.Admin, h.createToken),
		route.Delete("/tokens/:id", account.Admin, h.revokeToken),

		route.Get("/audit", account.Admin, h.listAudit),
		route.Get("/audit.csv", account.Admin, auditlog.Export(h.Accounts)).Within(auditlog.ExportTimeout),
	}
}
