// Package console serves the screens that people use.
package console

import (
	"slices"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/alert"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/content"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/standby"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/sandbox"
)

// Handler holds what the screens call.
type Handler struct {
	Accounts    *account.Store
	Bots        *bot.Store
	Connections *connection.Store
	Subscribers *subscriber.Store
	Imports     *importer.Store
	Audience    *audience.Store
	Contents    *content.Store
	Outbox      *outbox.Store
	Lanes       *lane.Store
	Broadcasts  *broadcast.Store
	Alerts      *alert.Store
	Sandbox     *sandbox.Sandbox
	Standby     *standby.Store
	PublicURL   string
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
	routes := slices.Concat(h.accountRoutes(), h.botRoutes(), h.audienceRoutes(), h.broadcastRoutes(), h.composerRoutes(), h.supportRoutes())
	for i := range routes {
		routes[i].Handle = withForm(routes[i].Handle)
	}
	return routes
}
