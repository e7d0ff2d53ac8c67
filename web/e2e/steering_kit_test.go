package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// steered is what the API says of how a broadcast is being sent.
type steered struct {
	Status         string `json:"status"`
	StopCause      string `json:"stop_cause"`
	Revision       int    `json:"revision"`
	SendingVersion int    `json:"sending_version"`
	StarsSpent     int    `json:"stars_spent"`
	Paid           bool   `json:"paid"`
}

func (c apiClient) steered(id int64) steered {
	c.t.Helper()
	return decode[steered](c.get(broadcastPath(id)))
}

func (c apiClient) patch(path string, body object) answer {
	c.t.Helper()
	return c.call(http.MethodPatch, path, body)
}

// awaitRest waits until a broadcast has stopped or ended, and no call is in flight.
func (c apiClient) awaitRest(id int64) apiBroadcast {
	c.t.Helper()
	return c.awaitBroadcast(id, "the broadcast to rest", func(b apiBroadcast) bool {
		return b.Status != "running" && b.Status != "preparing" && b.Counts["sending"] == 0
	})
}

// requireAtCanary requires that a broadcast comes to rest at its canary, with so many sent.
func (c apiClient) requireAtCanary(id int64, sent int) {
	c.t.Helper()
	require.Equal(c.t, sent, c.awaitRest(id).Counts["sent"])
	require.Equal(c.t, "canary", c.steered(id).StopCause)
}

// mend saves and previews another text, and returns its version.
func (c apiClient) mend(id int64, text string) int {
	c.t.Helper()
	version := c.saveContent(id, english(text)).Version
	c.preview(id)
	return version
}

// audited returns the audit log's words on a broadcast, for one action.
func (r rig) audited(id int64, action string) string {
	r.site.t.Helper()
	return strings.Join(query[[]string](r.stage, `SELECT summary FROM audit_entries WHERE broadcast_id = ? AND action = ? ORDER BY id`, id, action), "\n")
}

// another is the same server with a channel of its own.
func (r rig) another(t *testing.T, spec channelSpec) rig {
	t.Helper()
	server := *r.server
	r.site.t, r.stage.t, server.t = t, t, t
	r.server = &server
	r.channel = r.site.openChannel(r.server, spec)
	return r
}

func (b *browser) awaitNoText(text string) {
	b.t.Helper()
	b.await(fmt.Sprintf("the page to stop showing %s", text), `!document.body.innerText.includes(`+jsString(text)+`)`)
}

// stopFollowing leaves the page as it is, like one whose redraw has not come yet.
func (b *browser) stopFollowing() {
	b.t.Helper()
	b.await("redraws to stop", `(document.addEventListener("htmx:beforeSwap", (event) => event.preventDefault()), true)`)
}

// in is the same browser for a subtest.
func (b *browser) in(t *testing.T) *browser { return &browser{t: t, server: b.server, ctx: b.ctx} }
