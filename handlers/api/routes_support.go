package api

import "example.com/sluice/handlers/internal/route"

func (h *Handler) supportRoutes() []route.Route {
	return nil
}
