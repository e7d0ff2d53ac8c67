package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// benchAnswers has a whole audience tap at once, and then change its mind.
func benchAnswers(b *testing.B, table *scoreboard) {
	const crowd = 3000
	site := newBenchSite(b)
	spec := atLimits(crowd, true)
	spec.settings.Updates, spec.telegram.Latency = "poll", 0
	news := site.openChannel(site.serve(), spec)
	question := news.draft("")
	question.Content = asking("Are you coming?", object{"text": "Yes", "answer": "yes", "tag": "coming"}, object{"text": "No", "answer": "no"})
	id := news.api.createDraft(question).ID
	news.api.preview(id)
	news.api.launch(id)
	waitUpTo(b, benchPatience, "the copies", func() bool { return news.api.broadcast(id).Counts["sent"] == crowd })

	tapAll := func(button int, key string) float64 {
		return crowd / timed(func() {
			for _, chat := range news.chats {
				news.tap(simulator.Person{ID: chat}, button)
			}
			waitUpTo(b, benchPatience, "the taps to be confirmed", func() bool { return news.bot.PendingUpdates() == 0 })
			require.Equal(b, crowd, news.api.answers(id)[key])
		}).Seconds()
	}
	first, changed := tapAll(0, "yes"), tapAll(1, "no")
	table.judge("3,000 taps on an answer that sets a tag, polled", "≥ 1,000/s", min(first, changed) >= 1000, "%.0f/s, and %.0f/s to change it", first, changed)
}
