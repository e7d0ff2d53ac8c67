package e2e

import (
	"fmt"
	"net/url"
	"strings"
)

// startTagging confirms the count that a request has now, and returns the tagging's path.
func (c channel) startTagging(request object) string {
	c.api.t.Helper()
	request["subscribers"] = decode[struct{ Subscribers int64 }](c.api.post(c.path("/taggings/estimate"), request)).Subscribers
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
