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

const (
	benchLatency  = 100 * time.Millisecond
	benchPatience = 10 * time.Minute
)

// BenchmarkTargets measures each speed and memory target once, through the real
// binary, and prints the figures of docs/performance.md. Run it with `make bench`.
func BenchmarkTargets(b *testing.B) {
	table := &scoreboard{}
	for _, scenario := range []struct {
		name string
		run  func(*testing.B, *scoreboard)
	}{
		{"FreeLimit", benchFreeLimit},
		{"PaidLimit", benchPaidLimit},
		{"HiddenLimit", benchHiddenLimit},
		{"StrayWaits", benchStrayWaits},
		{"TwoBroadcasts", benchTwoBroadcasts},
		{"FiftyBots", benchFiftyBots},
		{"StartFlood", benchStartFlood},
		{"DirectMessages", benchDirectMessages},
		{"QuietHours", benchQuietHours},
		{"ManyBroadcasts", benchManyBroadcasts},
		{"DistantDatabase", benchDistantDatabase},
		{"Intake", benchIntake},
		{"Answers", benchAnswers},
		{"DistantIntake", benchDistantIntake},
		{"Ceiling", benchCeiling},
		{"Idle", benchIdle},
		{"Import", benchImport},
		{"Mirror", benchMirror},
		{"ImportUndo", benchImportUndo},
		{"ImportBesideSend", benchImportBesideSend},
		{"Sheet", benchSheet},
		{"BatchPut", benchBatchPut},
		{"Tagging", benchTagging},
		{"UpdatedSince", benchUpdatedSince},
		{"Oversized", benchOversized},
		{"TenthOfAMillion", benchTenth},
		{"Million", benchMillion},
		{"HeavyReads", benchHeavyReads},
		{"Reads", benchReads},
		{"Sources", benchSources},
		{"Inbox", benchInbox},
		{"Upgrade", benchUpgrade},
	} {
		b.Run(scenario.name, func(b *testing.B) { scenario.run(b, table) })
	}
	fmt.Print("\n| Work | Target | Measured | Met |\n| --- | --- | --- | --- |\n", strings.Join(table.rows, ""))
	if table.missed > 0 {
		b.Errorf("%d targets were missed", table.missed)
	}
}

type scoreboard struct {
	rows   []string
	missed int
}

func (s *scoreboard) judge(work, target string, met bool, format string, args ...any) {
	verdict := "yes"
	if !met {
		verdict = "NO"
		s.missed++
	}
	s.add(work, target, fmt.Sprintf(format, args...), verdict)
}

// add also prints the row at once, since the whole run is long.
func (s *scoreboard) add(cells ...string) {
	row := "| " + strings.Join(cells, " | ") + " |\n"
	fmt.Print(row)
	s.rows = append(s.rows, row)
}

// note records a figure that has no target.
func (s *scoreboard) note(work, format string, args ...any) {
	s.add(work, "", fmt.Sprintf(format, args...), "")
}

// newBenchSite has a PostgreSQL of its own, with fsync on.
func newBenchSite(b *testing.B) site {
	b.Helper()
	return newSiteOn(b, dbtest.NewServer(b).URL())
}

// limitsWithEveryRefusalShown are Telegram's, but its server sits out no wait: a pace that is too high draws a 429.
func limitsWithEveryRefusalShown() simulator.Limits {
	limits := simulator.TelegramLimits()
	limits.SitOut = 0
	return limits
}

// atLimits is a channel on a Telegram with its published limits.
func atLimits(subscribers int, paid bool) channelSpec {
	spec := channelSpec{subscribers: subscribers, telegram: simulator.BotConfig{Limits: limitsWithEveryRefusalShown(), Latency: benchLatency, Stars: 1e9}}
	if paid {
		spec.settings = botSettings{Rate: 1000, Paid: true}
	}
	return spec
}

// awaitSends waits until a bot has sent n messages in all.
func awaitSends(b *testing.B, bot *simulator.Bot, n int) {
	b.Helper()
	waitUpTo(b, benchPatience, fmt.Sprintf("%d sends", n), func() bool { return bot.Totals().Sends >= n })
}

// arrivals are the times at which the simulator received messages.
type arrivals []time.Time

func arrivalsSince(bot *simulator.Bot, since time.Time) arrivals {
	return slices.DeleteFunc(bot.Times(), func(at time.Time) bool { return at.Before(since) })
}

// pace is in messages a second, from the first arrival to the last.
func (a arrivals) pace() float64 { return float64(len(a)-1) / a[len(a)-1].Sub(a[0]).Seconds() }

// paceBetween counts the whole stretch, so a stall at either end lowers it.
func (a arrivals) paceBetween(from, to time.Time) float64 {
	within := slices.DeleteFunc(slices.Clone(a), func(at time.Time) bool { return at.Before(from) || at.After(to) })
	return float64(len(within)) / to.Sub(from).Seconds()
}

// send launches a broadcast, waits for every copy, and returns their arrivals.
func (c channel) send(b *testing.B, marker string) arrivals {
	b.Helper()
	id := c.prepare(marker + ", {{first_name}}")
	before, began := c.bot.Totals().Sends, time.Now()
	c.api.launch(id)
	awaitSends(b, c.bot, before+len(c.chats))
	c.api.awaitStatus(id, "completed")
	c.requireOneCopyEach(id, marker)
	return arrivalsSince(c.bot, began)
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%d ms", d.Milliseconds()) }
