package api

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) sourceRoutes() []route.Route {
	return []route.Route{
		route.Get("/bots/:bot/sources", account.ReadAudiences, route.WithID("bot", h.listSources)),
		route.Get("/bots/:bot/links", account.ReadAudiences, h.listLinks),
		route.Post("/bots/:bot/links", account.EditAudiences, route.WithID("bot", h.addLink)),
		route.Get("/bots/:bot/links/:id", account.ReadAudiences, route.WithID("bot", h.getLink)),
		route.Patch("/bots/:bot/links/:id", account.EditAudiences, route.WithID("bot", h.editLink)),
		route.Post("/bots/:bot/links/:id/archive", account.EditAudiences, route.WithID("bot", h.archiveLink(true))),
		route.Post("/bots/:bot/links/:id/restore", account.EditAudiences, route.WithID("bot", h.archiveLink(false))),
	}
}
