package handlers_test

import (
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/api"
	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

// anyone is the least role of a route that needs no sign-in.
const anyone account.Role = "anyone"

var (
	// ranks has the roles from the lowest up.
	ranks     = []account.Role{anyone, account.Support, account.Operator, account.Admin}
	parameter = regexp.MustCompile(`:\w+`)
)

func nameOf(r route.Route) string { return r.Method + " " + r.Path }

func isAPI(r route.Route) bool { return strings.HasPrefix(r.Path, api.Prefix) }

// leastRole looks a route up in apiRoles and consoleRoles.
func leastRole(t *testing.T, name string) account.Role {
	t.Helper()
	at := slices.IndexFunc(ranks, func(role account.Role) bool {
		return slices.Contains(apiRoles[role], name) || slices.Contains(consoleRoles[role], name)
	})
	require.NotEqual(t, -1, at, "add %s to apiRoles or consoleRoles", name)
	return ranks[at]
}

func mayCall(t *testing.T, role account.Role, r route.Route) bool {
	t.Helper()
	return slices.Index(ranks, role) >= slices.Index(ranks, leastRole(t, nameOf(r)))
}

// pathToNothing fills a route's path with ids that do not exist.
func pathToNothing(r route.Route) string { return parameter.ReplaceAllString(r.Path, "999") }

func call(client *apptest.Client, r route.Route) apptest.Answer {
	return client.Do(r.Method, pathToNothing(r), "application/json", strings.NewReader("{}"))
}

func TestEveryRouteHasOneLeastRole(t *testing.T) {
	t.Parallel()
	var listed, served []string
	for _, role := range ranks {
		listed = slices.Concat(listed, apiRoles[role], consoleRoles[role])
	}
	for _, r := range handlers.Routes(handlers.Config{}) {
		served = append(served, nameOf(r))
	}
	slices.Sort(listed)
	slices.Sort(served)
	assert.Equal(t, listed, served)
	assert.Len(t, slices.Compact(listed), len(served), "a route is listed twice")
}

func TestEveryRouteHasLimits(t *testing.T) {
	t.Parallel()
	for _, r := range handlers.Routes(handlers.Config{}) {
		assert.Positive(t, r.MaxBody, nameOf(r))
		assert.Positive(t, r.Timeout, nameOf(r))
	}
}

// Use cases check roles too, which would hide a route that admits too many. So each request
// here announces too large a body: the route refuses that after the role, and before its handler.
func TestEachRouteAdmitsItsLeastRoleAndNoLower(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	server := handlers.New(app.Config)
	for _, role := range ranks {
		header := credentials(t, app, role)
		for _, r := range handlers.Routes(app.Config) {
			request := httptest.NewRequestWithContext(t.Context(), r.Method, pathToNothing(r), nil)
			request.Header, request.ContentLength = header.Clone(), math.MaxInt64
			answer := httptest.NewRecorder()
			server.ServeHTTP(answer, request)

			var want int
			switch {
			case mayCall(t, role, r):
				want = http.StatusRequestEntityTooLarge
			case role != anyone:
				want = http.StatusForbidden
			case isAPI(r):
				want = http.StatusUnauthorized
			default:
				want = http.StatusSeeOther
			}
			assert.Equal(t, want, answer.Code, "%s as %s", nameOf(r), role)
		}
	}
}

// credentials returns the headers of both a session and a token with the role.
func credentials(t *testing.T, app *apptest.App, role account.Role) http.Header {
	t.Helper()
	if role == anyone {
		return http.Header{}
	}
	signedIn := app.Stranger().Post("/sign-in", url.Values{"username": {app.SignIn(role).User.Username}, "password": {apptest.Password}})
	request := http.Request{Header: app.Token(role, 0).Header}
	for _, line := range signedIn.Header.Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		require.NoError(t, err)
		request.AddCookie(cookie)
	}
	return request.Header
}

func TestEachRoleIsRefusedOnlyWhatItMayNotDo(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	for _, role := range []account.Role{account.Support, account.Operator, account.Admin} {
		person, script := app.SignIn(role), app.Token(role, 0)
		for _, r := range handlers.Routes(app.Config) {
			client := person
			if isAPI(r) {
				client = script
			}
			switch {
			case !mayCall(t, role, r):
				assert.Equal(t, http.StatusForbidden, call(client, r).Status, "%s as %s", nameOf(r), role)
			case !mayCall(t, anyone, r) && nameOf(r) != "POST /sign-out":
				assert.Contains(t, []int{200, 201, 204, 303, 404, 409, 422}, call(client, r).Status, "%s as %s", nameOf(r), role)
			}
		}
	}
}

func TestStrangersAreRefusedEveryOtherRoute(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	stranger, person, script := app.Stranger(), app.SignIn(account.Admin), app.Token(account.Admin, 0)
	for _, r := range handlers.Routes(app.Config) {
		switch {
		case mayCall(t, anyone, r):
		case isAPI(r):
			assert.Equal(t, http.StatusUnauthorized, call(stranger, r).Status, nameOf(r))
			assert.Equal(t, http.StatusUnauthorized, call(person, r).Status, "%s with a cookie", nameOf(r))
		default:
			assert.Regexp(t, `^/sign-in`, call(stranger, r).Location(), nameOf(r))
			assert.Regexp(t, `^/sign-in`, call(script, r).Location(), "%s with a token", nameOf(r))
		}
	}
}

func TestOtherSitesCannotWriteOnAnyRoute(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	admin := app.SignIn(account.Admin)
	for _, header := range []http.Header{{"Sec-Fetch-Site": {"cross-site"}}, {"Origin": {"https://other.example"}}} {
		admin.Header = header
		for _, r := range handlers.Routes(app.Config) {
			if r.Method != http.MethodGet && r.Method != http.MethodHead {
				assert.Contains(t, call(admin, r).Body, "came from another site", nameOf(r))
			}
		}
	}
}
