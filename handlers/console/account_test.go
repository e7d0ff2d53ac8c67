package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
)

func credentialsOf(client *apptest.Client) url.Values {
	return url.Values{"username": {client.User.Username}, "password": {apptest.Password}}
}

func TestSignInLeadsBackButNeverAway(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	form := credentialsOf(app.SignIn(account.Admin))
	visitor := app.Stranger()
	page := visitor.Get(visitor.Get("/settings/audit?via=api").Location())
	form.Set("next", page.Find("[name=next]").AttrOr("value", ""))
	require.Equal(t, "/settings/audit?via=api", visitor.Post("/sign-in", form).Location())

	for _, away := range []string{"https://other.example", "//other.example", `/\other.example`, "/\t/other.example", "other"} {
		assert.Equal(t, "/", visitor.Get("/sign-in?next="+url.QueryEscape(away)).Location(), away)
	}
}

func TestWrongPasswordsAreThrottledByTheAddressThatTheProxySaw(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	right := credentialsOf(app.SignIn(account.Support))
	wrong := url.Values{"username": right["username"], "password": {"a made-up guess"}}
	visitor := app.Stranger()
	for i := range 5 {
		visitor.Header.Set("X-Forwarded-For", fmt.Sprintf("198.51.100.%d, 203.0.113.1", i))
		answer := visitor.Post("/sign-in", wrong)
		require.Equal(t, "The username or the password is wrong.", answer.Refusal())
		require.Equal(t, right.Get("username"), answer.Find("#username").AttrOr("value", ""))
		require.NotContains(t, answer.Body, "a made-up guess")
	}
	require.Equal(t, http.StatusTooManyRequests, visitor.Post("/sign-in", right).Status)

	visitor.Header.Set("X-Forwarded-For", "203.0.113.2")
	require.Equal(t, "/", visitor.Post("/sign-in", right).Location())
}

func TestSessionCookieIsSecureBehindAProxy(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		publicURL string
		header    http.Header
		secure    bool
	}{
		"PlainHTTP":      {},
		"ForwardedProto": {"", http.Header{"X-Forwarded-Proto": {"https"}}, true},
		"PublicURL":      {"https://sluice.example/", http.Header{"Origin": {"https://sluice.example"}}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.Start(t, func(config *handlers.Config) { config.PublicURL = test.publicURL })
			form := credentialsOf(app.SignIn(account.Support))
			visitor := app.Stranger()
			visitor.Header = test.header

			cookie, err := http.ParseSetCookie(visitor.Post("/sign-in", form).Header.Get("Set-Cookie"))

			require.NoError(t, err)
			require.Equal(t, test.secure, cookie.Secure)
			require.True(t, cookie.HttpOnly)
			require.Equal(t, http.SameSiteLaxMode, cookie.SameSite)
		})
	}
}

func TestRefusedFormKeepsItsInputAndSaysWhy(t *testing.T) {
	t.Parallel()
	admin := apptest.Start(t).SignIn(account.Admin)

	answer := admin.Post("/settings/users", url.Values{"username": {"helper"}, "password": {"short"}, "role": {"support"}})
	require.Equal(t, http.StatusUnprocessableEntity, answer.Status)
	require.Equal(t, 1, answer.Find("[data-refusal]").Length())
	require.Contains(t, answer.Text("dialog[data-refused] #password-notes"), "this one has 5")
	require.Equal(t, "helper", answer.Find("#username").AttrOr("value", ""))
	require.Equal(t, "support", answer.Find("[name=role][checked]").AttrOr("value", ""))

	answer = admin.Post(fmt.Sprintf("/settings/users/%d/remove", admin.User.ID), nil)
	require.Equal(t, http.StatusConflict, answer.Status)
	require.Contains(t, answer.Text("#remove-user [data-refusal]"), "is the last admin")
	require.Equal(t, "admin", answer.Find("[name=role][checked]").AttrOr("value", ""), "the page's other forms are untouched")

	damaged := admin.Do("POST", "/settings/users", "application/x-www-form-urlencoded", strings.NewReader("username=%zz"))
	require.Contains(t, damaged.Refusal(), "arrived damaged")
	require.Contains(t, admin.Get("/settings/audit?chat_id=someone").Text("#chat_id-notes"), "looks like a username")
}

func TestAdminManagesAUser(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	admin, helper := app.SignIn(account.Admin), app.SignIn(account.Support)
	address := fmt.Sprint("/settings/users/", helper.User.ID)
	flashAfter := func(answer apptest.Answer) string { return admin.Get(answer.Location()).Text("#flash") }
	require.NotContains(t, helper.Get("/account").Text("nav"), "Settings")

	require.Contains(t, flashAfter(admin.Post(address+"/role", url.Values{"role": {"admin"}})), "has the admin role")
	require.Empty(t, admin.Get(address).Text("#flash"), "a flash shows once")
	require.Contains(t, helper.Get(helper.Get("/account").Location()).Text("main"), "Your sign-in has ended")

	require.Contains(t, flashAfter(admin.Post(address+"/password", url.Values{"password": {"another password"}})), "reset")
	require.NotEmpty(t, helper.Post("/sign-in", credentialsOf(helper)).Refusal())

	require.Contains(t, flashAfter(admin.Post(address+"/remove", nil)), "removed")
	require.Equal(t, http.StatusNotFound, admin.Get(address).Status)
}

func TestUserChangesTheirPasswordAndStaysSignedIn(t *testing.T) {
	t.Parallel()
	user := apptest.Start(t).SignIn(account.Support)
	answer := user.Post("/account", url.Values{"current_password": {apptest.Password}, "password": {"another password"}})
	require.Contains(t, user.Get(answer.Location()).Text("#flash"), "Your password is changed")
}

func TestNamesStayTextOnTheSettingsScreens(t *testing.T) {
	t.Parallel()
	const name = `"><marquee>x</marquee>`
	admin := apptest.Start(t).SignIn(account.Admin)
	admin.Post("/settings/users", url.Values{"username": {name}, "password": {apptest.Password}, "role": {"support"}})
	admin.Post("/settings/tokens", url.Values{"name": {name}, "role": {"support"}})

	for _, path := range []string{"/settings/users", "/settings/users/2", "/settings/tokens", "/settings/audit?search=" + url.QueryEscape(name)} {
		page := admin.Get(path)
		assert.Contains(t, page.Text("main"), name, path)
		assert.Zero(t, page.Find("marquee").Length(), path)
	}
}

func TestHTMXGetsAPageWithoutItsFrame(t *testing.T) {
	t.Parallel()
	admin := apptest.Start(t).SignIn(account.Admin)
	admin.Header.Set("HX-Request", "true")

	fragment := admin.Get("/settings/users")
	require.Equal(t, "Settings", fragment.Text("h1"))
	require.NotContains(t, fragment.Body, "<html")
	require.Equal(t, "/sign-in", admin.Post("/sign-out", nil).Header.Get("HX-Redirect"))
}
