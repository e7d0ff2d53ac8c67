// Package console serves the screens that people use.
package console

import (
	"errors"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/alert"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/sandbox"
)

// formMemory is how much of an upload is kept in memory; the rest goes to a temporary file.
const formMemory = 1 << 20

// Handler holds what the screens call.
type Handler struct {
	Accounts   *account.Store
	Bots       *bot.Store
	Audience   *audience.Store
	Contents   *content.Store
	Outbox     *outbox.Store
	Broadcasts *broadcast.Store
	Alerts     *alert.Store
	Sandbox    *sandbox.Sandbox
	PublicURL  string
}

// Routes returns the console's part of the route table.
func (h *Handler) Routes() []route.Route {
	routes := slices.Concat(h.accountRoutes(), h.botRoutes(), h.audienceRoutes(), h.broadcastRoutes(), h.composerRoutes(), h.supportRoutes())
	for i := range routes {
		routes[i].Handle = withForm(routes[i].Handle)
	}
	return routes
}

// withForm reads a posted form before handle runs. FormValue would hide a
// failure, and a form that was cut short would pass for one with empty fields.
func withForm(handle echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := c.Request().ParseForm()
		if err == nil {
			err = c.Request().ParseMultipartForm(formMemory)
		}
		if err == nil || errors.Is(err, http.ErrNotMultipart) {
			return handle(c)
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return err
		}
		return models.Invalid("", "The form or the address arrived damaged. Go back and try again.")
	}
}
