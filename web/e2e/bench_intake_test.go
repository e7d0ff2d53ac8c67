package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// intakeWay is a bot whose updates reach Sluice in one way.
type intakeWay struct {
	channel
	name string
	// forwarded has the benchmark pass the updates on, as the team's program would.
	forwarded bool
	// nextPerson is the first chat id that has not written yet.
	nextPerson int64
}

// openIntakeWays starts a server, with a bot for each way.
func openIntakeWays(b *testing.B, site site) (server *server, ways []*intakeWay) {
	b.Helper()
	address := freeAddress(b)
	server = site.with("SLUICE_LISTEN="+address, "SLUICE_PUBLIC_URL=http://"+address).serve()
	for _, way := range []struct{ name, mode string }{{"polled", "poll"}, {"forwarded", "off"}, {"by webhook", "webhook"}} {
		spec := atLimits(0, false)
		// Telegram's own distance would cap a poll, which brings 100 updates at most.
		spec.settings.Updates, spec.telegram.Latency = way.mode, 0
		ways = append(ways, &intakeWay{channel: site.openChannel(server, spec), name: way.name, forwarded: way.mode == "off", nextPerson: firstChat})
	}
	return server, ways
}

func benchIntake(b *testing.B, table *scoreboard) {
	const crowd = 3000
	site := newBenchSite(b)
	server, ways := openIntakeWays(b, site)
	judge := func(work string, w *intakeWay) {
		start, stop := w.measure(b, crowd)
		table.judge(fmt.Sprintf(work, w.name), "≥ 1,000/s", min(start, stop) >= 1000, "`/start` %.0f/s, `/stop` %.0f/s", start, stop)
	}
	for _, w := range ways {
		judge("Intake of 3,000 updates, %s", w)
	}

	sender := site.openChannel(server, atLimits(40_000, true))
	id := sender.prepare("Beside, {{first_name}}")
	sender.api.launch(id)
	awaitSends(b, sender.bot, 1000)
	began := time.Now()
	for _, w := range ways {
		judge("… %s, beside a send at 1,000/s", w)
	}
	table.note("… that send", "%.0f/s", arrivalsSince(sender.bot, began).pace())
	require.Less(b, sender.bot.Totals().Sends, len(sender.chats), "the send was to outlast the updates")
}

func benchDistantIntake(b *testing.B, table *scoreboard) {
	const crowd = 600
	site, proxy := newDistantSite(b)
	_, ways := openIntakeWays(b, site)
	for _, distance := range []time.Duration{5 * time.Millisecond, 20 * time.Millisecond} {
		proxy.SetRoundTrip(distance)
		for _, w := range ways {
			start, stop := w.measure(b, crowd)
			table.note(fmt.Sprintf("Intake, %s, the database %s away", w.name, milliseconds(distance)), "`/start` %.0f/s, `/stop` %.0f/s", start, stop)
		}
	}
}

// measure has new people send /start, subscribe, and send /stop. It returns the pace of the first and the last.
func (w *intakeWay) measure(b *testing.B, people int) (start, stop float64) {
	b.Helper()
	chats := chatRange(w.nextPerson, people)
	w.nextPerson += int64(people)
	start = w.take(b, chats, "/start")
	w.api.importChats(w.botID, topic, chats)
	require.NotEmpty(b, w.api.subscriber(w.botID, chats[people-1]).Topics)
	stop = w.take(b, chats, "/stop")
	require.Empty(b, w.api.subscriber(w.botID, chats[people-1]).Topics)
	return start, stop
}

// take returns the pace from the first update's writing to the last one's confirmation.
func (w *intakeWay) take(b *testing.B, chats []int64, text string) float64 {
	b.Helper()
	took := timed(func() {
		var updates []json.RawMessage
		for _, chat := range chats {
			updates = append(updates, w.bot.Write(simulator.Person{ID: chat, FirstName: fmt.Sprint("Reader ", chat), Language: "en"}, text).JSON)
		}
		if !w.forwarded {
			waitUpTo(b, benchPatience, "the updates to be confirmed", func() bool { return w.bot.PendingUpdates() == 0 })
			return
		}
		for batch := range slices.Chunk(updates, 100) {
			w.api.post(w.path("/updates"), batch).ok()
		}
	})
	return float64(len(chats)) / took.Seconds()
}
