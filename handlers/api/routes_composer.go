package api

import (
	"time"

	"example.com/sluice/handlers/internal/download"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
)

func (h *Handler) composerRoutes() []route.Route {
	return []route.Route{
		route.Post("/media", account.DraftBroadcasts, h.uploadMedia).Limit(content.MaxFileBytes).Within(10 * time.Minute),
		route.Get("/media/:id", account.ReadReports, byID(h.Contents.File)),
		route.Get("/media/:id/file", account.ReadReports, download.Media(h.Contents)).Within(10 * time.Minute),

		route.Get("/broadcasts/:id/versions", account.ReadReports, h.listVersions),
		route.Get("/broadcasts/:id/versions/:version", account.ReadReports, onVersion(h.Broadcasts.Version)),
		route.Post("/broadcasts/:id/versions/:version/restore", account.DraftBroadcasts, onVersion(h.Broadcasts.Restore)),
		route.Get("/broadcasts/:id/diff", account.ReadReports, h.diffVersions),
		route.Put("/broadcasts/:id/slips/:slip/accepted", account.DraftBroadcasts, h.acceptSlip(true)),
		route.Delete("/broadcasts/:id/slips/:slip/accepted", account.DraftBroadcasts, h.acceptSlip(false)),
	}
}
