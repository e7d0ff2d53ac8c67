package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

// newDistantSite reaches its database through a proxy, which adds nothing until the set-up is done.
func newDistantSite(b *testing.B) (site, *dbtest.Proxy) {
	b.Helper()
	proxy := dbtest.NewProxy(b, dbtest.NewServer(b).URL(), 0)
	return newSiteOn(b, proxy.URL()), proxy
}

// busiestSecond is the most arrivals that any one second holds.
func (a arrivals) busiestSecond() (most int) {
	first := 0
	for last := range a {
		for a[last].Sub(a[first]) >= time.Second {
			first++
		}
		most = max(most, last-first+1)
	}
	return most
}

func benchDistantDatabase(b *testing.B, table *scoreboard) {
	for _, run := range []struct {
		limit, milliseconds, processes int
		target                         float64
	}{
		{30, 5, 1, 95}, {30, 20, 1, 95}, {30, 20, 2, 95},
		{1000, 5, 1, 95}, {1000, 20, 1, 90}, {1000, 20, 2, 90},
	} {
		b.Run(fmt.Sprintf("%dAt%dmsBy%d", run.limit, run.milliseconds, run.processes), func(b *testing.B) {
			site, proxy := newDistantSite(b)
			c := site.openChannel(site.serveTogether(run.processes)[0], atLimits(12*run.limit, run.limit > 30))
			id := c.prepare("Distant, {{first_name}}")
			// Every real audience has chats that have blocked the bot, and their results cost more to store.
			blocked := 0
			for i := 10; i < len(c.chats); i += 30 {
				c.bot.SetChat(c.chats[i], simulator.Blocked)
				blocked++
			}

			proxy.SetRoundTrip(time.Duration(run.milliseconds) * time.Millisecond)
			before, began := c.bot.Totals().Sends, time.Now()
			c.api.launch(id)
			awaitSends(b, c.bot, before+len(c.chats)-blocked)
			proxy.SetRoundTrip(0)
			c.api.awaitStatus(id, "completed")
			c.requireTruthful(id, "Distant")

			sent, floods := arrivalsSince(c.bot, began), c.bot.Totals().Floods
			share := 100 * float64(len(c.chats)-1) / sent[len(sent)-1].Sub(sent[0]).Seconds() / float64(run.limit)
			table.judge(fmt.Sprintf("Database %d ms away, limit %d/s, %d × `serve`", run.milliseconds, run.limit, run.processes),
				fmt.Sprintf("≥ %.0f%%, no 429", run.target), share >= run.target && floods == 0,
				"%.1f%%, %d × 429, at most %d in a second", share, floods, sent.busiestSecond())
		})
	}
	b.Run("TwentyBots", func(b *testing.B) { benchDistantBots(b, table) })
	b.Run("OtherContinent", func(b *testing.B) { benchOtherContinent(b, table) })
}

func benchDistantBots(b *testing.B, table *scoreboard) {
	const copies = 450
	site, proxy := newDistantSite(b)
	channels, began := launchOnMany(site, site.serveTogether(2)[0], 20, atLimits(copies, false), func(*simulator.Bot) {
		proxy.SetRoundTrip(20 * time.Millisecond)
	})
	var paces []float64
	floods := 0
	for _, c := range channels {
		awaitSends(b, c.bot, copies+1)
		paces, floods = append(paces, arrivalsSince(c.bot, began).pace()), floods+c.bot.Totals().Floods
	}
	table.judge("Database 20 ms away, 20 bots at 30/s, 2 × `serve`", "≥ 95% for each, no 429", slices.Min(paces) >= 0.95*30 && floods == 0,
		"slowest %.1f%%, %d × 429", 100*slices.Min(paces)/30, floods)
}

func benchOtherContinent(b *testing.B, table *scoreboard) {
	site, proxy := newDistantSite(b)
	server := site.serve()
	c := site.openChannel(server, atLimits(600, false))
	id := c.prepare("Distant")
	c.api.launch(id)
	awaitSends(b, c.bot, 10)

	proxy.SetRoundTrip(300 * time.Millisecond)
	from := time.Now()
	time.Sleep(20 * time.Second)
	pace := arrivalsSince(c.bot, from).paceBetween(from, time.Now())
	proxy.SetRoundTrip(0)
	logged, floods := strings.Contains(server.log(), "the database is slow to answer"), c.bot.Totals().Floods
	table.judge("Database 300 ms away, limit 30/s", "sends, and logs why it is slow", pace > 1 && logged && floods == 0, "%.1f/s, %d × 429", pace, floods)
}
