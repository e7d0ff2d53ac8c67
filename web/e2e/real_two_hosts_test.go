//go:build chaos

package e2e

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/web/localdb/dbtest"
)

// The session that went silent keeps the right to poll until the database ends it, 15 s later.
func TestRealPollingResumesOnTheSecondHostBeforeAnyCopyGoes(t *testing.T) {
	t.Parallel()
	for name, restart := range map[string]bool{"Running": false, "Restarted": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			direct := dbtest.URL(t)
			url, first := dbtest.TwoHosts(t, direct)
			r := newRigAt(newSiteOn(t, url, "SLUICE_METRICS_TOKEN="+metricsToken), polled(fast(20)))
			r.stage = backstage{t: t, db: dbtest.Open(t, direct)}
			r.awaitWait("")
			id := r.prepare(notice)
			r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
			r.api.launch(id)
			r.api.awaitCount(id, "pending", len(r.chats))

			first.SetSilent(true)
			left := r.chats[:5]
			r.stopAll(left)
			if restart {
				// The proxy would tell the database of a killed process, which a silent network does not.
				r.server.signal(syscall.SIGSTOP)
				defer r.server.kill()
				r.server = r.site.serve()
				r.channel = r.through(r.server)
			}
			r.stage.skipWait(r.channel)

			waitFor(t, "the opt-outs to be read", func() bool { return r.bot.PendingUpdates() == 0 })
			r.requireSentToAllBut(id, left)
			require.Zero(t, scrape(t, r.server)["sluice_intake_failing"])
		})
	}
}

func TestRealIntakeThatCannotGetTheRightToPollShows(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(fast(1)), "SLUICE_METRICS_TOKEN="+metricsToken)
	r.awaitWait("")
	locks := subscriber.NewStore(r.stage.db, installation.ChatKey{}, nil)
	r.server.kill()
	holder, err := locks.OpenPollLocks(t.Context())
	require.NoError(t, err)
	hold := func() bool {
		taken, err := holder.Take(t.Context(), []int64{r.botID})
		require.NoError(t, err)
		return len(taken) == 1
	}
	waitFor(t, "the right to poll", hold)
	r.server.start()

	waitFor(t, "the metric", func() bool { return hold() && scrape(t, r.server)["sluice_intake_failing"] == 1 })
	r.awaitWait("failing")
	holder.Close(t.Context())
	r.awaitWait("")
}
