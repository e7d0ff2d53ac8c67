package console

import (
	"time"

	"example.com/sluice/handlers/internal/download"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

// composerFormLimit holds the longest text in every language, URL-encoded.
const composerFormLimit = 8 << 20

func (h *Handler) composerRoutes() []route.Route {
	return []route.Route{
		route.Get("/broadcasts/:id/write", account.Operator, h.showComposer),
		route.Post("/broadcasts/:id/write", account.Operator, h.postComposer).Limit(composerFormLimit),
		route.Get("/media/:id", account.Support, download.Media(h.Contents)).Within(10 * time.Minute),
	}
}
