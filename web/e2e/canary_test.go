package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestCanaryEndsOnlyWhenItHasGoneOutAndAPersonGoesOn(t *testing.T) {
	t.Parallel()
	const canary = 5
	shared := newRig(t, fast(0))
	prepare := func(t *testing.T) (rig, int64) {
		r := shared.another(t, fast(20))
		return r, r.prepareWith(notice, object{"canary_count": canary})
	}

	t.Run("RefusedContent", func(t *testing.T) {
		r, id := prepare(t)
		r.bot.Script(simulator.Rule{Contains: notice, Fault: simulator.Reject(400, "Bad Request: can't parse entities: made up").Delayed(100 * time.Millisecond)})
		r.api.launch(id)
		require.Equal(t, "halted", r.api.awaitRest(id).Status)
		r.api.post(broadcastPath(id)+"/resume", object{"version": r.api.mend(id, laterNotice)}).ok()
		r.api.requireAtCanary(id, canary)
	})

	t.Run("PauseDuringItsLastCall", func(t *testing.T) {
		r, id := prepare(t)
		release := make(chan struct{})
		r.bot.Script(simulator.Rule{Skip: canary - 1, Times: 1, Fault: simulator.Fault{}.HeldUntil(release)})
		r.api.launch(id)
		r.api.awaitBroadcast(id, "the last call", func(b apiBroadcast) bool { return b.Counts["sent"] == canary-1 && b.Counts["sending"] == 1 })
		r.api.act(id, "pause")
		close(release)
		r.api.awaitRest(id)
		r.api.act(id, "resume")
		r.api.requireAtCanary(id, canary)
	})

	t.Run("BlockedChats", func(t *testing.T) {
		r, id := prepare(t)
		r.bot.FailNext(canary+2, simulator.Reject(403, "Forbidden: bot was blocked by the user"))
		r.api.launch(id)
		r.api.requireAtCanary(id, canary)
		r.api.act(id, "resume")
		require.Equal(t, 20-canary-2, r.api.awaitStatus(id, "completed").Counts["sent"])
		require.Contains(t, r.audited(id, "broadcast.resume"), "past its canary, for 8 more")
	})

	t.Run("CopiesThatMayHaveArrivedCount", func(t *testing.T) {
		r, id := prepare(t)
		r.bot.FailNext(2, simulator.CutOff())
		r.api.launch(id)
		r.api.requireAtCanary(id, canary-2)
		require.Len(t, r.bot.Copies(notice), canary+1, "the canary, and the preview")
	})
}

func TestPauseDuringTheLastCallsLetsItComplete(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(3))
	id, release := r.prepare(notice), make(chan struct{})
	r.bot.FailNext(3, simulator.Fault{}.HeldUntil(release))
	r.api.launch(id)
	r.api.awaitCount(id, "sending", 3)
	r.api.act(id, "pause")
	close(release)
	r.api.awaitStatus(id, "completed")
}

func TestLateResultOfAnEditOrAPreviewCompletesNothingAgain(t *testing.T) {
	t.Parallel()
	shared := newRig(t, fast(0))
	for name, start := range map[string]func(r rig, id int64, hold func()){
		"Preview": func(r rig, id int64, hold func()) {
			r.api.saveContent(id, english(laterNotice))
			hold()
			r.api.act(id, "previews")
		},
		"Edit": func(r rig, id int64, hold func()) {
			version := r.api.mend(id, laterNotice)
			hold()
			r.api.post(broadcastPath(id)+"/correct", object{"version": version}).ok()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := shared.another(t, fast(1))
			id, release := r.prepare(notice), make(chan struct{})
			r.runToEnd(id)
			ended := func() time.Time {
				return query[time.Time](r.stage, `SELECT COALESCE(finished_at, now()) FROM broadcasts WHERE id = ?`, id)
			}
			before, calls := ended(), 0

			start(r, id, func() {
				calls = r.calls()
				r.bot.FailNext(1, simulator.Flood(longWait).HeldUntil(release))
			})
			r.awaitCalls(calls + 1)
			// A reaped edit would be tried again at once, and its first result come too late to count.
			r.stage.exec(`UPDATE lanes SET not_before = now() + interval '1 hour' WHERE bot_id = ?`, r.botID)
			r.stage.exec(`UPDATE deliveries SET lease_until = clock_timestamp() WHERE broadcast_id = ? AND status = 'sending'`, id)
			has := func(reason string) func() bool {
				return func() bool {
					return query[int](r.stage, `SELECT count(*) FROM deliveries WHERE broadcast_id = ? AND reason = ?`, id, reason) == 1
				}
			}
			waitFor(t, "the lease to end", has("sender_died"))
			close(release)
			waitFor(t, "the late result", has("flood_wait"))
			require.Equal(t, before, ended(), "the broadcast was opened again")
		})
	}
}
