package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestStarsCapCountsWhatMayHaveCost(t *testing.T) {
	t.Parallel()
	shared := newRig(t, fast(0))
	capped := func(t *testing.T, faults int, fault simulator.Fault) (r rig, id int64, sent int) {
		r = shared.another(t, fast(25))
		id = r.prepareWith(notice, object{"stars_cap": 1})
		if faults > 0 {
			r.bot.FailNext(faults, fault)
		}
		r.api.launch(id)
		sent = r.api.awaitRest(id).Counts["sent"]
		require.Equal(t, "stars_cap", r.api.steered(id).StopCause)
		return r, id, sent
	}

	t.Run("TelegramsOwnErrorCostsNothing", func(t *testing.T) {
		_, _, sent := capped(t, 2, simulator.Reject(500, "Internal Server Error"))
		require.Equal(t, 10, sent)
	})

	t.Run("LostAnswerMayHaveCost", func(t *testing.T) {
		for _, status := range []int{502, 524} {
			r, _, _ := capped(t, 2, simulator.ProxyPage(status).AfterDelivering())
			require.Len(t, r.bot.Copies(notice), 10+1, "what one Star buys, and the preview, after a %d", status)
		}
	})

	t.Run("ResumeAtTheCapAfterPaidIsTurnedOff", func(t *testing.T) {
		r, id, _ := capped(t, 0, simulator.Fault{})
		r.api.patch(r.path(""), object{"paid": false, "rate": 30}).ok()
		r.api.act(id, "resume")
		require.Equal(t, 25, r.api.awaitStatus(id, "completed").Counts["sent"])
		require.Equal(t, 1, r.api.steered(id).StarsSpent)
	})

	t.Run("PauseDuringTheLastCallLeadsOnToTheCap", func(t *testing.T) {
		r := shared.another(t, fast(25))
		id, release := r.prepareWith(notice, object{"stars_cap": 1}), make(chan struct{})
		r.bot.FailNext(1, simulator.Fault{}.HeldUntil(release))
		r.api.launch(id)
		r.api.awaitCount(id, "sent", 9)
		r.api.act(id, "pause")
		close(release)
		r.api.act(id, "resume")
		require.Equal(t, 10, r.api.awaitRest(id).Counts["sent"])
		require.Equal(t, "stars_cap", r.api.steered(id).StopCause)
	})

	t.Run("CapAddedAfterTheLaunch", func(t *testing.T) {
		r := shared.another(t, fast(25))
		id := r.prepareWith(notice, object{"canary_count": 4})
		r.api.launch(id)
		r.api.requireAtCanary(id, 4)
		r.api.patch(broadcastPath(id)+"/tuning", object{"stars_cap": 2}).ok()
		r.api.act(id, "resume")
		require.Equal(t, 20, r.api.awaitRest(id).Counts["sent"])
		require.Contains(t, r.audited(id, "broadcast.tune"), "Stars cap from none to “2”")
		r.api.post(broadcastPath(id)+"/resume", nil).refused(http.StatusConflict)
	})
}

func TestUpgradeCountsTheStarsAndTheCanaryOfAPausedBroadcast(t *testing.T) {
	t.Parallel()
	site := newSiteAtRelease(t, "v0.1")
	site.serve()
	type meter struct{ Canary, PaidMessages int }
	require.Equal(t, meter{2, 2}, query[meter](site.backstage(), `SELECT canary, paid_messages FROM meters WHERE broadcast_id = 2`))
}
