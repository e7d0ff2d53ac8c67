package api

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) supportRoutes() []route.Route {
	return []route.Route{
		route.Get("/broadcasts/:id/recipients/:chat", account.Support, route.WithID("chat", h.showRecipient)),
		route.Get("/lookup", account.Support, h.lookUpChat),
	}
}
