package e2e

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// benchBatchPut times batches of 1,000 as a nightly script sends them.
func benchBatchPut(b *testing.B, table *scoreboard) {
	const size = 1000
	site, proxy := newDistantSite(b)
	c := site.openChannel(site.serve(), atLimits(0, true))
	chats := scatteredChats(6 * size)
	put := func(chats []int64, plan string) {
		var items []object
		for _, chat := range chats {
			items = append(items, object{
				"chat_id": chat, "topics": []string{topic}, "consent": "Made up", "consented_at": "2020-01-31T09:00:00Z",
				"first_name": fmt.Sprint("Reader ", chat), "language": "en", "attributes": object{"plan": plan, "customer": fmt.Sprint("C-", chat)},
			})
		}
		require.Equal(b, size, decode[struct{ Saved int }](c.api.put(c.path("/subscribers"), items)).Saved)
	}
	for _, distance := range []time.Duration{0, 5 * time.Millisecond} {
		proxy.SetRoundTrip(distance)
		times, changes := timings{}, 0
		var last []int64
		times.take("new chats", func() {
			last, chats = chats[:size], chats[size:]
			put(last, "free")
		})
		times.take("changed chats", func() {
			changes++
			put(last, fmt.Sprint("plan ", changes))
		})
		times.judge(table, fmt.Sprintf("A batch `PUT` of 1,000, the database %s away", milliseconds(distance)), time.Second)
	}
}

// benchUpdatedSince times pages of the changes of a million subscribers, nearly all of one transaction.
func benchUpdatedSince(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	c := site.openChannel(site.serve(), atLimits(0, true))
	site.seedSubscribers(c.botID, million)
	changedAt := func(n int) string {
		return url.QueryEscape(decode[struct {
			UpdatedAt string `json:"updated_at"`
		}](c.api.get(c.path("/subscribers/%d", firstSeededChat+n))).UpdatedAt)
	}
	first, middle, last := changedAt(1), changedAt(million/2), changedAt(million)
	// Each of these is a change of its own, as people's commands are.
	site.backstage().exec(`DO $$ BEGIN FOR n IN 1..5000 LOOP
		SET LOCAL synchronous_commit = off; UPDATE subscribers SET wrote_at = now() WHERE id = n * 100; COMMIT; END LOOP; END $$`)

	pages := timings{}
	list := func(query string) func() {
		return func() { c.api.get(c.path("/subscribers") + "?limit=1000&updated_since=" + query).ok() }
	}
	pages.take("the first", list(first))
	pages.take("one in the middle", list(middle))
	pages.take("of one topic", list(middle+"&topic="+topic))
	pages.take("of single changes", list(last))
	pages.take("an empty one", list(changedAt(500_000)))
	pages.judge(table, "A page of 1,000 changes, among a million", 200*time.Millisecond)
	table.note("… with a filter that none of the million meets", "%s", milliseconds(timed(list(first+"&status=blocked"))))
}
