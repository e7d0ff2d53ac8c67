package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/sender/simulator"
)

func TestSavingSettingsDecidesOnTheInboxOnlyIfItsBoxWasChanged(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	admin, telegram := app.SignIn(account.Admin), app.Telegram.AddBot(simulator.BotConfig{})
	page := admin.Post("/bots/new", url.Values{"token": {telegram.Token()}, "updates": {"off"}}).Location() + "/settings"
	form := url.Values{
		"rate": {"30"}, "timezone": {"UTC"}, "inbox_was": {admin.Get(page).Find("[name=inbox_was]").AttrOr("value", "")},
		"acknowledge": {"true"}, "acknowledgement": {"Thanks"}, "acknowledgement_translations.de": {"Danke"},
	}
	save := func() bot.Bot {
		require.Equal(t, http.StatusSeeOther, admin.Post(page, form).Status)
		b, err := bot.Find(app.DB.With(t.Context()), 1)
		require.NoError(t, err)
		return b
	}
	saved := save()
	assert.Nil(t, saved.InboxChoice)
	assert.True(t, saved.Acknowledge)
	assert.Equal(t, "Danke", saved.AcknowledgementTranslations.For("de", saved.Acknowledgement))
	form.Set("inbox", "true")
	assert.True(t, save().Inbox)
}
