package outbox_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

func TestOneBatchGivesEachRowItsOwnResult(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	other := secondBot(w, 1, 2, 3)
	take := func(bot *sendtest.World) []outbox.Job {
		bot.EndSpacing()
		return []outbox.Job{bot.Next(), bot.Next(), bot.Next()}
	}
	spring := w.Launch(plain)
	springJobs := take(w)
	summer := w.Launch(plain)
	summerJobs := take(w)
	autumn := other.Launch(plain)
	autumnJobs := take(other)

	stale := springJobs[2]
	w.Settle(stale, givenBack)
	w.SkipWaits()
	require.Equal(t, stale.Call.ChatID, w.Next().Call.ChatID, "the row is claimed anew")

	result := func(job outbox.Job, outcome outbox.Outcome) outbox.Result {
		return outbox.Result{Job: job, Outcome: outcome, TokenRevision: job.TokenRevision}
	}
	delivered := func(messageID int64) outbox.Outcome {
		return outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{messageID}}
	}
	batch := []outbox.Result{
		result(autumnJobs[0], delivered(31)),
		result(summerJobs[1], badMarkup),
		result(stale, oddRefusal),
		result(springJobs[0], delivered(11)),
		result(autumnJobs[1], unwritten),
		result(summerJobs[0], delivered(21)),
		result(springJobs[1], unanswered),
		result(summerJobs[2], outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked}),
		result(autumnJobs[2], outbox.Outcome{Kind: outbox.TokenRefused, Reason: outbox.ReasonTokenRefused}),
	}
	wantRows := map[int64][]outbox.Status{
		spring: {outbox.Sent, outbox.Unknown, outbox.Sending},
		summer: {outbox.Sent, outbox.Pending, outbox.Failed},
		autumn: {outbox.Sent, outbox.Retry, outbox.Pending},
	}
	// The sender repeats a batch whose commit it did not hear of.
	for range 2 {
		require.NoError(t, w.Outbox.Settle(t.Context(), batch))
		for id, want := range wantRows {
			var rows outbox.Tallies
			for i, status := range want {
				require.Equal(t, status, w.Copy(id, int64(i+1)).Status, "broadcast %d, chat %d", id, i+1)
				rows = append(rows, outbox.Tally{Status: status, N: 1})
			}
			require.Equal(t, rows.Counts(), w.Get(id).Counts, "broadcast %d", id)
		}
	}
	for id, messageID := range map[int64]int64{spring: 11, summer: 21, autumn: 31} {
		require.Equal(t, messageID, *w.Copy(id, 1).MessageID)
	}
	for id, status := range map[int64]outbox.BroadcastStatus{spring: outbox.BroadcastRunning, summer: outbox.BroadcastHalted, autumn: outbox.BroadcastRunning} {
		require.Equal(t, status, w.Get(id).Status, "broadcast %d", id)
	}
	require.Equal(t, lane.GateOpen, gate(t, w).State)
	require.Equal(t, lane.GateHeld, gate(t, other).State)
}
