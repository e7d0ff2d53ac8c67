package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

var tokenSecret = regexp.MustCompile(`sluice_[A-Z2-7]{26}`)

// makeToken returns a client with an admin's token that the visitor made in the console.
func (v visitor) makeToken(name string) apiClient {
	v.server.t.Helper()
	page := v.submit("/settings/tokens", url.Values{"name": {name}, "role": {"admin"}})
	page.ok()
	return v.server.api(string(tokenSecret.Find(page.body)))
}

func (c apiClient) role() string {
	c.t.Helper()
	return decode[struct{ Role string }](c.get("/me")).Role
}

func TestTokensEndWithTheirOwnersAccess(t *testing.T) {
	t.Parallel()
	server := newSite(t).serve()
	removed, demoted := server.newAdmin("removed").makeToken("first"), server.newAdmin("demoted").makeToken("second")
	stays := server.newAdmin("stays").makeToken("third")
	offspring := server.api(decode[struct{ Secret string }](removed.post("/tokens", object{"name": "made by a token", "role": "admin"})).Secret)

	stays.call(http.MethodDelete, "/users/1", nil).ok()
	removed.get("/me").refused(http.StatusUnauthorized)
	offspring.get("/me").refused(http.StatusUnauthorized)

	stays.put("/users/2/role", object{"role": "support"}).ok()
	demoted.post("/users", object{"username": "another", "password": testPassword, "role": "admin"}).refused(http.StatusForbidden)
	require.Contains(t, stays.put("/tokens/3/owner", object{"owner_id": 2}).refused(http.StatusUnprocessableEntity), "cannot own")
	stays.put("/users/2/role", object{"role": "admin"}).ok()
	require.Equal(t, "support", demoted.role(), "a promotion woke the token's old powers")
	require.Equal(t, "admin", stays.role())
}

func TestUpgradeBindsTokensOfThoseWhoLeftOrWereDemotedBefore(t *testing.T) {
	t.Parallel()
	site := newSiteAtRelease(t, "v0.1")
	site.backstage().exec(`
		INSERT INTO users (id, username, password_hash, role) OVERRIDING SYSTEM VALUE VALUES (7, 'demoted', '', 'operator');
		INSERT INTO api_tokens (id, name, secret_hash, hint, role, user_id, created_by) OVERRIDING SYSTEM VALUE
		VALUES (7, 'a', sha256('sluice_demoted'), '', 'admin', 7, 'demoted'), (8, 'b', sha256('sluice_left'), '', 'admin', 8, 'left')`)
	server := site.serve()

	require.Equal(t, "operator", server.api("sluice_demoted").role())
	left := server.api("sluice_left")
	require.Contains(t, left.get("/me").refused(http.StatusUnauthorized), "suspended")

	heir := server.api(strings.TrimSpace(site.output("token", "create", "--name", "c", "--role", "admin", "--owner", "made-up")))
	require.Equal(t, "made-up", decode[struct{ Owner string }](heir.post("/tokens/8/renew", nil)).Owner)
	require.Equal(t, "admin", left.role())
}

func TestAdminHandsTokensOverBeforeADemotionAndARemoval(t *testing.T) {
	t.Parallel()
	server := newSite(t).serve()
	leaver := server.newAdmin("made-up-leaver")
	shop, reports, laptop := leaver.makeToken("Made-up shop"), leaver.makeToken("Made-up reports"), leaver.makeToken("Made-up laptop")
	b := server.browser()
	b.signInAs("admin")
	handOver := func(form string, token int) {
		field := fmt.Sprintf("#%s_owner_of_%d", form, token)
		b.awaitVisible(field)
		b.do(chromedp.Evaluate[chromedp.Void](`void (document.querySelector(` + jsString(field) + `).value = "2")`))
	}

	b.visit("/settings/users/1")
	handOver("role", 1)
	b.click("[name=role][value=operator]")
	b.screenshot("user-with-tokens")
	b.press("Save role")
	b.awaitText("has the operator role")
	require.Equal(t, []string{"admin", "operator"}, []string{shop.role(), reports.role()})

	b.visit("/settings/users/1")
	b.press("Remove user")
	handOver("remove", 2)
	b.screenshot("user-removal")
	b.press("Remove")
	b.awaitText("The user is removed")
	require.Equal(t, "operator", reports.role())
	laptop.get("/me").refused(http.StatusUnauthorized)

	b.visit("/settings/tokens")
	b.awaitText("Revoked")
	b.screenshot("tokens-with-owners")
}
