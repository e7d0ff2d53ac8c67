package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

func TestTokenCreatePrintsOnlyATokenEvenOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	site := newSiteOn(t, dbtest.EmptyURL(t))

	got := site.run("token", "create", "--name", "Help desk", "--role", "support")
	require.Zero(t, got.exitCode)
	require.Regexp(t, `^\S{32,}\n$`, got.stdout)
	require.Empty(t, got.stderr)

	api := site.serve().api(strings.TrimSpace(got.stdout))
	require.Contains(t, api.get("/tokens").refused(http.StatusForbidden), "yours is support")

	got = site.run("token", "create", "--name", "Help desk", "--role", "owner")
	require.NotZero(t, got.exitCode)
	require.Contains(t, got.stderr, `"admin","operator","support"`)
	require.Empty(t, got.stdout)
}

func TestUserCommandsTakeThePasswordFromStandardInput(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	create := []string{"user", "create", "--username", "made-up", "--role", "admin"}

	require.Contains(t, site.run(create...).stderr, "standard input holds no password")
	require.NotZero(t, site.typing("short\n").run(create...).exitCode)
	site.typing("the first password\n").output(create...)
	require.NotZero(t, site.typing(testPassword).run(create...).exitCode, "a name was taken twice")

	require.Contains(t, site.typing(testPassword).run("user", "reset-password", "--username", "stranger").stderr, "no such user")
	site.typing(testPassword+"\r\n").output("user", "reset-password", "--username", "made-up")

	browser := site.serve().browser()
	browser.signIn("made-up", testPassword)
	browser.awaitText("Overview")
	browser.screenshot("first-sign-in")
}

func TestSimulateServesABotThatSluiceCanConnect(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	simulate := site.spawn("simulate", "--listen", "127.0.0.1:0", "--latency", "0s")
	url, botToken := simulate.awaitOutput(`listening on (\S+)\n`), simulate.awaitOutput(`such as (\S+)\n`)

	api := site.with("SLUICE_TELEGRAM_API_URL=" + url).serve().api(site.token("admin"))
	require.NotEmpty(t, api.connectBot(botSettings{Token: botToken, Updates: "off"}).Username)
	simulate.stop()
}

func TestVersionPrintsWhatTheBuildSet(t *testing.T) {
	t.Parallel()
	require.Equal(t, "sluice e2e\n", shell{t: t}.output("version"))
}
