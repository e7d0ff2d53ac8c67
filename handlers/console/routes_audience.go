package console

import "example.com/sluice/handlers/internal/route"

func (h *Handler) audienceRoutes() []route.Route {
	return nil
}
