package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// benchSources counts a million chats who came by twenty links, and then each by a parameter of their own.
func benchSources(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	server := site.serve()
	c := site.openChannel(server, atLimits(0, true))
	admin := server.newAdmin("reader")
	site.seedSubscribers(c.botID, million)
	link := c.path("/links/%d", idOf(c.api.post(c.path("/links"), object{"name": "Ad", "parameter": "ad-1"})))

	for _, spread := range []struct{ name, source string }{{"20 sources", `'ad-' || id % 20`}, {"a source each", `'customer-' || chat_id`}} {
		site.backstage().exec(`UPDATE subscribers SET source = ` + spread.source + `, last_source = ` + spread.source + `; ANALYZE subscribers`)
		pages, figures := timings{}, timings{}
		for _, path := range []string{c.path("/sources"), link, c.path("/subscribers?status=never_subscribed"), c.path("/subscribers?status=left")} {
			pages.take("`"+path+"`", func() { require.Equal(b, http.StatusOK, admin.get(path).status) })
		}
		for _, path := range []string{c.path("/sources/figures"), c.path("/sources/figures?search=7"), link + "/figures"} {
			figures.take("`"+path+"`", func() { require.Equal(b, http.StatusOK, admin.get(path).status) })
		}
		pages.judge(table, "At a million with "+spread.name+": the pages of sources", 200*time.Millisecond)
		figures.judge(table, "… their figures, which load later", 5*time.Second)
	}
}
