package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/sender/simulator"
)

// connectPlainBot returns the address of a new bot's page, and its side of Telegram.
func connectPlainBot(t *testing.T, app *apptest.App) (string, *simulator.Bot) {
	t.Helper()
	simulated := app.Telegram.AddBot(simulator.BotConfig{})
	answer := app.Token(account.Admin, 0).JSON(http.MethodPost, "/bots", `{"updates":"poll","token":"`+simulated.Token()+`"}`)
	return fmt.Sprint("/bots/", apptest.Decode[bot.Bot](answer, http.StatusCreated).ID), simulated
}

func TestATopicIsTranslatedInTheConsole(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	page, _ := connectPlainBot(t, app)
	operator := app.SignIn(account.Operator)
	stored := func() bot.Topic {
		topics, err := app.Bots.Topics(t.Context(), account.Shell(), 1)
		require.NoError(t, err)
		return topics[0]
	}
	operator.Post(page+"/topics", url.Values{
		"key": {"news"}, "name": {"Новости"}, "unlisted": {"true"},
		"language-of.name_translations.new1": {"German"}, "name_translations.new1": {" Neues "}, "frequency_translations.new1": {"Oft"},
		"language-of.name_translations.new2": {"pt_BR"}, "description_translations.new2": {"Um\r\ndois"},
	})
	first := stored()
	assert.True(t, first.Unlisted)
	assert.Equal(t, []models.Translations{{"de": "Neues"}, {"pt-br": "Um\ndois"}, {"de": "Oft"}},
		[]models.Translations{first.NameTranslations, first.DescriptionTranslations, first.FrequencyTranslations})
	form := operator.Get(operator.Get(page).Find("[data-topic=news] a").AttrOr("href", ""))
	assert.Equal(t, "Neues", form.Find(`details:not([open]) input[name="name_translations.de"]`).AttrOr("value", ""))

	edit := func(fields url.Values) apptest.Answer {
		fields.Set("name", "Новости")
		fields.Set("seen", string(first.Facts().Seen()))
		return operator.Post(page+"/topics/news", fields)
	}
	for refusal, fields := range map[string]url.Values{
		"Say which language":                     {"name_translations.new1": {"Typed"}},
		"is not a language":                      {"name_translations.new3": {"Typed"}, "language-of.name_translations.new3": {"Elvish"}},
		"into German already":                    {"name_translations.new1": {"Typed"}, "language-of.name_translations.new1": {"de"}, "name_translations.de": {"Neues"}},
		"In German: The name has 105 characters": {"name_translations.de": {strings.Repeat("Typed", 21)}},
	} {
		answer := edit(fields)
		assert.Contains(t, answer.Text("details.translations[open] [data-refusal]"), refusal)
		assert.Len(t, answer.Find(`details[open] > .translation input[value^="Typed"]`).Nodes, 1, refusal)
	}

	edit(url.Values{"name_translations.de": {"Neues"}, "remove.name_translations.de": {"true"}, "description_translations.pt-br": {"Um"}})
	assert.False(t, stored().Unlisted)
	assert.Empty(t, stored().NameTranslations)

	stale := edit(url.Values{"name_translations.de": {"Typed"}})
	assert.Contains(t, stale.Refusal(), "translations of the name")
	assert.Equal(t, "Typed", stale.Find(`details[open] input[name="name_translations.de"]`).AttrOr("value", ""), "work on a language that was removed meanwhile")
}

func TestTranslationsInTheAPI(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	page, _ := connectPlainBot(t, app)
	api, address := app.Token(account.Admin, 0), page
	patch := func(body string) apptest.Answer { return api.JSON(http.MethodPatch, address+"/topics/news", body) }

	assert.Contains(t, api.JSON(http.MethodPost, address+"/topics", `{"key":"news","name":"News"}`).Body, `"name_translations":{}`)
	patch(`{"name_translations":{"Russian":"Новости","de":""}}`)
	assert.Contains(t, patch(`{"name":"All news"}`).Body, `"name_translations":{"ru":"Новости"}`)
	assert.Contains(t, patch(`{"name_translations":{"ru":"a","rus":"b"}}`).Body, "is there twice")
	var many []string
	for _, code := range models.Languages()[:models.MaxTranslations+1] {
		many = append(many, `"`+code+`":"a"`)
	}
	assert.Contains(t, patch(`{"name_translations":{`+strings.Join(many, ",")+`}}`).Body, "50 languages at most")
	assert.Contains(t, patch(`{"name_translations":{}}`).Body, `"name_translations":{}`)

	assert.Contains(t, api.JSON(http.MethodPatch, address, `{"welcome_translations":{"ja":"<b>a"}}`).Body, `"field":"welcome_translations.ja"`)
	api.JSON(http.MethodPatch, address, `{"welcome_translations":{"ja":"ようこそ"}}`)
	assert.Contains(t, api.JSON(http.MethodPatch, address, `{"rate":20}`).Body, `"welcome_translations":{"ja":"ようこそ"}`)
}

func TestOnlyListedTopicsCountTowardsTheLimit(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	page, _ := connectPlainBot(t, app)
	api, topics := app.Token(account.Operator, 0), page+"/topics"
	require.NoError(t, app.DB.With(t.Context()).Exec(`INSERT INTO topics (bot_id, key, name) SELECT 1, 't' || n, 'T' FROM generate_series(1, 90) n`).Error)
	for _, step := range []struct {
		method, path, body string
		status             int
	}{
		{http.MethodPost, "", `{"key":"vip","name":"VIP"}`, http.StatusConflict},
		{http.MethodPost, "", `{"key":"vip","name":"VIP","unlisted":true}`, http.StatusCreated},
		{http.MethodPatch, "/t1", `{"name":"Renamed"}`, http.StatusOK},
		{http.MethodPost, "/vip/archive", "", http.StatusOK},
		{http.MethodPost, "/vip/restore", "", http.StatusOK},
		{http.MethodPatch, "/vip", `{"unlisted":false}`, http.StatusConflict},
		{http.MethodPost, "/t1/archive", "", http.StatusOK},
		{http.MethodPatch, "/vip", `{"unlisted":false}`, http.StatusOK},
		{http.MethodPost, "/t1/restore", "", http.StatusConflict},
	} {
		require.Equal(t, step.status, api.JSON(step.method, topics+step.path, step.body).Status, step)
	}
	require.NoError(t, app.DB.With(t.Context()).Exec(`INSERT INTO topics (bot_id, key, name, unlisted) SELECT 1, 'u' || n, 'U', true FROM generate_series(1, 160) n`).Error)
	assert.Contains(t, api.JSON(http.MethodPost, topics, `{"key":"more","name":"More","unlisted":true}`).Body, "250 topics that are not archived")

	operator := app.SignIn(account.Operator)
	assert.Less(t, len(operator.Get(page).Body), 1<<20, "the page of a bot with all the topics that it can have")
	operator.Header.Set("HX-Request", "true")
	assert.Less(t, len(operator.Get(page).Body), 50_000, "what its live parts fetch")
}
