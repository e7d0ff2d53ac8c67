package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestFloodWaitBindsTwoProcessesAcrossRestarts(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(200, 100))
	other := r.site.serve()
	id := r.prepare(notice)
	r.launchIntoWait(id, 20)
	calls := r.calls()

	r.server.kill()
	other.restart()
	r.server.start()
	r.requireSilence()
	require.Equal(t, calls, r.calls())
	for _, server := range []*server{r.server, other} {
		gate := r.through(server).api.bot(r.botID).Gate
		require.Equal(t, "waiting", gate.State)
		require.WithinRange(t, gate.NotBefore, r.bot.Waits()[0].Until, r.bot.Waits()[0].Until.Add(patience))
	}

	// Nothing signals the servers here: they must go on by themselves, and not early.
	r.bot.EndWaits()
	deadline := query[time.Time](r.stage, `UPDATE lanes SET not_before = clock_timestamp() + interval '3.5 s' WHERE bot_id = ? RETURNING not_before`, r.botID)
	sent := len(r.bot.Times())
	r.api.awaitStatus(id, "completed")
	require.False(t, r.bot.Times()[sent].Before(deadline), "a copy went before the deadline")
	r.requireOneCopyEach(id, notice)
}

func TestLongerWaitExtendsTheDeadlineAndShorterOneKeepsIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(3))
	r.site.serve()
	id := r.prepare(notice)
	waits := []int{longWait, 3 * longWait, 2}
	var answer []chan struct{}
	for i, seconds := range waits {
		answer = append(answer, make(chan struct{}))
		r.bot.Script(simulator.Rule{ChatID: r.chats[i], Times: 1, Fault: simulator.Flood(seconds).HeldUntil(answer[i])})
	}
	calls := r.calls()
	r.api.launch(id)
	r.awaitCalls(calls + len(waits))

	var deadlines []time.Time
	for i := range waits {
		close(answer[i])
		r.api.awaitCount(id, "retry", i+1)
		deadlines = append(deadlines, r.api.bot(r.botID).Gate.NotBefore)
	}
	require.WithinRange(t, deadlines[0], r.bot.Waits()[0].Until, r.bot.Waits()[0].Until.Add(patience))
	require.WithinRange(t, deadlines[1], r.bot.Waits()[1].Until, r.bot.Waits()[1].Until.Add(patience))
	require.Equal(t, deadlines[1], deadlines[2])
	r.requireSilence()

	r.stage.skipWait(r.channel)
	r.api.awaitStatus(id, "completed")
	r.requireOneCopyEach(id, notice)
}

func TestTenFloodsInARowFailNobody(t *testing.T) {
	t.Parallel()
	// With one attempt allowed, a 429 that was counted as one would fail its chat.
	r := newRig(t, fast(100), "SLUICE_MAX_ATTEMPTS=1")
	id := r.prepare(notice)
	r.bot.Script(
		simulator.Rule{ChatID: firstChat, Times: 3, Fault: simulator.Flood(2)},
		simulator.Rule{Times: 7, Fault: simulator.Flood(2)},
	)
	r.runToEnd(id)

	require.Equal(t, 10, r.bot.Totals().Floods)
	rows := r.requireOutcomes(id, map[int64]outcome{})
	require.Equal(t, 1, rows[firstChat].Attempts)
}

func TestFloodWithNoUsableWaitIsHeldAndRestsTheLane(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(5))
	id := r.prepare(notice)
	answer := make(chan struct{})
	for i, retryAfter := range []string{"", `"7"`, "-1", "7.5", "99999999999999999999"} {
		r.bot.Script(simulator.Rule{ChatID: r.chats[i], Times: 1, Fault: simulator.MalformedFlood(retryAfter).HeldUntil(answer)})
	}
	calls := r.calls()
	r.api.launch(id)
	r.awaitCalls(calls + len(r.chats))
	answered := time.Now()
	close(answer)
	r.api.awaitStatus(id, "completed")
	r.requireOutcomes(id, alike(outcome{"held", "flood_without_wait"}, r.chats...))

	r.prepare(laterNotice)
	require.GreaterOrEqual(t, r.bot.Messages(testChat)[1].At.Sub(answered), 5*time.Second)
	require.Equal(t, calls+len(r.chats)+1, r.calls(), "a held copy was sent again")
}

func TestCancelDuringAWaitSendsNothingAfterIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(200, 100))
	id := r.prepare(notice)
	r.launchIntoWait(id, 20)
	sent := r.api.broadcast(id).Counts["sent"]

	r.api.act(id, "cancel")
	r.api.awaitCount(id, "cancelled", len(r.chats)-sent)
	require.Equal(t, "waiting", r.api.bot(r.botID).Gate.State, "the wait is the bot's, and outlives the broadcast")

	r.stage.skipWait(r.channel)
	r.requireSilence()
	require.Equal(t, "cancelled", r.api.broadcast(id).Status)
	require.Len(t, notSent(r.requireTruthful(id, notice)), len(r.chats)-sent)
}
