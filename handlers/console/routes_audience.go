package console

import (
	"time"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/importer"
)

func (h *Handler) audienceRoutes() []route.Route {
	const (
		formBytes = 1 << 20
		fileTime  = 30 * time.Minute
	)
	return []route.Route{
		route.Get("/subscribers", account.Operator, h.openSubscribers),
		route.Get("/bots/:bot/subscribers", account.Operator, h.listSubscribers),
		route.Get("/bots/:bot/subscribers/totals", account.Operator, h.countSubscribers),
		route.Get("/bots/:bot/subscribers/export", account.Operator, h.exportSubscribers).Within(fileTime),
		route.Get("/bots/:bot/subscribers/:chat", account.Support, h.showSubscriber),
		route.Get("/bots/:bot/subscribers/:chat/export", account.Operator, h.exportSubscriber).Within(fileTime),
		route.Post("/bots/:bot/subscribers/:chat/unsubscribe", account.Support, h.unsubscribeSubscriber).Blind(blindOptOut),
		route.Post("/bots/:bot/subscribers/:chat/restore", account.Operator, h.restoreSubscriber).Blind("it does nothing unless the chat is still unreachable"),
		route.Post("/bots/:bot/subscribers/:chat/resubscribe", account.Operator, h.resubscribeSubscriber),
		route.Post("/bots/:bot/subscribers/:chat/erase", account.Operator, h.eraseSubscriber).Within(fileTime).Blind(blindOptOut),
		route.Get("/bots/:bot/growth", account.Operator, h.showGrowth),
		route.Get("/bots/:bot/topics/:key/growth", account.Operator, h.showGrowthChart),

		route.Get("/bots/:bot/imports", account.Operator, h.listImports),
		route.Post("/bots/:bot/imports", account.Operator, h.uploadImport).Limit(importer.MaxBytes + formBytes).Within(fileTime).Blind(blindNew),
		route.Get("/bots/:bot/imports/opt-outs", account.Operator, h.showOptOutsUpload),
		route.Post("/bots/:bot/imports/opt-outs", account.Operator, h.uploadOptOuts).Limit(importer.MaxBytes + formBytes).Within(fileTime).Blind(blindNew),
		route.Get("/imports/:id", account.Operator, h.showImport),
		route.Post("/imports/:id/mapping", account.Operator, h.importStep(h.remapImport)).Within(fileTime),
		route.Post("/imports/:id/check", account.Operator, h.importStep(h.checkImport)).Within(fileTime),
		route.Post("/imports/:id/start", account.Operator, h.importStep(h.startImport)),
		route.Post("/imports/:id/cancel", account.Operator, h.importStep(h.cancelImport)),
		route.Get("/imports/:id/rejections.csv", account.Operator, h.exportRejections).Within(fileTime),

		route.Post("/bots/:bot/audience/estimate", account.Operator, h.estimateAudience).Blind(blindReads),
		route.Get("/bots/:bot/audience/choices", account.Operator, h.listRuleChoices),
		route.Get("/bots/:bot/audience/fields", account.Operator, h.copySegment),
		route.Get("/bots/:bot/segments", account.Operator, h.listSegments),
		route.Get("/bots/:bot/segments/new", account.Operator, h.showSegment),
		route.Post("/bots/:bot/segments", account.Operator, h.saveSegment).Blind(blindNew),
		route.Get("/bots/:bot/segments/:id", account.Operator, h.showSegment),
		route.Post("/bots/:bot/segments/:id", account.Operator, h.saveSegment),
		route.Post("/bots/:bot/segments/:id/delete", account.Operator, h.deleteSegment),
	}
}
