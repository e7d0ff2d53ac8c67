package api_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
)

func TestUpdatedSinceOverTheAPI(t *testing.T) {
	a := startAudience(t)
	const path = "/bots/1/subscribers"
	put := func(chat string) time.Time {
		answer := a.JSON("PUT", path+"/"+chat, `{"topics": ["news"], "consent": "Form"}`)
		return apptest.Decode[struct {
			UpdatedAt time.Time `json:"updated_at"`
		}](answer, http.StatusOK).UpdatedAt
	}
	// The plus of the offset is not escaped, as in most scripts.
	since := "updated_since=" + put("5100000011").In(time.FixedZone("", 3*3600)).Format(time.RFC3339Nano)
	put("5100000022")
	put("5100000033")
	require.Equal(t, http.StatusNoContent, a.JSON("DELETE", path+"/5100000033", "").Status)

	type page struct {
		Items           []map[string]json.RawMessage
		MissingErasures *struct{ Before time.Time } `json:"missing_erasures"`
	}
	changed := apptest.Decode[page](a.JSON("GET", path+"?"+since, ""), http.StatusOK)
	require.Len(t, changed.Items, 2)
	assert.Equal(t, "5100000022", string(changed.Items[0]["chat_id"]))
	erased := changed.Items[1]
	assert.Equal(t, map[string]json.RawMessage{"chat_id": []byte("5100000033"), "status": []byte(`"erased"`), "updated_at": erased["updated_at"]}, erased)
	assert.Nil(t, changed.MissingErasures)

	all := apptest.Decode[page](a.JSON("GET", path+"?updated_since=0001-01-01T00:00:00Z", ""), http.StatusOK)
	assert.Len(t, all.Items, 3)
	assert.WithinDuration(t, time.Now().Add(-30*24*time.Hour), all.MissingErasures.Before, time.Hour)
	assert.NotContains(t, a.JSON("GET", path, "").Body, "5100000033")

	file := a.JSON("GET", path+"/export?"+since, "").Body
	assert.Equal(t, 1, strings.Count(file, "51000000"), file)
	assert.Contains(t, file, "5100000022")

	for query, field := range map[string]string{
		"?updated_since=2030-01-31T09:00:00": "updated_since", "?updated_since=1767000000": "updated_since",
		"?status=erased": "status", "/export?status=erased&" + since: "status", "?after=1-2&" + since: "after",
	} {
		assert.Equal(t, field, apptest.Decode[struct{ Field string }](a.JSON("GET", path+query, ""), http.StatusUnprocessableEntity).Field, query)
	}
	assert.Equal(t, http.StatusOK, a.JSON("GET", path+"?after=9223372036854775807&"+since, "").Status)
}
