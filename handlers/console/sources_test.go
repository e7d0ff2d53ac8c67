package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/account"
)

func TestASourceIsListedAndCanBeNamed(t *testing.T) {
	app := startWithSubscriber(t)
	api, operator := app.Token(account.Admin, 0), app.SignIn(account.Operator)
	for i, text := range []string{"/start Ad_1", "/start <b>a, b</b>", "/start Ad_1"} {
		answer := api.JSON("POST", "/bots/1/updates", fmt.Sprintf(
			`{"update_id": %d, "message": {"message_id": 1, "date": 1700000000, "text": %q, "chat": {"id": %[1]d, "type": "private"}}}`, 11+i, text))
		require.Equal(t, http.StatusOK, answer.Status, answer.Body)
	}

	list := operator.Get("/bots/1/sources/figures")
	assert.Contains(t, list.Text("tbody tr:first-child"), "Too early to say")
	assert.Equal(t, "<b>a, b</b>", list.Text("tbody tr:last-child code"))
	assert.Equal(t, 1, list.Find(`a[href^="/bots/1/links/new?"]`).Length(), "no link can carry what was typed")
	assert.Equal(t, "Never subscribed", operator.Get("/bots/1/subscribers/12").Text(".masthead .pill"))

	form := url.Values{"name": {"Spring"}, "parameter": {"news"}, "topic": {"news"}, "tags": {"Ad, spring"}}
	refused := operator.Post("/bots/1/links/new", form)
	assert.Contains(t, refused.Refusal(), "key of the topic")
	assert.Equal(t, "Ad, spring", refused.Find(`input#tags`).AttrOr("value", ""))

	form.Set("parameter", "Ad_1")
	page := operator.Get(operator.Post("/bots/1/links/new", form).Location())
	assert.Regexp(t, `^https://t\.me/\w+\?start=Ad_1$`, page.Find(".copyable [data-copy]").AttrOr("data-copy", ""))
	assert.Equal(t, "2", operator.Get("/bots/1/links/1/figures").Text(".stat:first-child .stat-value"))
}
