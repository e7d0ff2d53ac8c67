package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/sender/simulator"
)

func TestBotFormsKeepTheirInputButNeverTheToken(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	admin, telegram := app.SignIn(account.Admin), app.Telegram.AddBot(simulator.BotConfig{})
	refused := admin.Post("/bots/new", url.Values{"token": {telegram.Token()}, "updates": {"webhook"}})
	assert.Contains(t, refused.Refusal(), "SLUICE_PUBLIC_URL")
	assert.NotContains(t, refused.Body, telegram.Token())
	page := admin.Post("/bots/new", url.Values{"token": {telegram.Token()}, "updates": {"off"}}).Location()

	settings := url.Values{"rate": {"100"}, "timezone": {"Asia/Tokyo"}, "approval_above": {"0"}}
	refused = admin.Post(page+"/settings", settings)
	assert.Contains(t, refused.Text("#rate-notes"), "needs paid broadcasts")
	assert.Equal(t, "Asia/Tokyo", refused.Find("#timezone").AttrOr("value", ""))

	settings.Set("paid", "true")
	for _, threshold := range []string{"0", ""} {
		settings.Set("approval_above", threshold)
		require.Equal(t, http.StatusSeeOther, admin.Post(page+"/settings", settings).Status)
		assert.Equal(t, threshold, admin.Get(page+"/settings").Find("#approval_above").AttrOr("value", "missing"))
	}

	refused = admin.Post(page+"/topics", url.Values{"key": {"two words"}, "name": {"<b>News</b>"}})
	assert.Equal(t, "<b>News</b>", refused.Find("dialog[data-refused] #name").AttrOr("value", ""))
	assert.NotEmpty(t, admin.Post(page+"/test-accounts", url.Values{"chat_id": {"@someone"}}).Text("#chat_id-notes [data-refusal]"))
}

func TestBotPagesOpenWhileTelegramIsDown(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	admin, telegram := app.SignIn(account.Admin), app.Telegram.AddBot(simulator.BotConfig{})
	page := admin.Post("/bots/new", url.Values{"token": {telegram.Token()}, "updates": {"poll"}}).Location()
	app.Telegram.RefuseConnections()

	admin.Header.Set("HX-Request", "true")
	for tab, part := range map[string]string{"/updates": "#diagnosis", "/settings": "#stars"} {
		answer := admin.Get(page + tab)
		assert.Equal(t, http.StatusOK, answer.Status)
		assert.Contains(t, answer.Text(part), "Sluice could not")
		assert.NotContains(t, answer.Body, telegram.Token())
	}
}
