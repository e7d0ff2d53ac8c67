package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
)

func TestListIsFilteredByRulesAndSavedAsASegment(t *testing.T) {
	app := startWithSubscriber(t)
	api, operator := app.Token(account.Admin, 0), app.SignIn(account.Operator)
	api.JSON("PUT", "/bots/1/subscribers", `[{"chat_id": 12, "tags": ["vip"]}, {"chat_id": 13, "topics": ["news"], "consent": "Made up", "attributes": {"spent": "12,75"}}]`)
	// The editor also sends the controls that it hides.
	form := url.Values{
		"include.kind": {"tag", "attribute"}, "include.or": {"", "or"}, "include.values": {"VIP", "stale"}, "include.days": {"7", ""},
		"include.attribute": {"spent", "spent"}, "include.compare": {"within", "more_than"}, "include.number": {"", "12,5"},
	}
	page := operator.Get("/bots/1/subscribers?" + form.Encode())
	assert.Contains(t, page.Text(".subscriber-rules-said"), "Only chats that have the tag vip, or have “spent” above 12.5")
	matches := operator.Get(page.Find(`[hx-get*="/matches"]`).AttrOr("hx-get", ""))
	assert.Equal(t, "1312", matches.Find("td.tabular").Text())
	assert.Equal(t, "2 chats match.", operator.Get(matches.Find(`[hx-get*="/count"]`).AttrOr("hx-get", "")).Text("[data-matches]"))
	assert.NotContains(t, operator.Get(page.Find(`[href*="format=csv"]`).AttrOr("href", "")).Body, "\n11,")

	start := operator.Get(page.Find(`[href*="segments/new"]`).AttrOr("href", ""))
	assert.Equal(t, "or", start.Find(`[name="include.or"]`).Eq(1).AttrOr("value", ""))
	assert.Contains(t, operator.Get("/bots/1/segments/new?search=Ann").Body, "not the same as the list")
	form["name"], form["audience.topic"] = []string{"Good customers"}, []string{"news"}
	require.Equal(t, "/bots/1/segments", operator.Post("/bots/1/segments", form).Location())
	saved := apptest.Decode[audience.Segment](api.JSON("GET", "/bots/1/segments/1", ""), http.StatusOK)
	assert.Equal(t, audience.Rule{Kind: audience.RuleTag, Values: []string{"vip"}}, saved.Definition.Include[0].Rules[0])

	page = operator.Get(operator.Get("/bots/1/segments").Find(`[href*="segment_id"]`).AttrOr("href", ""))
	assert.Equal(t, "13", operator.Get(page.Find(`[hx-get*="/matches"]`).AttrOr("hx-get", "")).Find("td.tabular").Text())

	refused := operator.Get("/bots/1/subscribers?include.kind=wrote_within&include.days=soon")
	assert.Contains(t, refused.Refusal(), "whole number of days")
	assert.Zero(t, refused.Find(`[hx-get*="/matches"], td`).Length())
}
