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
		route.Post("/media", account.Operator, h.uploadMedia).Limit(content.MaxFileBytes).Within(10 * time.Minute),
		route.Get("/media/:id", account.Support, byID(h.Contents.File)),
		route.Get("/media/:id/file", account.Support, download.Media(h.Contents)).Within(10 * time.Minute),

		route.Get("/broadcasts/:id/versions", account.Support, h.listVersions),
		route.Get("/broadcasts/:id/versions/:version", account.Support, onVersion(h.Broadcasts.Version)),
		route.Post("/broadcasts/:id/versions/:version/restore", account.Operator, onVersion(h.Broadcasts.Restore)),
		route.Get("/broadcasts/:id/diff", account.Support, h.diffVersions),
		route.Put("/broadcasts/:id/slips/:slip/accepted", account.Operator, h.acceptSlip(true)),
		route.Delete("/broadcasts/:id/slips/:slip/accepted", account.Operator, h.acceptSlip(false)),
	}
}
