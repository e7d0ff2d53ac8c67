package api

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) tagRoutes() []route.Route {
	return []route.Route{
		route.Get("/bots/:bot/tags", account.ReadAudiences, route.WithID("bot", h.listTags)),
		route.Get("/bots/:bot/taggings", account.EditSubscribers, route.WithID("bot", h.listTaggings)),
		route.Post("/bots/:bot/taggings", account.EditSubscribers, route.WithID("bot", h.startTagging)),
		route.Get("/bots/:bot/taggings/:id", account.EditSubscribers, byTagging(h.Taggings.Get)),
		route.Post("/bots/:bot/taggings/:id/cancel", account.EditSubscribers, byTagging(h.Taggings.Cancel)),
		route.Post("/bots/:bot/taggings/:id/undo", account.EditSubscribers, byTagging(h.Taggings.Undo)),
	}
}
