package console

import "example.com/sluice/handlers/internal/route"

func (h *Handler) broadcastRoutes() []route.Route {
	return nil
}
