package handlers_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

// The policy below is written apart from the route table, on purpose. A new
// route is closed to strangers and to support until it is named here.
// A * stands for a path parameter.
var (
	openToAnyone = []string{
		"GET /healthz", "GET /readyz", "HEAD /healthz", "HEAD /readyz", "GET /metrics", "GET /static/*",
		"GET /sign-in", "POST /sign-in", "GET /setup/*", "POST /setup/*",
		"POST /webhooks/*",
		"GET /api/docs", "GET /api/v1/openapi.json", "GET /api/v1/openapi.yaml",
	}
	openToSupport = []string{
		"POST /sign-out", "GET /account", "POST /account", "GET /api/v1/me",
		"GET /api/v1/bots", "GET /api/v1/bots/*", "GET /api/v1/bots/*/topics",

		"GET /bots/*/subscribers/*", "POST /bots/*/subscribers/*/unsubscribe",
		"GET /api/v1/bots/*/subscribers/*", "GET /api/v1/bots/*/subscribers/*/history",
		"POST /api/v1/bots/*/subscribers/*/unsubscribe",

		"GET /api/v1/broadcasts/*/recipients/*", "GET /api/v1/lookup", "GET /lookup", "POST /lookup/unsubscribe",
		"GET /api/v1/failures", "GET /api/v1/broadcasts/*/report", "GET /api/v1/broadcasts/*/aftermath", "GET /api/v1/broadcasts/*/timeline",
		"GET /failures", "GET /broadcasts/*/report", "GET /broadcasts/*/aftermath", "GET /broadcasts/*/timeline",

		"GET /", "GET /broadcasts", "GET /broadcasts/*", "GET /broadcasts/*/waves",
		"GET /api/v1/broadcasts", "GET /api/v1/broadcasts/*", "GET /api/v1/broadcasts/*/approval",
		"GET /api/v1/broadcasts/*/estimate", "GET /api/v1/broadcasts/*/preflight",
		"GET /api/v1/broadcasts/*/progress", "GET /api/v1/review",

		"GET /broadcasts/*/versions", "GET /media/*", "GET /api/v1/media/*", "GET /api/v1/media/*/file",
		"GET /api/v1/broadcasts/*/versions", "GET /api/v1/broadcasts/*/versions/*", "GET /api/v1/broadcasts/*/diff",
	}
	// Whatever is about accounts, or about a bot, is for admins, but for the daily work with a bot.
	forAdmins = regexp.MustCompile(`^\w+ (/api/v1)?/(settings|users|tokens|audit|standby|alerts|bots)\b|^POST (/api/v1)?/sandbox$`)
	dailyWork = regexp.MustCompile(strings.Join([]string{
		`/bots/\*/(topics|subscribers|growth|imports|segments|audience|messages|gate)\b`,
		`^GET /bots(/\*)?$`,
		`^GET /api/v1/bots/\*/(stars|test-accounts)$`,
		`^POST /api/v1/bots/\*/updates$`,
	}, "|"))

	parameter = regexp.MustCompile(`:\w+`)
)

func nameOf(r route.Route) string { return r.Method + " " + parameter.ReplaceAllString(r.Path, "*") }

func leastRoleByPolicy(r route.Route) account.Role {
	switch name := nameOf(r); {
	case slices.Contains(openToAnyone, name):
		return route.Anyone
	case slices.Contains(openToSupport, name):
		return account.Support
	case forAdmins.MatchString(name) && !dailyWork.MatchString(name):
		return account.Admin
	}
	return account.Operator
}

func isAPI(r route.Route) bool { return strings.HasPrefix(r.Path, "/api/") }

// call names things that do not exist, so an allowed request changes nothing.
func call(client *apptest.Client, r route.Route) apptest.Answer {
	return client.Do(r.Method, parameter.ReplaceAllString(r.Path, "999"), "application/json", strings.NewReader("{}"))
}

func TestEachRoleIsRefusedWhatItMayNotDo(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	for _, role := range []account.Role{account.Support, account.Operator, account.Admin} {
		person, script := app.SignIn(role), app.Token(role, 0)
		holder := account.Actor{Role: role}
		for _, r := range handlers.Routes(app.Config) {
			client := person
			if isAPI(r) {
				client = script
			}
			switch least := leastRoleByPolicy(r); {
			case !holder.Has(least) || !holder.Has(r.Role):
				assert.Equal(t, http.StatusForbidden, call(client, r).Status, "%s as %s", nameOf(r), role)
			case r.Method == http.MethodGet && least != route.Anyone:
				assert.Contains(t, []int{200, 204, 303, 404, 422}, call(client, r).Status, "%s as %s", nameOf(r), role)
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
		case leastRoleByPolicy(r) == route.Anyone:
		case isAPI(r):
			assert.Equal(t, http.StatusUnauthorized, call(stranger, r).Status, nameOf(r))
			assert.Equal(t, http.StatusUnauthorized, call(person, r).Status, "%s with a cookie", nameOf(r))
		default:
			assert.Regexp(t, `^/sign-in`, call(stranger, r).Location(), nameOf(r))
			assert.Regexp(t, `^/sign-in`, call(script, r).Location(), "%s with a token", nameOf(r))
		}
	}
}

func TestTokenOfOneBotReachesNothingOfAnother(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	require.NoError(t, app.DB.With(t.Context()).Exec(`
		INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'foreign_bot', '', 'off'), (2, 'own_bot', '', 'off');
		INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News')`).Error)
	draft := app.Token(account.Operator, 1).JSON("POST", "/broadcasts", `{"bot_id": 1, "name": "foreign draft", "audience": {"topic": "news"},
		"content": {"default_language": "en", "variants": {"en": {"text": "Hello"}}}}`)
	require.Equal(t, http.StatusCreated, draft.Status, draft.Body)
	upload := app.Token(account.Operator, 1).Do("POST", "/api/v1/media?name=foreign.txt", "text/plain", strings.NewReader("foreign words"))
	require.Equal(t, http.StatusCreated, upload.Status, upload.Body)
	confined := app.Token(account.Admin, 2)

	for _, r := range handlers.Routes(app.Config) {
		// A write with no id could make something of the token's own.
		if !isAPI(r) || r.Role == route.Anyone || (r.Method != http.MethodGet && !parameter.MatchString(r.Path)) {
			continue
		}
		// Every id of 1 belongs to the other bot, or to nobody.
		answer := confined.Do(r.Method, parameter.ReplaceAllString(r.Path, "1"), "application/json", strings.NewReader("{}"))
		assert.NotContains(t, answer.Body, "foreign", nameOf(r))
		if parameter.MatchString(r.Path) {
			assert.Contains(t, []int{403, 404, 422}, answer.Status, nameOf(r))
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

func TestRouteTableKeepsToThePolicy(t *testing.T) {
	t.Parallel()
	roles := map[string]account.Role{}
	for _, r := range handlers.Routes(handlers.Config{}) {
		require.NotContains(t, roles, nameOf(r), "listed twice")
		roles[nameOf(r)] = r.Role
		assert.Contains(t, []account.Role{route.Anyone, account.Support, account.Operator, account.Admin}, r.Role, nameOf(r))
		// The use cases check roles too, so a request alone would not show a row that is too lax.
		assert.True(t, account.Actor{Role: r.Role}.Has(leastRoleByPolicy(r)), "%s is open to %s", nameOf(r), r.Role)
		assert.Positive(t, r.MaxBody, nameOf(r))
		assert.Positive(t, r.Timeout, nameOf(r))
	}
	for _, name := range openToAnyone {
		assert.Equal(t, route.Anyone, roles[name], name)
	}
	for _, name := range openToSupport {
		assert.Equal(t, account.Support, roles[name], name)
	}
}
