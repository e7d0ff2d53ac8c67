// Package api serves the JSON API.
package api

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/usecases"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// Prefix is the path that the API is served under.
const Prefix = "/api/v1"

// Handler holds what the API calls.
type Handler struct {
	usecases.Stores
}

// Routes returns the API's part of the route table, with Prefix before each path.
func (h *Handler) Routes() []route.Route {
	routes := slices.Concat(h.accountRoutes(), h.botRoutes(), h.audienceRoutes(), h.tagRoutes(), h.sourceRoutes(), h.broadcastRoutes(), h.composerRoutes(), h.supportRoutes(), h.inboxRoutes(), documentRoutes())
	for i, r := range routes {
		routes[i].Path = Prefix + r.Path
		routes[i].Handle = func(c echo.Context) error {
			if err := checkQuery(r, c.Request().URL.RawQuery); err != nil {
				return err
			}
			route.SetSeen(c, c.Request().Header.Get(seenHeader))
			return r.Handle(answerContext{c})
		}
	}
	return routes
}

// Authenticate returns who acts with the bearer token. A session cookie counts for nothing here.
func (h *Handler) Authenticate(c echo.Context) (account.Actor, error) {
	words := strings.Fields(c.Request().Header.Get(echo.HeaderAuthorization))
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return account.Actor{}, models.Refuse(models.CodeUnauthorized, `Send an API token in the header "Authorization: Bearer TOKEN".`)
	}
	return h.Accounts.TokenActor(ctx(c), words[1])
}

// Fail answers with a problem document.
func Fail(c echo.Context, problem route.Problem) error {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, "application/problem+json")
	if problem.Status == http.StatusUnauthorized {
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	return c.JSON(problem.Status, problem)
}
