package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// benchTagging tags a million at rest, and again while the same bot sends to them at its full pace.
func benchTagging(b *testing.B, table *scoreboard) {
	const rate = 1000
	site := newBenchSite(b)
	server := site.serve()
	c := site.openChannel(server, atLimits(0, true))
	site.seedSubscribers(c.botID, million)
	tagEveryone := func(tag string) (confirming, tagging time.Duration) {
		var path string
		confirming = timed(func() { path = c.startTagging(object{"add_tags": []string{tag}}) })
		tagging = timed(func() {
			for !c.taggingIsDone(path) {
				time.Sleep(time.Second)
			}
		})
		require.GreaterOrEqual(b, decode[struct{ Changed int }](c.api.get(path)).Changed, million)
		return confirming, tagging
	}
	confirming, tagging := tagEveryone("at rest")
	table.note("Count and confirm a tag for 1,000,000; tag them", "%.1f s; %.0f s", confirming.Seconds(), tagging.Seconds())
	listing := timed(func() { c.api.get(c.path("/tags")).ok() })
	table.judge("… list the tags with their counts", "< 200 ms", listing < 200*time.Millisecond, "%s", milliseconds(listing))

	id := c.prepare("While tagging, {{first_name}}")
	c.api.launch(id)
	for decode[struct{ Status string }](c.api.get(broadcastPath(id))).Status == "preparing" {
		time.Sleep(time.Second)
	}
	awaitSends(b, c.bot, 2*rate)
	began := time.Now()
	_, tagging = tagEveryone("beside a send")
	share := 100 * arrivalsSince(c.bot, began).paceBetween(began, time.Now()) / rate
	table.judge("A send at 1,000/s while its 1,000,000 are tagged", "≥ 95%", share >= 95, "%.0f%%; tagged in %.0f s", share, tagging.Seconds())
	c.api.act(id, "cancel")
	table.judgePeakMemory(b, "… peak memory", server)
}
