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
		route.Get("/subscribers", account.ListSubscribers, h.openSubscribers),
		route.Get("/bots/:bot/subscribers", account.ListSubscribers, h.listSubscribers),
		route.Get("/bots/:bot/subscribers/matches", account.ListSubscribers, h.listMatches),
		route.Get("/bots/:bot/subscribers/count", account.ListSubscribers, h.countMatches),
		route.Get("/bots/:bot/subscribers/totals", account.ReadAudiences, h.countSubscribers),
		route.Get("/bots/:bot/subscribers/export", account.ExportSubscribers, h.exportSubscribers).Within(fileTime),
		route.Get("/bots/:bot/subscribers/:chat", account.LookUpChats, h.showSubscriber),
		route.Get("/bots/:bot/subscribers/:chat/export", account.ExportSubscribers, h.exportSubscriber).Within(fileTime),
		route.Post("/bots/:bot/subscribers/:chat/unsubscribe", account.UnsubscribeChats, h.unsubscribeSubscriber).WithoutSeen(nothingSeenOptOut),
		route.Post("/bots/:bot/subscribers/:chat/restore", account.EditSubscribers, h.restoreSubscriber).WithoutSeen("it does nothing unless the chat is still unreachable"),
		route.Post("/bots/:bot/subscribers/:chat/resubscribe", account.EditSubscribers, h.resubscribeSubscriber),
		route.Post("/bots/:bot/subscribers/:chat/erase", account.EraseSubscribers, h.eraseSubscriber).Within(fileTime).WithoutSeen(nothingSeenOptOut),
		route.Get("/bots/:bot/growth", account.ReadAudiences, h.showGrowth),
		route.Get("/bots/:bot/topics/:key/growth", account.ReadAudiences, h.showGrowthChart),

		route.Get("/bots/:bot/imports", account.EditSubscribers, h.listImports),
		route.Post("/bots/:bot/imports", account.EditSubscribers, h.uploadImport).Limit(importer.MaxBytes + formBytes).Within(fileTime).WithoutSeen(nothingSeenNew),
		route.Get("/bots/:bot/imports/opt-outs", account.EditSubscribers, h.showOptOutsUpload),
		route.Post("/bots/:bot/imports/opt-outs", account.EditSubscribers, h.uploadOptOuts).Limit(importer.MaxBytes + formBytes).Within(fileTime).WithoutSeen(nothingSeenNew),
		route.Get("/imports/:id", account.EditSubscribers, h.showImport),
		route.Post("/imports/:id/mapping", account.EditSubscribers, h.importStep(h.remapImport)).Within(fileTime),
		route.Post("/imports/:id/check", account.EditSubscribers, h.importStep(h.checkImport)).Within(fileTime),
		route.Post("/imports/:id/start", account.EditSubscribers, h.importStep(h.startImport)),
		route.Post("/imports/:id/cancel", account.EditSubscribers, h.importStep(h.cancelImport)),
		route.Get("/imports/:id/undo", account.EditSubscribers, h.showUndo).Within(fileTime),
		route.Post("/imports/:id/undo", account.EditSubscribers, h.undoImport).Within(fileTime),
		route.Post("/imports/:id/undo/opt-outs", account.EditSubscribers, h.undoImportWithOptOuts).Within(fileTime),
		route.Get("/imports/:id/rejections.csv", account.EditSubscribers, h.exportRejections).Within(fileTime),

		route.Post("/bots/:bot/audience/estimate", account.ReadAudiences, h.estimateAudience).WithoutSeen(nothingSeenReads),
		route.Get("/bots/:bot/audience/choices", account.ReadAudiences, h.listRuleChoices),
		route.Get("/bots/:bot/audience/fields", account.ReadAudiences, h.showSegmentFields),
		route.Get("/bots/:bot/segments", account.ReadAudiences, h.listSegments),
		route.Get("/bots/:bot/segments/new", account.ReadAudiences, h.showSegment),
		route.Post("/bots/:bot/segments", account.EditAudiences, h.saveSegment).WithoutSeen(nothingSeenNew),
		route.Get("/bots/:bot/segments/:id", account.ReadAudiences, h.showSegment),
		route.Post("/bots/:bot/segments/:id", account.EditAudiences, h.saveSegment),
		route.Post("/bots/:bot/segments/:id/delete", account.EditAudiences, h.deleteSegment),
	}
}
