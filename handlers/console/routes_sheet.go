package console

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/internal/sheetexport"
	"example.com/sluice/models/account"
	"example.com/sluice/models/importer"
	"example.com/sluice/views/broadcasts"
)

func (h *Handler) sheetRoutes() []route.Route {
	return []route.Route{
		route.Get("/broadcasts/:id/sheet", account.DraftBroadcasts, h.sheetPage),
		route.Post("/broadcasts/:id/sheet", account.DraftBroadcasts, route.WithID("id", h.attachSheet)).Limit(importer.MaxBytes + formMemory).Within(broadcasts.SheetUploadTime),
		route.Post("/broadcasts/:id/sheet/remove", account.DraftBroadcasts, h.removeSheet),
		route.Get("/broadcasts/:id/sheet/report", account.ListSubscribers, route.WithID("id", h.sheetReport)),
		route.Get("/broadcasts/:id/sheet/rows", account.ListSubscribers, h.listSheetRows),
		route.Get("/broadcasts/:id/sheet/bubble", account.ListSubscribers, h.sheetBubble),
		sheetexport.Route(h.Broadcasts),
	}
}
