package console

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) sourceRoutes() []route.Route {
	return []route.Route{
		route.Get("/bots/:bot/sources", account.ReadAudiences, h.showSources),
		route.Get("/bots/:bot/sources/figures", account.ReadAudiences, h.countSources),
		route.Get("/bots/:bot/links/new", account.EditAudiences, h.showNewLink),
		route.Post("/bots/:bot/links/new", account.EditAudiences, route.WithID("bot", h.addLink)).WithoutSeen(nothingSeenNew),
		route.Get("/bots/:bot/links/:id", account.ReadAudiences, h.showLink),
		route.Get("/bots/:bot/links/:id/figures", account.ReadAudiences, h.countLink),
		route.Post("/bots/:bot/links/:id", account.EditAudiences, h.editLink),
		route.Post("/bots/:bot/links/:id/archive", account.EditAudiences, h.archiveLink(true)),
		route.Post("/bots/:bot/links/:id/restore", account.EditAudiences, h.archiveLink(false)),
	}
}
