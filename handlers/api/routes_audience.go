package api

import (
	"time"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/pool"
)

// fileTime is for a route that takes or gives a large file.
const fileTime = 30 * time.Minute

func (h *Handler) audienceRoutes() []route.Route {
	const (
		batchBytes = 16 << 20
		batchTime  = 2 * time.Minute
	)
	return []route.Route{
		route.Get("/bots/:bot/subscribers", account.ListSubscribers, h.listSubscribers),
		route.Put("/bots/:bot/subscribers", account.EditSubscribers, h.putSubscribers).Limit(batchBytes).Within(batchTime),
		route.Get("/bots/:bot/subscribers/count", account.ListSubscribers, h.countMatches),
		route.Get("/bots/:bot/subscribers/totals", account.ReadAudiences, h.countSubscribers),
		route.Get("/bots/:bot/subscribers/export", account.ExportSubscribers, h.exportSubscribers).Within(fileTime),
		route.Get("/bots/:bot/subscribers/:chat", account.LookUpChats, h.getSubscriber),
		route.Put("/bots/:bot/subscribers/:chat", account.EditSubscribers, h.putSubscriber),
		route.Delete("/bots/:bot/subscribers/:chat", account.EraseSubscribers, h.eraseSubscriber).Within(fileTime),
		route.Get("/bots/:bot/subscribers/:chat/history", account.LookUpChats, h.getSubscriberHistory),
		route.Get("/bots/:bot/subscribers/:chat/export", account.ExportSubscribers, h.exportSubscriber).Within(fileTime),
		route.Post("/bots/:bot/subscribers/:chat/unsubscribe", account.UnsubscribeChats, h.unsubscribeSubscriber),
		route.Post("/bots/:bot/subscribers/:chat/restore", account.EditSubscribers, h.restoreSubscriber),
		route.Post("/bots/:bot/subscribers/:chat/resubscribe", account.EditSubscribers, h.resubscribeSubscriber),
		route.Get("/bots/:bot/topics/:key/growth", account.ReadAudiences, h.getTopicGrowth),

		route.Post("/bots/:bot/updates", account.ForwardUpdates, h.forwardUpdates).Limit(batchBytes).Within(batchTime).Using(pool.Intake),
		route.Get("/bots/:bot/updates/failed", account.ManageBots, h.listFailedUpdates),

		route.Get("/bots/:bot/imports", account.EditSubscribers, h.listImports),
		route.Post("/bots/:bot/imports", account.EditSubscribers, h.createImport).Limit(importer.MaxBytes).Within(fileTime),
		route.Get("/imports/:id", account.EditSubscribers, byID(h.Imports.GetWithRemarks)),
		route.Put("/imports/:id/mapping", account.EditSubscribers, byIDWith(h.Imports.Map)).Within(fileTime),
		route.Post("/imports/:id/check", account.EditSubscribers, byID(h.Imports.Check)),
		route.Post("/imports/:id/start", account.EditSubscribers, byID(h.Imports.Start)),
		route.Post("/imports/:id/cancel", account.EditSubscribers, byID(h.Imports.Cancel)),
		route.Get("/imports/:id/undo", account.EditSubscribers, byID(h.Imports.PlanUndo)).Within(fileTime),
		route.Post("/imports/:id/undo", account.EditSubscribers, h.undoImport),
		route.Get("/imports/:id/rejections", account.EditSubscribers, h.listRejections),
		route.Get("/imports/:id/rejections.csv", account.EditSubscribers, h.exportRejections).Within(fileTime),

		route.Post("/bots/:bot/audience/estimate", account.ReadAudiences, h.estimateAudience),
		route.Get("/bots/:bot/audience/attributes", account.ReadAudiences, route.WithID("bot", h.listAttributeNames)),
		route.Get("/bots/:bot/audience/values", account.ReadAudiences, route.WithID("bot", h.listRuleChoices)),
		route.Get("/bots/:bot/segments", account.ReadAudiences, h.listSegments),
		route.Post("/bots/:bot/segments", account.EditAudiences, h.createSegment),
		route.Get("/bots/:bot/segments/:id", account.ReadAudiences, h.getSegment),
		route.Put("/bots/:bot/segments/:id", account.EditAudiences, h.replaceSegment),
		route.Delete("/bots/:bot/segments/:id", account.EditAudiences, h.deleteSegment),
	}
}
