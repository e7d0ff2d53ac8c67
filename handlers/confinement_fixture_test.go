package handlers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/api"
	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/sender/simulator"
)

// ownerMark is in the name of everything that the owner has, and of nothing that the stranger has.
const ownerMark = "acme"

// The owner's chats. Only sharedChat is a subscriber of the stranger's bot too.
const (
	readerChat  = 1
	unknownChat = 2
	blockedChat = 3
	sharedChat  = 4
	testerChat  = 42
)

// confinement is an installation with two bots: the owner's and the stranger's.
// No sender runs but inside sendUntil, so nothing else changes the database.
type confinement struct {
	t   *testing.T
	app *apptest.App
	// telegram is Telegram's side of the owner's bot.
	telegram *simulator.Bot
	// bot and strangersBot are paths, as /bots/1.
	bot, strangersBot resource
	// owners has a token of each role for the owner's bot. stranger and unconfined are admins.
	owners               map[account.Role]*apptest.Client
	stranger, unconfined *apptest.Client

	router *echo.Echo
	// tried has the names of the routes that have had a case.
	tried       map[string]bool
	digestQuery string
}

// resource is something that the API has made.
type resource struct {
	id   int64
	path string
}

func newConfinement(t *testing.T) *confinement {
	app := apptest.Start(t)
	c := &confinement{t: t, app: app, unconfined: app.Token(account.Admin, 0), router: echo.New(), tried: map[string]bool{}}
	for _, r := range handlers.Routes(app.Config) {
		c.router.Add(r.Method, r.Path, echo.NotFoundHandler)
	}
	c.digestQuery = digestQuery(t, app)

	c.telegram = app.Telegram.AddBot(simulator.BotConfig{Username: ownerMark + "_bot", Stars: 100})
	c.bot = c.must(c.unconfined, post("/bots", `{"token":%q,"updates":"poll"}`, c.telegram.Token())).under("/bots")
	c.owners = map[account.Role]*apptest.Client{}
	for _, role := range []account.Role{account.Support, account.Operator, account.Admin} {
		c.owners[role] = app.Token(role, c.bot.id)
	}

	token := app.Telegram.AddBot(simulator.BotConfig{}).Token()
	c.strangersBot = c.must(c.unconfined, post("/bots", `{"token":%q,"updates":"off"}`, token)).under("/bots")
	c.stranger = app.Token(account.Admin, c.strangersBot.id)
	c.must(c.stranger, post(c.strangersBot.path+"/topics", `{"key":"news","name":"News"}`))
	c.must(c.stranger, put(fmt.Sprint(c.strangersBot.path, "/subscribers/", sharedChat), `{"topics":["news"],"consent":"made up"}`))
	return c
}

// apiRequest has a path without the API's prefix.
type apiRequest struct{ method, path, contentType, body string }

func (r apiRequest) String() string { return r.method + " " + r.path + " " + r.body }

func jsonRequest(method, path, format string, args ...any) apiRequest {
	return apiRequest{method, path, "application/json", fmt.Sprintf(format, args...)}
}

func get(path string) apiRequest    { return jsonRequest(http.MethodGet, path, "") }
func remove(path string) apiRequest { return jsonRequest(http.MethodDelete, path, "") }

func post(path, format string, args ...any) apiRequest {
	return jsonRequest(http.MethodPost, path, format, args...)
}

func put(path, format string, args ...any) apiRequest {
	return jsonRequest(http.MethodPut, path, format, args...)
}

func patch(path, format string, args ...any) apiRequest {
	return jsonRequest(http.MethodPatch, path, format, args...)
}

func upload(path, file string) apiRequest {
	return apiRequest{http.MethodPost, path, "text/plain", file}
}

func (r apiRequest) sendAs(client *apptest.Client) apptest.Answer {
	return client.Do(r.method, api.Prefix+r.path, r.contentType, strings.NewReader(r.body))
}

// success is an answer, with the few fields that lead from one request to the next.
type success struct {
	body       string
	ID         int64
	Status     string
	Previewed  bool
	Slips      []struct{ ID string }
	Items      []struct{ ID int64 }
	Version    int
	Recipients int
	Secret     string
}

func (s success) under(list string) resource { return resource{s.ID, fmt.Sprint(list, "/", s.ID)} }

// must requires a success. It is for setting up, and counts as no case.
func (c *confinement) must(client *apptest.Client, r apiRequest) (s success) {
	c.t.Helper()
	answer := r.sendAs(client)
	require.Less(c.t, answer.Status, http.StatusMultipleChoices, "%s: %s", r, answer.Body)
	if strings.HasPrefix(answer.Header.Get("Content-Type"), "application/json") {
		s = apptest.Decode[success](answer, answer.Status)
	}
	s.body = answer.Body
	return s
}

// changesNothing checks that a request gets exactly this status, tells nothing of the owner and changes nothing.
func (c *confinement) changesNothing(client *apptest.Client, status int, r apiRequest) {
	c.t.Helper()
	rows, calls := c.digest(), c.telegram.Calls()
	answer := r.sendAs(client)
	assert.Equal(c.t, status, answer.Status, "%s: %s", r, answer.Body)
	assert.NotContains(c.t, answer.Body, ownerMark, r)
	assert.Equal(c.t, rows, c.digest(), "%s changed the database", r)
	assert.Equal(c.t, calls, c.telegram.Calls(), "%s called Telegram as the owner's bot", r)
}

// try counts a request as its route's case, and returns the owner's token with the route's least role.
func (c *confinement) try(r apiRequest) (owner *apptest.Client) {
	c.t.Helper()
	path, _, _ := strings.Cut(api.Prefix+r.path, "?")
	found := c.router.NewContext(nil, nil)
	c.router.Router().Find(r.method, path, found)
	name := r.method + " " + found.Path()
	c.tried[name] = true
	return c.owners[leastRole(c.t, name)]
}

// owned is the usual case: 403 for the stranger, and then a success for the owner.
func (c *confinement) owned(r apiRequest) success {
	c.t.Helper()
	c.changesNothing(c.stranger, http.StatusForbidden, r)
	return c.must(c.try(r), r)
}

// hidden is owned for what does not exist as far as the stranger can see.
func (c *confinement) hidden(r apiRequest) success {
	c.t.Helper()
	c.changesNothing(c.stranger, http.StatusNotFound, r)
	return c.must(c.try(r), r)
}

// filtered is the case of a list that both may read. Only the owner's has the mark.
func (c *confinement) filtered(path, mark string) {
	c.t.Helper()
	rows := c.digest()
	assert.NotContains(c.t, c.must(c.stranger, get(path)).body, mark, path)
	assert.Equal(c.t, rows, c.digest(), "%s changed the database", path)
	assert.Contains(c.t, c.must(c.try(get(path)), get(path)).body, mark, path)
}

// installationWide is the case of what belongs to no bot, and so needs a token that is not confined.
func (c *confinement) installationWide(r apiRequest) success {
	c.t.Helper()
	c.changesNothing(c.stranger, http.StatusForbidden, r)
	c.changesNothing(c.try(r), http.StatusForbidden, r)
	return c.must(c.unconfined, r)
}

// sendUntil runs a sender until what is at the path is done.
func (c *confinement) sendUntil(path string, done func(success) bool) {
	c.t.Helper()
	stop := c.app.StartSender()
	defer stop()
	deadline := time.Now().Add(time.Minute)
	for got := c.must(c.unconfined, get(path)); !done(got); got = c.must(c.unconfined, get(path)) {
		require.True(c.t, time.Now().Before(deadline), "%s stays at %s", path, got.body)
		time.Sleep(10 * time.Millisecond)
	}
}

func hasStatus(status string) func(success) bool {
	return func(s success) bool { return s.Status == status }
}

// digestQuery returns a query for a hash of each table. It leaves out only when a token was last used.
func digestQuery(t *testing.T, app *apptest.App) (query string) {
	require.NoError(t, app.DB.With(t.Context()).Raw(`
		SELECT string_agg(format(
			'SELECT %L || '' '' || md5(COALESCE(string_agg(r, '''' ORDER BY r), '''')) FROM (SELECT (to_jsonb(t.*) - %L::text)::text AS r FROM %I t) AS rows',
			tablename, CASE tablename WHEN 'api_tokens' THEN 'last_used_at' ELSE '' END, tablename), ' UNION ALL ')
		FROM pg_tables WHERE schemaname = current_schema()`).Scan(&query).Error)
	return query + " ORDER BY 1"
}

func (c *confinement) digest() (tables []string) {
	c.t.Helper()
	require.NoError(c.t, c.app.DB.With(c.t.Context()).Raw(c.digestQuery).Scan(&tables).Error)
	return tables
}
