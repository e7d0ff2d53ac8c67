package console

import "example.com/sluice/handlers/internal/route"

func (h *Handler) accountRoutes() []route.Route {
	return nil
}
