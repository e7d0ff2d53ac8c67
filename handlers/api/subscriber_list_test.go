package api_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

func TestListCountAndExportTakeRules(t *testing.T) {
	a := startAudience(t)
	a.JSON("PUT", "/bots/1/subscribers", `[{"chat_id": 11, "tags": ["vip"], "attributes": {"orders": 3}}, {"chat_id": 12, "tags": ["vip"]}, {"chat_id": 13}]`)
	filter := "?tag=VIP&exclude=" + url.QueryEscape(`[{"kind": "attribute", "attribute": "orders", "compare": "at_least", "values": ["3"]}]`)
	for _, more := range []string{"", "&updated_since=2020-01-01T00:00:00Z"} {
		page := apptest.Decode[models.Page[subscriber.Subscriber]](a.JSON("GET", "/bots/1/subscribers"+filter+more, ""), http.StatusOK)
		if assert.Len(t, page.Items, 1) {
			assert.EqualValues(t, 12, page.Items[0].ChatID)
		}
		assert.JSONEq(t, `{"chats": 1}`, a.JSON("GET", "/bots/1/subscribers/count"+filter+more, "").Body)
	}
	assert.Regexp(t, `^.*\n12,.*\n$`, a.JSON("GET", "/bots/1/subscribers/export"+filter, "").Body)
	assert.JSONEq(t, `{"chats": 0}`, a.JSON("GET", "/bots/1/subscribers/count?source=ad1", "").Body)
	assert.Contains(t, a.JSON("GET", "/bots/1/audience/values?kind=tag", "").Body, `{"value":"vip","label":"vip","chats":2}`)

	for _, bad := range []string{"tag=", "segment_id=9", "segment_id=x", "include=", "include=null", "include=vip", `include=[{"kind":"tag","value":"vip"}]`} {
		assert.Equal(t, http.StatusUnprocessableEntity, a.JSON("GET", "/bots/1/subscribers?"+bad, "").Status, bad)
	}
}
