package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
)

// startWithIdleBots has the bots @idle1_bot to @idle5_bot, which nothing calls.
func startWithIdleBots(t *testing.T) (app *apptest.App, exec func(statement string)) {
	t.Helper()
	t.Parallel()
	app = apptest.Start(t)
	exec = func(statement string) { require.NoError(t, app.DB.With(t.Context()).Exec(statement).Error) }
	exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) SELECT n, 'idle' || n || '_bot', '', 'poll' FROM generate_series(1, 5) n`)
	return app, exec
}

func TestBannersTellEachTroubleOnceAndLinkOnlyWhereTheRoleMayGo(t *testing.T) {
	app, exec := startWithIdleBots(t)
	helpdesk, admin := app.SignIn(account.Support), app.SignIn(account.Admin)
	assert.Zero(t, admin.Get("/lookup").Find("[data-banner]").Length())

	exec(`UPDATE lanes SET refused_revision = 1 WHERE bot_id = 1`)
	exec(`UPDATE bots SET intake_since = now(), intake_fault = CASE id WHEN 1 THEN 'token_refused' ELSE 'other_poller' END WHERE id <= 2`)
	page := helpdesk.Get("/failures")
	assert.Regexp(t, `^@idle1_bot is held.*@idle2_bot .*Another program is polling`, page.Text("[data-banner]"))
	assert.Equal(t, 2, page.Find("[data-banner]").Length())
	assert.Zero(t, page.Find("[data-banner] a").Length())
	assert.Equal(t, 2, admin.Get("/account").Find("[data-banner] a").Length())

	exec(`UPDATE lanes SET refused_revision = 1`)
	page = admin.Get("/account")
	assert.Equal(t, 3, page.Find("[data-banner]").Length())
	assert.Contains(t, page.Text("[data-banner]"), "4 more warnings")
}

func TestLookupOfNobodyKeepsWhatWasTypedAsText(t *testing.T) {
	app, _ := startWithIdleBots(t)
	page := app.SignIn(account.Support).Get("/lookup?chat=" + url.QueryEscape("<i>nobody"))
	assert.Contains(t, page.Text("#no-answer"), `"<i>nobody"`)
	assert.Equal(t, "<i>nobody", page.Find("[name=chat]").AttrOr("value", ""))
}

func TestAdminEditsAndRemovesAnAlertRule(t *testing.T) {
	app, _ := startWithIdleBots(t)
	admin := app.SignIn(account.Admin)
	form := url.Values{"chat_id": {"-100"}, "via_bot_id": {"1"}, "events": {"lane_held"}}
	require.Equal(t, http.StatusSeeOther, admin.Post("/settings/alerts", form).Status)
	assert.Contains(t, admin.Get("/settings/alerts").Text(".notice"), "Alerts about @idle1_bot go only through that same bot")

	form.Set("about_bot_id", "2")
	require.Equal(t, http.StatusSeeOther, admin.Post("/settings/alerts/1", form).Status)
	page := admin.Get("/settings/alerts")
	assert.Contains(t, page.Text("tbody td:nth-child(2)"), "about @idle2_bot")
	assert.NotContains(t, page.Body, "cannot report itself")
	form.Del("events")
	assert.Equal(t, "Choose at least one event.", admin.Post("/settings/alerts/1", form).Text("#edit-alert-1 [data-refusal]"))

	require.Equal(t, http.StatusSeeOther, admin.Post("/settings/alerts/1/remove", nil).Status)
	assert.Contains(t, admin.Get("/settings/alerts").Body, "Nobody is told anything yet")
}
