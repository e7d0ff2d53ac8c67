package api

import (
	"time"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/importer"
)

func (h *Handler) audienceRoutes() []route.Route {
	const (
		batchBytes = 16 << 20
		batchTime  = 2 * time.Minute
		fileTime   = 30 * time.Minute
	)
	return []route.Route{
		route.Get("/bots/:bot/subscribers", account.Operator, h.listSubscribers),
		route.Put("/bots/:bot/subscribers", account.Operator, h.putSubscribers).Limit(batchBytes).Within(batchTime),
		route.Get("/bots/:bot/subscribers/totals", account.Operator, h.countSubscribers),
		route.Get("/bots/:bot/subscribers/export", account.Operator, h.exportSubscribers).Within(fileTime),
		route.Get("/bots/:bot/subscribers/:chat", account.Support, h.getSubscriber),
		route.Put("/bots/:bot/subscribers/:chat", account.Operator, h.putSubscriber),
		route.Delete("/bots/:bot/subscribers/:chat", account.Operator, h.eraseSubscriber).Within(fileTime),
		route.Get("/bots/:bot/subscribers/:chat/history", account.Support, h.getSubscriberHistory),
		route.Get("/bots/:bot/subscribers/:chat/export", account.Operator, h.exportSubscriber).Within(fileTime),
		route.Post("/bots/:bot/subscribers/:chat/unsubscribe", account.Support, h.unsubscribeSubscriber),
		route.Post("/bots/:bot/subscribers/:chat/restore", account.Operator, h.restoreSubscriber),
		route.Post("/bots/:bot/subscribers/:chat/resubscribe", account.Operator, h.resubscribeSubscriber),
		route.Get("/bots/:bot/topics/:key/growth", account.Operator, h.getTopicGrowth),

		route.Post("/bots/:bot/updates", account.Operator, h.forwardUpdates).Limit(batchBytes).Within(batchTime),
		route.Get("/bots/:bot/updates/failed", account.Admin, h.listFailedUpdates),

		route.Get("/bots/:bot/imports", account.Operator, h.listImports),
		route.Post("/bots/:bot/imports", account.Operator, h.createImport).Limit(importer.MaxBytes).Within(fileTime),
		route.Get("/imports/:id", account.Operator, onImport(h.Imports.GetWithRemarks)),
		route.Put("/imports/:id/mapping", account.Operator, h.mapImport).Within(fileTime),
		route.Post("/imports/:id/check", account.Operator, onImport(h.Imports.Check)),
		route.Post("/imports/:id/start", account.Operator, onImport(h.Imports.Start)),
		route.Post("/imports/:id/cancel", account.Operator, onImport(h.Imports.Cancel)),
		route.Get("/imports/:id/rejections", account.Operator, h.listRejections),
		route.Get("/imports/:id/rejections.csv", account.Operator, h.exportRejections).Within(fileTime),

		route.Post("/bots/:bot/audience/estimate", account.Operator, h.estimateAudience),
		route.Get("/bots/:bot/audience/attributes", account.Operator, route.WithID("bot", h.listAttributeNames)),
		route.Get("/bots/:bot/audience/values", account.Operator, route.WithID("bot", h.listRuleChoices)),
		route.Get("/bots/:bot/segments", account.Operator, h.listSegments),
		route.Post("/bots/:bot/segments", account.Operator, h.createSegment),
		route.Get("/bots/:bot/segments/:id", account.Operator, h.getSegment),
		route.Put("/bots/:bot/segments/:id", account.Operator, h.replaceSegment),
		route.Delete("/bots/:bot/segments/:id", account.Operator, h.deleteSegment),
	}
}
