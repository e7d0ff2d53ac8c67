package e2e

import (
	"math"
	"slices"
	"testing"
	"time"

	"example.com/sluice/sender/simulator"
)

func benchFreeLimit(b *testing.B, table *scoreboard) {
	site, spec := newBenchSite(b), atLimits(900, false)
	c := site.openChannel(site.serveTogether(2)[0], spec)
	pace, floods := c.send(b, "Free").pace(), c.bot.Totals().Floods
	table.judge("Limit 30/s, two processes, 900 messages", "≥ 98%, no 429", pace >= 0.98*30 && floods == 0,
		"%.1f/s, %.1f%%, %d × 429", pace, 100*pace/30, floods)
	table.compare(b, site.telegram, spec, 30, pace)
}

func benchPaidLimit(b *testing.B, table *scoreboard) {
	site, spec := newBenchSite(b), atLimits(20_000, true)
	c := site.openChannel(site.serve(), spec)
	pace, floods := c.send(b, "Paid").pace(), c.bot.Totals().Floods
	table.judge("Limit 1,000/s, 20,000 messages", "≥ 98%, no 429", pace >= 980 && floods == 0, "%.0f/s, %.1f%%, %d × 429", pace, pace/10, floods)
	table.compare(b, site.telegram, spec, 1000, pace)
}

func benchHiddenLimit(b *testing.B, table *scoreboard) {
	site, spec := newBenchSite(b), atLimits(700, false)
	spec.telegram.Limits.Free = simulator.PerSecond(20)
	server := site.serve()
	c := site.openChannel(server, spec)
	pace := c.send(b, "Hidden").pace()
	early := len(c.bot.CallsInsideWaits(50 * time.Millisecond))
	table.judge("Set to 30/s, true limit 20/s, 3 s waits, 700 messages", "≥ 90%, no call inside a wait", pace >= 0.9*20 && early == 0,
		"%.1f/s, %.1f%%, %d × 429, %d inside a wait", pace, 100*pace/20, c.bot.Totals().Floods, early)

	server.kill()
	before := c.bot.Totals().Floods
	next := c.through(site.serve()).send(b, "Next").pace()
	floods := c.bot.Totals().Floods - before
	table.judge("… the next broadcast, after a restart", "≥ 95%, no 429", next >= 0.95*20 && floods == 0, "%.1f/s, %.1f%%, %d × 429", next, 100*next/20, floods)
	table.compare(b, site.telegram, spec, 30, pace)
}

// benchStrayWaits ends just after its third wait, which is the worst place for the figure.
func benchStrayWaits(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	c := site.openChannel(site.serve(), atLimits(1250, false))
	c.bot.SetHook(func(call simulator.Call) simulator.Fault {
		if call.IsDelivery() && call.Seq%400 == 0 {
			return simulator.Flood(1)
		}
		return simulator.Fault{}
	})
	pace := c.send(b, "Stray").pace()
	table.judge("A stray one-second 429 every 400 calls, 1,250 messages", "≥ 88%", pace >= 0.88*30,
		"%.1f/s, %.1f%%, %d × 429", pace, 100*pace/30, c.bot.Totals().Floods)
}

func benchTwoBroadcasts(b *testing.B, table *scoreboard) {
	site, spec := newBenchSite(b), atLimits(450, false)
	spec.settings.Updates = "poll"
	c := site.openChannel(site.serve(), spec)
	first, second := c.prepare("First"), c.prepare("Second")
	before, began := c.bot.Totals().Sends, time.Now()
	c.api.launch(first)
	c.api.launch(second)

	const questions = 10
	var slowest time.Duration
	for i := range questions {
		awaitSends(b, c.bot, before+45*(i+1))
		asker, asked := simulator.Person{ID: int64(500 + i)}, time.Now()
		c.bot.Write(asker, "/status")
		waitFor(b, "the answer to /status", func() bool { return len(c.bot.Messages(asker.ID)) > 0 })
		slowest = max(slowest, c.bot.Messages(asker.ID)[0].At.Sub(asked))
	}
	ofFirst, ofSecond := float64(len(c.bot.Copies("First"))), float64(len(c.bot.Copies("Second")))
	share := 100 * ofFirst / (ofFirst + ofSecond)
	awaitSends(b, c.bot, before+900+questions)
	pace, floods := arrivalsSince(c.bot, began).pace(), c.bot.Totals().Floods
	table.judge("Two broadcasts to the same 450 chats", "≥ 90% together, shared evenly", pace >= 27 && math.Abs(share-50) < 5,
		"%.1f%%, split %.0f : %.0f at half-time, %d × 429", 100*pace/30, share, 100-share, floods)
	table.judge("… the slowest of ten `/status`", "< 1 s", slowest < time.Second, "%s", milliseconds(slowest))
}

// launchOnMany opens n channels alike, and launches a broadcast on each.
func launchOnMany(site site, server *server, n int, spec channelSpec, script func(first *simulator.Bot)) (channels []channel, began time.Time) {
	ids := make([]int64, n)
	for i := range ids {
		channels = append(channels, site.openChannel(server, spec))
		ids[i] = channels[i].prepare("Hello, {{first_name}}")
	}
	script(channels[0].bot)
	began = time.Now()
	for i, c := range channels {
		c.api.launch(ids[i])
	}
	return channels, began
}

func benchFiftyBots(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	channels, began := launchOnMany(site, site.serve(), 50, atLimits(900, false), func(first *simulator.Bot) {
		first.Script(simulator.Rule{Skip: 100, Times: 1, Fault: simulator.Flood(10)})
	})
	var paces []float64
	floods := 0
	for _, c := range channels[1:] {
		awaitSends(b, c.bot, 901)
		paces, floods = append(paces, arrivalsSince(c.bot, began).pace()), floods+c.bot.Totals().Floods
	}
	waited := len(channels[0].bot.Waits()) == 1
	table.judge("50 bots at 30/s, one of them in a 10 s wait", "≥ 95% for each other bot", slices.Min(paces) >= 0.95*30 && waited,
		"slowest %.1f%%, %d × 429", 100*slices.Min(paces)/30, floods)
}

// benchCeiling asks for more than the machine can give: ten bots at 1,000/s.
func benchCeiling(b *testing.B, table *scoreboard) {
	const window = 10 * time.Second
	site, spec := newBenchSite(b), atLimits(20_000, true)
	spec.telegram.Limits = simulator.Limits{}
	server := site.serve()
	channels, _ := launchOnMany(site, server, 10, spec, func(*simulator.Bot) {})
	channels[9].api.awaitCount(10, "total", spec.subscribers)
	sent := func() (n int) {
		for _, c := range channels {
			n += c.bot.Totals().Sends
		}
		return n
	}
	before, cpu := sent(), measureCPU(b, site, server)
	took := timed(func() { time.Sleep(window) })
	pace, used := float64(sent()-before)/took.Seconds(), cpu()
	table.judge("No limit: ten bots set to 1,000/s", "> 3,000/s", pace > 3000, "%.0f/s", pace)
	table.note("… share of one core", "Sluice %.0f%%, PostgreSQL %.0f%%, simulator %.0f%%", used.sluice, used.postgres, used.simulator)
	table.note("… peak memory", "%d MB", megabytes(b, server.pid(), "VmHWM"))
	server.kill()
	pool, _ := baseline{workers: 4000, messages: 100_000, perSecond: 1e6}.run(b, site.telegram, spec.telegram)
	table.note("… a bare pool", "%.0f/s; Sluice is %.0f%% of it", pool, 100*pace/pool)
}
