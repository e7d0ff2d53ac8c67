package e2e

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// beginErasure returns once a chat's erasure has ended or waits for a lock. finish waits for its answer.
func (r rig) beginErasure(chat int64) (finish func()) {
	t := r.site.t
	t.Helper()
	waiting := func() int {
		return query[int](r.stage, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
	}
	before := waiting()
	var (
		call  sync.WaitGroup
		ended atomic.Bool
		got   answer
	)
	call.Go(func() {
		defer ended.Store(true)
		got = r.api.call(http.MethodDelete, r.path("/subscribers/%d", chat), nil)
	})
	waitFor(t, "the erasure to end or to wait", func() bool { return ended.Load() || waiting() > before })
	return func() {
		t.Helper()
		call.Wait()
		got.ok()
	}
}

func (r rig) requireNoDeliveryNames(chat int64) {
	r.site.t.Helper()
	require.Empty(r.site.t, query[[]string](r.stage, `SELECT kind FROM deliveries WHERE chat_id = ?`, chat))
}

// In each of these, an uncommitted row with the same key stops the writer after it has read the chat.

func TestErasureWhileALaunchIsPreparingLeavesNoRow(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(3))
	erased := r.chats[2]
	id := r.prepare(notice)
	release := r.stage.obstruct(`INSERT INTO deliveries (bot_id, broadcast_id, kind, chat_id) VALUES (?, ?, 'copy', ?)`, r.botID, id, r.chats[0])
	r.api.launch(id)
	r.stage.awaitObstructed("INSERT INTO deliveries")
	finish := r.beginErasure(erased)
	release()
	finish()
	r.api.awaitStatus(id, "completed")
	r.requireNoDeliveryNames(erased)
}

func TestErasureWhileACorrectionIsQueuedLeavesNoRow(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(3))
	erased := r.chats[2]
	id := r.prepare(notice)
	r.runToEnd(id)
	version := r.revise(id, laterNotice)
	release := r.stage.obstruct(`
		INSERT INTO deliveries (bot_id, broadcast_id, kind, version, copy_id, chat_id)
		SELECT bot_id, broadcast_id, 'edit', ?, id, chat_id FROM deliveries WHERE kind = 'copy' AND chat_id = ?`, version, r.chats[0])
	r.api.post(broadcastPath(id)+"/correct", object{"version": version}).ok()
	r.stage.awaitObstructed("INSERT INTO deliveries")
	finish := r.beginErasure(erased)
	release()
	finish()
	r.awaitAmended(id)
	r.requireNoDeliveryNames(erased)
}

func TestErasureBetweenAClaimsReadAndItsWriteSendsNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1))
	id := r.prepare(notice + " for {{first_name}}")
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	r.api.launch(id)
	r.api.awaitCount(id, "pending", 1)

	// The erasure queues for the row first. The claim still reads it as it was, and queues behind.
	release := r.stage.obstruct(`SELECT FROM deliveries WHERE kind = 'copy' FOR UPDATE`)
	finish := r.beginErasure(firstChat)
	r.stage.skipWait(r.channel)
	r.stage.awaitObstructed("UPDATE deliveries d")
	release()
	finish()
	require.Equal(t, 1, r.api.awaitStatus(id, "completed").Counts["unsubscribed"])
	require.Empty(t, r.bot.Messages(firstChat))
	r.requireNoDeliveryNames(firstChat)
	require.Zero(t, query[int](r.stage, `SELECT count(*) FROM deliveries WHERE kind = 'copy' AND placeholder_values IS NOT NULL`))
}
