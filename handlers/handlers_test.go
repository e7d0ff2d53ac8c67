package handlers_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
)

// startLogged returns an app and a way to read all that it has logged.
func startLogged(t *testing.T) (*apptest.App, func() string) {
	t.Parallel()
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	t.Cleanup(func() { file.Close() })
	app := apptest.Start(t, func(config *handlers.Config) {
		config.Log = slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	return app, func() string {
		text, err := os.ReadFile(file.Name())
		require.NoError(t, err)
		return string(text)
	}
}

func TestLogHoldsNoSecret(t *testing.T) {
	app, log := startLogged(t)
	link, err := app.Accounts.SetupToken(t.Context())
	require.NoError(t, err)
	person := app.Stranger()

	person.Get("/setup/" + link)
	person.Get("/setup/" + link + "/")
	person.Get("/mistyped/" + link + "?x=" + link)
	person.Post("/setup/"+link, url.Values{"username": {"first"}, "password": {apptest.Password}})
	script := app.Token(account.Admin, 0)
	id := script.JSON("GET", "/me", "").Header.Get("X-Request-Id")

	require.Contains(t, log(), "request_id="+id+" method=GET route=/api/v1/me status=200")
	require.Contains(t, log(), "route=/setup/:token status=303")
	for _, secret := range []string{link, apptest.Password, strings.TrimPrefix(script.Header.Get("Authorization"), "Bearer ")} {
		require.NotContains(t, log(), secret)
	}
}

func TestFaultIsLoggedAndNotShown(t *testing.T) {
	app, log := startLogged(t)
	person, script := app.SignIn(account.Admin), app.Token(account.Admin, 0)
	require.NoError(t, app.DB.With(t.Context()).Exec(`ALTER TABLE audit_entries RENAME TO gone`).Error)

	page, document := person.Get("/settings/audit"), script.JSON("GET", "/audit", "")

	for _, answer := range []apptest.Answer{page, document} {
		id := answer.Header.Get("X-Request-Id")
		require.Equal(t, http.StatusInternalServerError, answer.Status)
		require.Contains(t, answer.Body, id)
		require.NotContains(t, answer.Body, "audit_entries")
		require.Regexp(t, "level=ERROR.*"+id+".*audit_entries", log())
	}
}

func TestReadinessFollowsTheDatabase(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	require.Equal(t, http.StatusOK, app.Stranger().Get("/readyz").Status)

	app.DB.Close()

	require.Equal(t, http.StatusServiceUnavailable, app.Stranger().Get("/readyz").Status)
	require.Equal(t, http.StatusOK, app.Stranger().Get("/healthz").Status)
}

func TestUnknownAddressIsAnsweredInKind(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)

	page := app.SignIn(account.Support).Get("/nowhere")
	require.Equal(t, http.StatusNotFound, page.Status)
	require.Contains(t, page.Text("nav"), "Broadcasts")

	answer := app.Stranger().JSON("GET", "/nowhere", "")
	require.Equal(t, "application/problem+json", answer.Header.Get("Content-Type"))
	require.Equal(t, "Not Found", apptest.Decode[struct{ Title string }](answer, http.StatusNotFound).Title)
	require.Equal(t, http.StatusMethodNotAllowed, app.Stranger().JSON("DELETE", "/me", "").Status)
}

func TestPagesAreNeverCachedAndTheirAssetsForEver(t *testing.T) {
	t.Parallel()
	client := apptest.Start(t).Stranger()
	page := client.Get("/sign-in")
	require.Equal(t, "no-store", page.Header.Get("Cache-Control"))
	require.Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'self';")

	assets := page.Find("script, link, img").Map(func(_ int, s *goquery.Selection) string { return s.AttrOr("src", s.AttrOr("href", "")) })
	require.NotEmpty(t, assets)
	for _, address := range assets {
		assert.Contains(t, client.Get(address).Header.Get("Cache-Control"), "immutable", address)
		assert.Equal(t, "no-store", client.Get(address+"0").Header.Get("Cache-Control"), "another release's %s", address)
	}
	require.Equal(t, http.StatusNotFound, client.Get("/static/lib/").Status)
}
