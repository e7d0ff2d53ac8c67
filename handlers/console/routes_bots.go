package console

import "example.com/sluice/handlers/internal/route"

func (h *Handler) botRoutes() []route.Route {
	return nil
}
