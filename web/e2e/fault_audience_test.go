package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestWhoLeavesMidRunGetsNothingMoreThenOrLater(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(atRate(200, 100)))
	id := r.prepare(notice)
	r.launchIntoWait(id, 10)
	unsent := r.api.deliveries(id, "pending")
	unsent = unsent[len(unsent)-4:]
	stopped, blocked, removed, returned := unsent[0].ChatID, unsent[1].ChatID, unsent[2].ChatID, unsent[3].ChatID
	// This one's copy drew the 429, and is first in line.
	retrying := r.bot.Waits()[0].Call.ChatID

	r.bot.Write(simulator.Person{ID: stopped}, "/stop")
	r.bot.Write(simulator.Person{ID: retrying}, "/unsubscribe "+topic)
	r.bot.Block(simulator.Person{ID: blocked})
	r.api.post(r.path("/subscribers/%d/unsubscribe", removed), nil).ok()
	r.bot.Write(simulator.Person{ID: returned}, "/stop")
	r.bot.Write(simulator.Person{ID: returned}, "/subscribe "+topic)
	r.awaitIntake()
	r.stage.skipWait(r.channel)
	r.api.awaitStatus(id, "completed")

	want := alike(outcome{"unsubscribed", "opted_out"}, stopped, retrying, removed, returned)
	want[blocked] = outcome{"unsubscribed", "not_reachable"}
	r.requireOutcomes(id, want)

	// Importing the old list again undoes no opt-out and no block.
	require.Equal(t, "done", r.api.awaitImport(r.api.startImport(r.botID, topic, chatsCSV(r.chats))).Status)
	later := r.prepare(laterNotice)
	require.Equal(t, len(r.chats)-4, r.runToEnd(later).Counts["total"])
	require.Empty(t, notSent(r.requireTruthful(later, laterNotice)))
	copies := r.bot.Copies(laterNotice)
	for _, chat := range []int64{stopped, retrying, blocked, removed} {
		require.NotContains(t, copies, chat)
	}
	require.Equal(t, 1, copies[returned])
}

func TestGroupThatBecomesASupergroupGetsOneCopyUnderItsNewID(t *testing.T) {
	t.Parallel()
	// Sluice learns of the first from an error and of the second from an
	// update. The third's new id is a subscriber already.
	const byError, byUpdate, merging = -11, -12, -13
	supergroup := func(group int64) int64 { return group - 1_000_000_000_000 }
	r := newRig(t, polled(fast(0)))
	r.api.importChats(r.botID, topic, []int64{byError, byUpdate, merging, supergroup(merging)})
	id := r.prepare(notice)
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	r.api.launch(id)
	r.api.awaitCount(id, "pending", 4)

	r.bot.MigrateChat(byError, supergroup(byError))
	r.bot.MigrateChat(merging, supergroup(merging))
	r.bot.UpgradeGroup(simulator.Person{ID: 7, GroupID: byUpdate}, supergroup(byUpdate))
	r.awaitIntake()
	r.stage.skipWait(r.channel)
	r.api.awaitStatus(id, "completed")

	r.chats = []int64{supergroup(byError), supergroup(byUpdate), supergroup(merging), merging}
	rows := r.requireOutcomes(id, alike(outcome{"cancelled", "merged"}, merging))
	require.Equal(t, 2, rows[supergroup(byError)].Attempts)
	require.Equal(t, 1, rows[supergroup(byUpdate)].Attempts, "the old id was called")
	for _, chat := range r.chats[:3] {
		require.Equal(t, []string{topic}, r.api.subscriber(r.botID, chat).Topics)
	}
	require.Equal(t, 3, r.api.estimate(r.api.createDraft(r.draft(laterNotice)).ID).Recipients)
}
