package console

import (
	"time"

	"example.com/sluice/handlers/internal/download"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
	"example.com/sluice/views/composer"
)

const (
	// composerFormLimit holds the longest text in every language, URL-encoded.
	composerFormLimit = 8 << 20
	attachmentLimit   = content.MaxFileBytes + formMemory
)

func (h *Handler) composerRoutes() []route.Route {
	return []route.Route{
		route.Get("/broadcasts/:id/write", account.DraftBroadcasts, route.WithID("id", h.showComposer)),
		route.Post("/broadcasts/:id/write", account.DraftBroadcasts, route.WithID("id", h.postComposer)).Limit(composerFormLimit),
		route.Post("/broadcasts/:id/write/check", account.DraftBroadcasts, route.WithID("id", h.checkComposer)).Limit(composerFormLimit).WithoutSeen(nothingSeenReads),
		route.Post("/broadcasts/:id/write/files", account.DraftBroadcasts, route.WithID("id", h.attachFile)).Limit(attachmentLimit).Within(composer.UploadTime).WithoutSeen("it stores a file, which only a save attaches"),
		route.Get("/broadcasts/:id/versions", account.ReadReports, route.WithID("id", h.showVersions)),
		route.Post("/broadcasts/:id/versions/:version/restore", account.DraftBroadcasts, route.WithID("id", h.restoreVersion)),
		route.Post("/broadcasts/:id/slips/:slip", account.DraftBroadcasts, h.acceptSlip),
		route.Get("/media/:id", account.ReadReports, download.Media(h.Contents)).Within(10 * time.Minute),
	}
}
