package e2e

import (
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

func TestAdminManagesAccountsInABrowser(t *testing.T) {
	t.Parallel()
	b := newSite(t).serve().browser()
	b.visit("/sign-in")
	b.awaitText("There is no account yet")
	b.screenshot("sign-in")
	b.signInAs("admin")

	b.press("Settings")
	b.press("Add user")
	b.fill("username", "helpdesk")
	b.fill("password", testPassword)
	b.press("Add user")
	b.awaitText("helpdesk can now sign in")
	b.screenshot("users")

	b.press("Add user")
	b.fill("username", "Helpdesk")
	b.fill("password", testPassword)
	b.press("Add user")
	require.Equal(t, "There is already a user called helpdesk.", b.text("dialog[open] [data-refusal]"))
	b.screenshot("user-refused")
	b.press("Go back")
	b.press("helpdesk")
	b.awaitText("Change the role")
	b.screenshot("user")

	b.visit("/settings/tokens")
	b.press("New token")
	b.fill("name", "Made-up shop")
	b.press("Make the token")
	secret := b.text("#new-token code")
	require.Regexp(t, `^sluice_\w+$`, secret)
	b.screenshot("tokens")
	b.do(chromedp.Reload())
	b.await("a reload to make no second token", `!document.querySelector("#new-token") && document.querySelectorAll("tbody tr").length === 1`)
	b.press("Revoke")
	b.press("Revoke")
	b.awaitText("The token is revoked")
	require.NotContains(t, b.text("main"), secret)

	theme := read(b, chromedp.Evaluate[string](`document.documentElement.dataset.bsTheme`))
	b.click("[data-switch-theme]")
	b.press("Audit log")
	b.awaitText(`Revoked the token "Made-up shop"`)
	require.NotEqual(t, theme, read(b, chromedp.Evaluate[string](`document.documentElement.dataset.bsTheme`)))
	b.screenshot("audit")
}

// watchAccountPage makes a page that never changes refresh itself, as ui.Live would.
const watchAccountPage = `{
	const region = document.querySelector("main .narrow");
	const attributes = { id: "region", "data-live": "", "hx-get": "/account", "hx-trigger": "every 100ms", "hx-select": ".card", "hx-sync": "this:drop" };
	for (const [name, value] of Object.entries(attributes)) region.setAttribute(name, value);
	window.answers = 0;
	document.addEventListener("htmx:afterOnLoad", () => window.answers++);
	htmx.process(region);
}`

func TestLivePageSparesInputAndSaysWhenItCannotRefresh(t *testing.T) {
	t.Parallel()
	server := newSite(t).serve()
	b := server.browser()
	b.expectError(`net::ERR_|htmx:|\b401\b`)
	b.signInAs("support")
	b.visit("/account")

	b.fill("password", "half typed")
	b.do(chromedp.Evaluate[chromedp.Void](watchAccountPage))
	b.await("some refreshes", `window.answers > 2`)
	require.Equal(t, "half typed", read(b, chromedp.Evaluate[string](`document.getElementById("password").value`)))

	b.do(chromedp.Evaluate[chromedp.Void](`void fetch("/sign-out", { method: "POST" })`))
	b.awaitText("Your sign-in has ended. Sign in again in a new tab")
	b.screenshot("sign-in-ended")
	form := jsString(url.Values{"username": {b.text("h1")}, "password": {testPassword}}.Encode())
	b.do(chromedp.Evaluate[chromedp.Void](`void fetch("/sign-in", { method: "POST", redirect: "manual", body: new URLSearchParams(` + form + `) })`))
	b.await("the message to go", `document.getElementById("trouble").hidden`)

	server.stop()
	b.awaitText("Sluice cannot be reached")
}
