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

// startWithSubscriber has bot 1, whose chat 11 is subscribed to news.
func startWithSubscriber(t *testing.T) *apptest.App {
	t.Helper()
	t.Parallel()
	app := apptest.Start(t)
	api := app.Token(account.Admin, 0)
	api.JSON("POST", "/bots", `{"updates": "off", "token": "`+app.Telegram.AddBot(simulator.BotConfig{}).Token()+`"}`)
	api.JSON("POST", "/bots/1/topics", `{"key": "news", "name": "News"}`)
	answer := api.JSON("PUT", "/bots/1/subscribers/11", `{"topics": ["news"], "consent": "<i>Form</i>", "first_name": "<b>Ann</b>", "attributes": {"city": "Paris, TX"}}`)
	require.Equal(t, http.StatusOK, answer.Status, answer.Body)
	return app
}

func TestSupportUnsubscribesOneChatAndOnlyAnOperatorErases(t *testing.T) {
	app := startWithSubscriber(t)
	const path = "/bots/1/subscribers/11"
	support, operator := app.SignIn(account.Support), app.SignIn(account.Operator)
	page := support.Get(path)
	assert.Equal(t, "<b>Ann</b>", page.Text("h1"))
	assert.Zero(t, page.Find("main b, main i, #erase").Length())

	require.Equal(t, path, support.Post(path+"/unsubscribe", nil).Location())
	assert.Contains(t, support.Get(path).Text(".subscriber-history"), "Unsubscribed from news")

	require.Equal(t, "/bots/1/subscribers", operator.Post(path+"/erase", nil).Location())
	assert.Equal(t, http.StatusNotFound, operator.Get(path).Status)
}

func TestSegmentFormKeepsItsRulesWhenRefused(t *testing.T) {
	operator := startWithSubscriber(t).SignIn(account.Operator)
	form := url.Values{
		"name": {"Texans"}, "audience.topic": {"news"},
		"include.kind": {"attribute", "joined_since"}, "include.attribute": {"city", ""}, "include.values": {`"Paris, TX", Waco`, ""}, "include.date": {"", ""},
	}
	refused := operator.Post("/bots/1/segments", form)
	assert.Contains(t, refused.Refusal(), "needs a date")
	assert.Equal(t, `"Paris, TX", Waco`, refused.Find(`[name="include.values"]`).AttrOr("value", ""))

	form["include.date"][1] = "2020-01-01"
	assert.Equal(t, "1", operator.Post("/bots/1/audience/estimate", form).Text("[data-recipients]"))
	require.Equal(t, "/bots/1/segments", operator.Post("/bots/1/segments", form).Location())
	assert.Equal(t, "2020-01-01", operator.Get("/bots/1/segments/1").Find(`[name="include.date"]`).Eq(1).AttrOr("value", ""))
}
