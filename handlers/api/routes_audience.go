package api

import "example.com/sluice/handlers/internal/route"

func (h *Handler) audienceRoutes() []route.Route {
	return nil
}
