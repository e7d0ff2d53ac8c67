package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// overOneChunk is enough rows for an import, and an audience copy, to take two transactions.
const overOneChunk = 2100

var senderDied = outcome{"unknown", "sender_died"}

func TestKillLeavesExactlyTheCallsInFlightUnknown(t *testing.T) {
	t.Parallel()
	const answered, pool = 100, 150
	r := newRig(t, atRate(500, pool))
	id := r.prepare(notice)
	// Telegram carries out every call past the 100th, and answers none, until the pool is full.
	r.bot.Script(simulator.Rule{Skip: answered, Fault: simulator.Hang().AfterDelivering()})
	r.api.launch(id)
	waitFor(t, "a full pool", func() bool { return len(r.bot.Copies(notice)) == 1+answered+pool })

	r.server.kill()
	r.bot.ClearFaults()
	inFlight := r.stage.endLeases(r.channel)
	require.Len(t, inFlight, pool)
	r.server.start()
	r.api.awaitStatus(id, "completed")

	r.requireOutcomes(id, alike(senderDied, inFlight...))
	require.Len(t, r.bot.Copies(notice), 1+len(r.chats))
}

func TestKillsAgainAndAgainLoseOnlyCallsInFlight(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1000))
	id := r.prepareSlow(notice, 25)
	r.bot.SetLatency(200 * time.Millisecond)
	r.api.launch(id)

	var inFlight []int64
	for range 6 {
		r.awaitMoreSent(id, 10)
		r.server.kill()
		inFlight = append(inFlight, r.stage.endLeases(r.channel)...)
		r.server.start()
	}
	r.finishFast(id)

	require.NotEmpty(t, inFlight)
	rows := r.requireTruthful(id, notice)
	require.Len(t, rows, len(r.chats))
	// A result that was being committed at the kill leaves its row sent.
	require.Subset(t, alike(senderDied, inFlight...), notSent(rows))
}

func TestLeaseOfAKilledProcessRunsOutByItself(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1))
	id := r.prepare(notice)
	r.server.shell = r.server.shell.with("SLUICE_SEND_TIMEOUT=4s")
	r.server.restart()
	r.bot.FailNext(1, simulator.Hang().AfterDelivering())
	r.api.launch(id)
	waitFor(t, "the copy", func() bool { return len(r.bot.Messages(firstChat)) > 0 })
	r.server.kill()

	survivor := r.through(r.site.serve())
	survivor.api.awaitStatus(id, "completed")
	survivor.requireOutcomes(id, alike(senderDied, firstChat))
}

func TestKillsDuringAnImportAndTheAudienceCopySkipNobody(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(0))
	r.chats = chatRange(firstChat, overOneChunk)
	last := r.chats[overOneChunk-1]
	// killAt catches the last part half written, on a key that the test is inserting too.
	killAt := func(table string, release func()) {
		r.stage.awaitObstructed(table)
		r.server.kill()
		release()
		r.server.start()
	}

	release := r.stage.obstruct(`INSERT INTO subscribers (bot_id, chat_id) VALUES (?, ?)`, r.botID, last)
	importID := r.api.startImport(r.botID, topic, chatsCSV(r.chats))
	waitFor(t, "the import's first part", func() bool {
		return query[int](r.stage, `SELECT count(*) FROM subscribers WHERE chat_id >= ?`, firstChat) > 0
	})
	killAt("subscribers", release)
	require.Equal(t, apiImport{ID: importID, Status: "done", Imported: overOneChunk}, r.api.awaitImport(importID))

	// A wait keeps calls out of the kill, so every row can be required to be sent.
	id := r.prepare(notice)
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	release = r.stage.obstruct(`INSERT INTO deliveries (bot_id, broadcast_id, kind, chat_id) VALUES (?, ?, 'copy', ?)`, r.botID, id, last)
	r.api.launch(id)
	require.Equal(t, "preparing", r.api.awaitCount(id, "pending", 1).Status)
	killAt("INSERT INTO deliveries", release)

	r.stage.skipWait(r.channel)
	r.api.awaitStatus(id, "completed")
	r.requireOneCopyEach(id, notice)
}

func TestRollingRestartLeavesNothingUnknown(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1000))
	servers := []*server{r.server, r.site.serve()}
	id := r.prepareSlow(notice, 12)
	r.bot.SetLatency(400 * time.Millisecond)
	r.api.launch(id)

	for i := range 4 {
		r.awaitMoreSent(id, 5)
		servers[i%2].restart()
	}
	r.finishFast(id)
	r.requireOneCopyEach(id, notice)
}

func TestPauseRestartAndResumeTakeOnlyTheUnsentRest(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(200))
	id := r.prepareSlow(notice, 10)
	r.bot.SetLatency(150 * time.Millisecond)
	r.api.launch(id)

	for round := range 3 {
		r.awaitMoreSent(id, 3)
		r.api.act(id, "pause")
		paused := r.api.broadcast(id).Counts
		r.server.restart()
		if round == 0 {
			r.requireSilence()
		}
		require.LessOrEqual(t, r.api.broadcast(id).Counts["sent"], paused["sent"]+paused["sending"], "a copy started after the pause")
		r.requireTruthful(id, notice)
		r.api.act(id, "resume")
		r.api.act(id, "resume")
	}
	r.finishFast(id)
	r.requireOneCopyEach(id, notice)
}
