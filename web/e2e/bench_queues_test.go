package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// paceOf is a bot's pace while work runs.
func paceOf(bot *simulator.Bot, work func()) float64 {
	before := bot.Totals().Sends
	took := timed(work)
	return float64(bot.Totals().Sends-before) / took.Seconds()
}

// launchSeeded sends to so many made-up subscribers, and returns once all have their rows.
func launchSeeded(b *testing.B, site site, c channel, subscribers int) {
	site.seedSubscribers(c.botID, subscribers)
	id := c.prepare("Seeded")
	c.api.launch(id)
	waitUpTo(b, benchPatience, "the copies", func() bool { return c.api.broadcast(id).Status == "running" })
}

func benchStartFlood(b *testing.B, table *scoreboard) {
	const people, perSecond, firstPerson = 25_000, 1000, 500_000
	site, spec := newBenchSite(b), atLimits(0, true)
	spec.settings.Updates = "poll"
	c := site.openChannel(site.serve(), spec)
	launchSeeded(b, site, c, 80_000)

	began := time.Now()
	for i := range people {
		time.Sleep(time.Until(began.Add(time.Duration(i) * time.Second / perSecond)))
		c.bot.Write(simulator.Person{ID: int64(firstPerson + i)}, "/start")
	}
	written := time.Since(began)
	waitUpTo(b, benchPatience, "the commands to be read", func() bool { return c.bot.PendingUpdates() == 0 })

	read := time.Since(began)

	answerTo := func(chatID int64, ask func()) time.Duration {
		before := len(c.bot.Messages(chatID))
		return timed(func() {
			ask()
			waitFor(b, "the message", func() bool { return len(c.bot.Messages(chatID)) > before })
		})
	}
	direct := answerTo(11, func() {
		c.api.call(http.MethodPost, c.path("/messages"), object{"chat_id": 11, "text": "Your code"}, "Idempotency-Key", "code").ok()
	})
	stop := answerTo(12, func() { c.bot.Write(simulator.Person{ID: 12}, "/stop") })
	preview := answerTo(testChat, func() { c.prepare("Another") })
	took := time.Since(began)

	copies := 0
	for _, m := range c.bot.AllMessages() {
		if m.ChatID > firstSeededChat && m.At.After(began) && m.At.Before(began.Add(took)) {
			copies++
		}
	}
	pace := float64(copies) / took.Seconds()
	table.judge("25,000 `/start` at 1,000/s on a paid bot: its paid copies", "≥ 90%", pace >= 900,
		"%.1f%% for %.0f s, %d × 429", pace/10, took.Seconds(), c.bot.Totals().Floods)
	table.note("… the commands were written; read", "in %.0f s; %.0f s", written.Seconds(), read.Seconds())
	table.judge("… a direct message; the answer to `/stop`; a preview", "< 2 s", max(direct, stop, preview) < 2*time.Second,
		"%s; %s; %s", milliseconds(direct), milliseconds(stop), milliseconds(preview))
}

func benchQuietHours(b *testing.B, table *scoreboard) {
	const size, window = million, 10 * time.Second
	site := newBenchSite(b)
	server, stage := site.serve(), site.backstage()
	sleeper, other := site.openChannel(server, atLimits(0, true)), site.openChannel(server, atLimits(0, true))
	launchSeeded(b, site, sleeper, size)
	launchSeeded(b, site, other, 60_000)

	// Everyone sleeps but those in Tokyo, who are about one in fifteen.
	tokyo := time.Now().UTC().Add(9 * time.Hour)
	quietFrom := func(after time.Duration) string {
		return tokyo.Add(after).Format("15:04") + "-" + tokyo.Add(-time.Hour).Format("15:04")
	}
	setQuietHours := func(hours string) {
		sleeper.api.call(http.MethodPatch, sleeper.path(""), object{"quiet_hours": hours}).ok()
	}
	wait := func() { time.Sleep(window) }

	before := paceOf(other.bot, func() { time.Sleep(window / 2) })

	// Without its triggers, the change is like the hour coming round: nothing announces it.
	stage.exec(fmt.Sprintf(`SET LOCAL session_replication_role = replica; UPDATE bots SET quiet_hours = '%s' WHERE id = %d`, quietFrom(time.Hour), sleeper.botID))
	var awake float64
	begun := paceOf(other.bot, func() { awake = paceOf(sleeper.bot, wait) })
	setQuietHours(quietFrom(2 * time.Hour))
	changed := paceOf(other.bot, wait)
	setQuietHours("")
	var released float64
	removed := paceOf(other.bot, func() { released = paceOf(sleeper.bot, wait) })

	table.judge("Quiet hours begin for a million, are changed, are removed: another bot", "≥ 95%", min(begun, changed, removed) >= 950,
		"%.1f%%, %.1f%%, %.1f%% (%.1f%% before)", begun/10, changed/10, removed/10, before/10)
	table.note("… the one in fifteen who are awake; all, once they are removed", "%.0f/s; %.0f/s", awake, released)
}

func benchManyBroadcasts(b *testing.B, table *scoreboard) {
	const broadcasts, chats, window = 500, 400, 15 * time.Second
	site := newBenchSite(b)
	server, stage := site.serve(), site.backstage()
	c := site.openChannel(server, atLimits(chats, true))
	ids := make([]int64, broadcasts)
	for i := range ids {
		ids[i] = c.api.createDraft(c.draft("One of many")).ID
	}
	// The test account would take a second for each preview.
	stage.exec(`INSERT INTO deliveries (bot_id, broadcast_id, kind, status, version, language, chat_id) SELECT bot_id, id, 'preview', 'sent', 1, 'en', 1 FROM broadcasts`)
	for _, id := range ids {
		c.api.launch(id)
	}
	c.api.awaitCount(ids[broadcasts-1], "total", chats)

	began, cpu := time.Now(), measureCPU(b, site, server)
	pace := paceOf(c.bot, func() { time.Sleep(window) })
	used := cpu()
	shares := query[[]int](stage, `
		SELECT count(*) FILTER (WHERE claimed_at > ?) FROM deliveries WHERE kind = 'copy' GROUP BY broadcast_id`, began)
	require.Len(b, shares, broadcasts)
	table.judge("500 broadcasts to the same 400 chats", "≥ 80% of 400/s", pace >= 0.8*chats && slices.Min(shares) > 0,
		"%.0f/s, %.0f%%; %d to %d copies each; %d × 429", pace, 100*pace/chats, slices.Min(shares), slices.Max(shares), c.bot.Totals().Floods)
	table.note("… share of one core", "Sluice %.0f%%, PostgreSQL %.0f%%", used.sluice, used.postgres)
}
