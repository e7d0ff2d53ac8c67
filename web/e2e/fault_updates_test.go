package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

var reader = simulator.Person{ID: 7, FirstName: "Reader 7"}

// drainReplies returns once every reply that was queued before it has been sent.
func (r rig) drainReplies() {
	r.site.t.Helper()
	r.awaitIntake()
	waitFor(r.site.t, "the replies to be sent", func() bool {
		return query[int](r.stage, `SELECT count(*) FROM deliveries WHERE kind = 'reply' AND status IN ('pending', 'sending', 'retry')`) == 0
	})
}

func TestUpdateIsAppliedAndAnsweredOnceAndABrokenOneBlocksNoOther(t *testing.T) {
	t.Parallel()
	for mode, start := range map[string]func(testing.TB) rig{
		"poll":    func(t testing.TB) rig { return newRig(t, polled(channelSpec{})) },
		"webhook": newWebhookRig,
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			r := start(t)
			subscribe := r.bot.Write(reader, "/subscribe "+topic)
			broken := r.bot.PushUpdate("message", `{"message_id":1,"chat":"not a chat"}`)
			r.bot.Write(reader, "/stop")
			r.awaitIntake()
			r.bot.Redeliver(subscribe)
			r.bot.Redeliver(broken)
			r.drainReplies()

			require.Len(t, r.replies(reader.ID), 2)
			require.Equal(t, "unsubscribed", r.api.subscriber(r.botID, reader.ID).Status)
			type failure struct {
				UpdateID int64 `json:"update_id"`
			}
			require.Equal(t, []failure{{broken.ID}}, decode[listing[failure]](r.api.get(r.path("/updates/failed"))).Items)
		})
	}
}

func TestOneOfThreeServersPollsAndAnotherTakesOver(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	polls := make([]atomic.Int64, 3)
	var servers []*server
	for i := range polls {
		servers = append(servers, site.behind(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/getUpdates") {
				polls[i].Add(1)
			}
			site.telegram.ServeHTTP(w, r)
		}).serve())
	}
	r := rig{channel: site.openChannel(servers[0], polled(channelSpec{})), site: site, stage: site.backstage()}

	var stopped []int
	for round, stop := range []func(*server){func(s *server) { s.stop() }, func(s *server) { s.kill() }, func(*server) {}} {
		r.bot.Write(reader, "/status")
		r.drainReplies()
		require.Len(t, r.replies(reader.ID), round+1)
		var polling []int
		for i := range polls {
			if polls[i].Load() > 0 && !slices.Contains(stopped, i) {
				polling = append(polling, i)
			}
		}
		require.Len(t, polling, 1)
		stop(servers[polling[0]])
		stopped = append(stopped, polling[0])
	}
}

func TestRepliesGoAheadOfABroadcastAndExpireRatherThanArriveStale(t *testing.T) {
	t.Parallel()
	const stale = 8
	r := newRig(t, polled(channelSpec{subscribers: 600}))
	id := r.prepare(notice)
	r.launchIntoWait(id, 3)
	r.bot.Write(reader, "/status")
	r.bot.Write(simulator.Person{ID: stale}, "/status")
	r.awaitIntake()
	r.stage.exec(`UPDATE deliveries SET expires_at = expires_at - make_interval(secs => ?) WHERE chat_id = ?`, (24 * time.Hour).Seconds(), stale)

	r.stage.skipWait(r.channel)
	reply := r.awaitReplies(reader.ID, 1)[0]
	r.api.act(id, "cancel")
	r.awaitNoCalls(id)
	r.drainReplies()
	// Calls that start together arrive in any order, so it need not be the very first.
	require.Less(t, slices.IndexFunc(r.bot.AllMessages(), func(m simulator.Message) bool { return m.ID == reply.ID }), len(r.chats)/4)
	require.Empty(t, r.bot.Messages(stale))
	require.Equal(t, "expired", query[string](r.stage, `SELECT status FROM deliveries WHERE chat_id = ?`, stale))
	r.api.awaitBroadcast(id, "the rest to be cancelled", func(b apiBroadcast) bool { return b.Counts["pending"]+b.Counts["retry"] == 0 })
	r.requireTruthful(id, notice)
}

func TestPollingConflictWithAnotherProgramIsShown(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(channelSpec{}))
	type diagnosis struct {
		Healthy bool   `json:"healthy"`
		Summary string `json:"summary"`
	}
	var got diagnosis
	waitFor(t, "the conflict to be shown", func() bool {
		// The other program's poll ends Sluice's, and may be ended in turn.
		fetch(t, http.MethodGet, r.site.telegram.URL+"/bot"+r.bot.Token()+"/getUpdates", nil)
		got = decode[diagnosis](r.api.get(r.path("/diagnosis")))
		return !got.Healthy
	})
	require.Contains(t, got.Summary, "Another program")

	r.bot.Write(reader, "/status")
	require.Len(t, r.awaitReplies(reader.ID, 1), 1, "polling goes on once the other program has stopped")
}
