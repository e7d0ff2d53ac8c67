package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
)

// filledForm returns the address and the fields of the form that holds an element.
func filledForm(page apptest.Answer, selector string) (action string, fields url.Values) {
	form, fields := page.Find(selector).Closest("form"), url.Values{}
	form.Find("input[name]").Each(func(_ int, input *goquery.Selection) { fields.Add(input.AttrOr("name", ""), input.AttrOr("value", "")) })
	return form.AttrOr("action", ""), fields
}

func TestAnOperatorEditsTagsAndLosesNothingTyped(t *testing.T) {
	app := startWithSubscriber(t)
	const path = "/bots/1/subscribers/11"
	operator := app.SignIn(account.Operator)
	require.Equal(t, path, operator.Post(path+"/tags/add", url.Values{"add_tags": {"VIP, a&b=c #1"}}).Location())
	require.Equal(t, path, operator.Post(filledForm(operator.Get(path), "#tags button")).Location())
	seen := app.SignIn(account.Support).Get(path)
	assert.Equal(t, "vip", seen.Text("#tags"))
	assert.Zero(t, seen.Find("#tags form, #attributes form").Length())
	assert.Contains(t, seen.Text(".subscriber-history"), "tag removed: a&b=c #1")

	action, change := filledForm(operator.Get(path), "#attribute-0")
	require.Equal(t, path, operator.Post(filledForm(operator.Get(path), "#delete-attribute-0 [name=seen]")).Location())
	change.Set("value", "Waco")
	refused := operator.Post(action, change)
	assert.Contains(t, refused.Refusal(), "attribute city from “Paris, TX” to none")
	require.Equal(t, path, operator.Post(filledForm(refused, "dialog[data-refused] #attribute-0")).Location())
	assert.Equal(t, "Waco", operator.Get(path).Text("#attributes dd > span"))
}

func TestTagsInBulkAreForTheSegmentThatWasSeen(t *testing.T) {
	app := startWithSubscriber(t)
	operator, api := app.SignIn(account.Operator), app.Token(account.Operator, 0)
	api.JSON("POST", "/bots/1/segments", `{"name": "All", "audience": {"topic": "news"}}`)
	api.JSON("PUT", "/bots/1/subscribers/12", `{}`)
	action, form := filledForm(operator.Get("/bots/1/tags/bulk?segment_id=1"), "#add_tags")
	form.Set("add_tags", "vip")
	refused := operator.Post(action, form)
	assert.Contains(t, refused.Refusal(), "there are 1 now")

	action, form = filledForm(refused, "#add_tags")
	api.JSON("PUT", "/bots/1/segments/1", `{"name": "All", "audience": {"topic": "news", "exclude": [{"kind": "tag", "values": ["x"]}]}}`)
	refused = operator.Post(action, form)
	require.Equal(t, http.StatusConflict, refused.Status)
	assert.Contains(t, refused.Refusal(), "who is chosen")

	for range 2 {
		require.Equal(t, "/bots/1/tags", operator.Post(filledForm(refused, "#add_tags")).Location())
	}
	assert.Equal(t, 1, operator.Get("/bots/1/tags").Find("progress").Length())
	_, err := app.Taggings.Step(t.Context())
	require.NoError(t, err)
	assert.Contains(t, operator.Get("/bots/1/tags").Text("#tags"), "1 of 1 changed")
}
