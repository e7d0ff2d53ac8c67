// Package console serves the screens that people use.
package console

import (
	"slices"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/usecases"
	"example.com/sluice/models"
)

// Handler holds what the screens call.
type Handler struct {
	usecases.Stores
	PublicURL string
	// WriteOutage says why the database takes no writes, if it takes none.
	WriteOutage func() models.Outage
}

// The usual reasons for which a form carries nothing of what the person saw.
const (
	nothingSeenNew     = "it adds a thing, and changes none"
	nothingSeenOwn     = "it concerns only the person's own sign-in"
	nothingSeenReads   = "it only reads"
	nothingSeenOptOut  = "an opt-out holds, whatever has changed"
	nothingSeenSandbox = "it acts in the simulator"
)

// Routes returns the console's part of the route table.
func (h *Handler) Routes() []route.Route {
	routes := slices.Concat(h.accountRoutes(), h.botRoutes(), h.audienceRoutes(), h.tagRoutes(), h.sourceRoutes(), h.broadcastRoutes(), h.composerRoutes(), h.sheetRoutes(), h.supportRoutes(), h.inboxRoutes())
	for i := range routes {
		routes[i].Handle = withForm(routes[i].Handle)
	}
	return routes
}
