package e2e

import (
	"database/sql"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

const million = 1_000_000

// crowd is a paid channel with a large audience.
type crowd struct {
	channel
	b          *testing.B
	site       site
	server     *server
	size       int
	importTook time.Duration
}

// newCrowd imports chat ids in no order, as real ones come.
func newCrowd(b *testing.B, size int) crowd {
	site := newBenchSite(b)
	c := crowd{b: b, site: site, server: site.serve(), size: size}
	c.channel = site.openChannel(c.server, atLimits(0, true))
	chats := chatRange(100_000_000, size)
	rand.New(rand.NewPCG(1, 2)).Shuffle(size, func(i, j int) { chats[i], chats[j] = chats[j], chats[i] })
	file := chatsCSV(chats)
	c.importTook = timed(func() { require.Equal(b, size, c.api.awaitImport(c.api.startImport(c.botID, topic, file)).Imported) })
	return c
}

// launchAndCopy returns once the whole audience has its rows.
func (c crowd) launchAndCopy(text string) (id int64, began, copied time.Time) {
	id = c.prepare(text + ", {{first_name}}")
	estimate := c.api.estimate(id)
	began = time.Now()
	c.api.post(broadcastPath(id)+"/launch", estimate).ok()
	waitUpTo(c.b, benchPatience, "the copy", func() bool { return c.api.broadcast(id).Status == "running" })
	require.Equal(c.b, c.size, c.api.broadcast(id).Counts["total"])
	return id, began, time.Now()
}

func (c crowd) awaitClosed(id int64) {
	waitUpTo(c.b, benchPatience, "the rows to close", func() bool {
		counts := c.api.broadcast(id).Counts
		return counts["pending"]+counts["retry"]+counts["sending"] == 0
	})
}

// paceOver is the bot's pace during the next stretch of time.
func (c crowd) paceOver(window time.Duration) float64 {
	before := c.bot.Totals().Sends
	took := timed(func() { time.Sleep(window) })
	return float64(c.bot.Totals().Sends-before) / took.Seconds()
}

// benchTenth gives benchMillion something to be ten times as large as.
func benchTenth(b *testing.B, table *scoreboard) {
	c := newCrowd(b, million/10)
	id, began, copied := c.launchAndCopy("Tenth")
	awaitSends(b, c.bot, c.size+1)
	c.api.awaitStatus(id, "completed")
	table.note("100,000 recipients, to the end", "import %.1f s, enqueueing %.1f s, sent at %.0f/s, peak memory %d MB",
		c.importTook.Seconds(), copied.Sub(began).Seconds(), arrivalsSince(c.bot, began).pace(), megabytes(b, c.server.pid(), "VmHWM"))

	db := dbtest.Open(b, c.site.databaseURL).With(b.Context())
	var bytes struct{ Deliveries, Subscribers int }
	require.NoError(b, db.Raw(`
		SELECT pg_total_relation_size('deliveries') AS deliveries,
		       pg_total_relation_size('subscribers') + pg_total_relation_size('subscriptions') + pg_total_relation_size('subscriber_events') AS subscribers`).Scan(&bytes).Error)
	table.note("… disk, with indexes and dead rows", "%d bytes a delivery, %d a subscriber", bytes.Deliveries/c.size, bytes.Subscribers/c.size)
}

func benchMillion(b *testing.B, table *scoreboard) {
	c := newCrowd(b, million)
	id, began, copied := c.launchAndCopy("First")
	sent := arrivalsSince(c.bot, began)
	table.judge("Launch to 1,000,000: first send", "< 2 s", sent[0].Sub(began) < 2*time.Second, "%.1f s", sent[0].Sub(began).Seconds())
	whileCopying := sent.paceBetween(sent[0], copied)
	table.judge("… while the audience is enqueued", "≥ 900/s", whileCopying >= 900, "%.0f/s, for %.1f s", whileCopying, copied.Sub(began).Seconds())

	var slowest time.Duration
	for range 50 {
		slowest = max(slowest, timed(func() { c.api.broadcast(id) }))
	}
	table.judge("… its counts, slowest of 50", "< 50 ms", slowest < 50*time.Millisecond, "%s", milliseconds(slowest))
	benchPages(b, table, c.site, c.server)

	pause := timed(func() { c.api.act(id, "pause") })
	c.api.act(id, "resume")
	other, _, _ := c.launchAndCopy("Second")
	cancelledAt := time.Now()
	cancel := timed(func() { c.api.act(id, "cancel") })
	c.awaitClosed(id)
	whileClosing := arrivalsSince(c.bot, cancelledAt).paceBetween(cancelledAt, time.Now())
	table.judge("… pause, and cancel", "< 200 ms", max(pause, cancel) < 200*time.Millisecond, "%s, %s", milliseconds(pause), milliseconds(cancel))
	table.judge("… another broadcast while its rows close", "goes on", whileClosing >= 900, "%.0f/s, for %.1f s", whileClosing, time.Since(cancelledAt).Seconds())

	c.api.act(other, "cancel")
	c.awaitClosed(other)
	c.launchAndCopy("Third")
	aged := c.paceOver(20 * time.Second)
	table.judge("With 2,000,000 finished rows", "≥ 95%", aged >= 950, "%.0f/s", aged)

	backup := dbtest.Open(b, c.site.databaseURL).With(b.Context()).Begin(&sql.TxOptions{Isolation: sql.LevelRepeatableRead})
	defer backup.Rollback()
	require.NoError(b, backup.Exec(`SET LOCAL idle_in_transaction_session_timeout = 0`).Error)
	require.NoError(b, backup.Exec(`SELECT count(*) FROM bots`).Error)
	early, late := c.paceOver(90*time.Second), c.paceOver(30*time.Second)
	table.judge("… and a transaction open for two minutes", "≥ 95%", min(early, late) >= 950, "%.0f/s, then %.0f/s in the last 30 s", early, late)

	table.judgePeakMemory(b, "Peak memory through all that", c.server)
	table.note("429s through all that", "%d", c.bot.Totals().Floods)
}
