package api

import "example.com/sluice/handlers/internal/route"

func (h *Handler) composerRoutes() []route.Route {
	return nil
}
