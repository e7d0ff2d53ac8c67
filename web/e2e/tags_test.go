package e2e

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/stretchr/testify/require"
)

// startTagging confirms the count that a request's search and exclude have now, and returns the tagging's path.
func (c channel) startTagging(request object) string {
	c.api.t.Helper()
	filters := url.Values{}
	if search, given := request["search"].(string); given {
		filters.Set("search", search)
	}
	if rules, given := request["exclude"]; given {
		encoded, err := json.Marshal(rules)
		require.NoError(c.api.t, err)
		filters.Set("exclude", string(encoded))
	}
	request["subscribers"] = decode[struct{ Chats int64 }](c.api.get(c.path("/subscribers/count?%s", filters.Encode()))).Chats
	return fmt.Sprint(c.path("/taggings/"), idOf(c.api.post(c.path("/taggings"), request)))
}

func (c channel) taggingIsDone(path string) bool {
	c.api.t.Helper()
	return decode[struct{ Status string }](c.api.get(path)).Status == "done"
}

func (c channel) tagInBulk(request object) {
	c.api.t.Helper()
	path := c.startTagging(request)
	waitFor(c.api.t, "the tags to be changed", func() bool { return c.taggingIsDone(path) })
}

func (s *showroom) addTags() {
	tag := hostile[:64]
	s.tagInBulk(object{"add_tags": []string{tag, "made-up"}, "exclude": []object{{"kind": "attribute", "attribute": strings.Repeat("w", 64), "values": []string{hostile, "made-up"}}}})
	s.show("tags", s.path("/tags"))
	s.show("tags-bulk", s.path("/tags/bulk?search=%s&remove_tags=%s", url.QueryEscape(hostile), url.QueryEscape(tag)))
}
