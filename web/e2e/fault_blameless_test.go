package e2e

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// These tests show that a fault which is not the recipient's fails no recipient.

func TestProxysRefusalsFailNobody(t *testing.T) {
	t.Parallel()
	faults := []simulator.Fault{
		simulator.Reject(401, "Unauthorized: invalid api-id/api-hash"), simulator.Reject(421, "Misdirected Request: unallowed token specified"),
		simulator.Reject(413, "Request Entity Too Large"), simulator.Reject(403, "Denied by rule 7"),
	}
	for _, status := range []int{400, 401, 403, 404, 407, 408, 413, 421} {
		faults = append(faults, simulator.ProxyPage(status))
	}
	// With four attempts allowed, trials that counted would fail these few chats.
	r := newRig(t, fast(2), "SLUICE_MAX_ATTEMPTS=4")
	id := r.prepare(notice)
	var refused atomic.Int64
	r.bot.SetHook(func(call simulator.Call) simulator.Fault {
		if next := int(refused.Load()); call.IsDelivery() && next < len(faults) {
			refused.Add(1)
			return faults[next]
		}
		return simulator.Fault{}
	})
	r.api.launch(id)
	r.api.awaitBroadcast(id, "the refusals to pass", func(b apiBroadcast) bool {
		require.NotEqual(t, "held", r.api.bot(r.botID).Gate.State)
		r.stage.exec(`DELETE FROM chat_rests`)
		r.stage.skipPauses(r.channel)
		return b.Status == "completed"
	})
	r.requireOneCopyEach(id, notice)
	require.Len(t, faults, int(refused.Load()))
}

func TestFloodAnsweredAs400RestsTheLaneLongerWhileItRepeats(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(8))
	id := r.prepareSlow(notice, 2)
	r.bot.Script(simulator.Rule{Fault: simulator.FloodAs400()})
	rest := func() time.Duration {
		return time.Duration(query[float64](r.stage, `SELECT extract(epoch FROM not_before - unclear_flood_at)::float8 FROM lanes`)) * time.Second
	}
	for _, want := range []time.Duration{5 * time.Second, 10 * time.Second, 20 * time.Second} {
		held := r.api.broadcast(id).Counts["held"]
		if held == 0 {
			r.api.launch(id)
		} else {
			r.stage.skipWait(r.channel)
		}
		r.api.awaitCount(id, "held", held+1)
		r.awaitNoCalls(id)
		require.Equal(t, want, rest())
	}

	r.bot.ClearFaults()
	r.stage.skipWait(r.channel)
	counts := r.finishFast(id).Counts
	require.Equal(t, len(r.chats), counts["sent"]+counts["held"], "%v", counts)
	require.Zero(t, query[int](r.stage, `SELECT unclear_floods FROM lanes`), "a send that works ends the series")
}

func TestRefusedPaymentHaltsAtOnceAndTheRestGoesOnForFree(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	type halt struct {
		Cause  string `json:"stop_cause"`
		Reason string `json:"stop_reason"`
	}
	for _, test := range []struct {
		name, reason string
		arrange      func(*simulator.Bot)
	}{
		{"BotDoesNotQualify", "paid_not_allowed", func(b *simulator.Bot) { b.SetStanding(simulator.FreeOnly) }},
		{"StarsRunOut", "out_of_stars", func(b *simulator.Bot) {
			b.Script(simulator.Rule{Skip: 2, Fault: simulator.Reject(400, "Bad Request: BALANCE_TOO_LOW")})
		}},
		{"StarsRunOutInOtherWords", "out_of_stars", func(b *simulator.Bot) {
			b.SetStars(0)
			b.Script(simulator.Rule{Skip: 2, Fault: simulator.Reject(400, "Bad Request: SOMETHING_NEW")})
		}},
	} {
		c := site.openChannel(server, fast(10))
		id := c.prepare(notice)
		test.arrange(c.bot)
		c.api.launch(id)
		for _, next := range []object{nil, {"paid": false}} {
			c.api.awaitStatus(id, "halted")
			counts := c.awaitNoCalls(id).Counts
			require.Equal(t, len(c.chats), counts["sent"]+counts["pending"], "%s: %v", test.name, counts)
			require.Equal(t, halt{"payment_refused", test.reason}, decode[halt](c.api.get(broadcastPath(id))), test.name)
			if next != nil {
				c.bot.ClearFaults()
			}
			c.api.post(broadcastPath(id)+"/resume", next).ok()
		}
		c.api.awaitStatus(id, "completed")
		c.requireOneCopyEach(id, notice)
		require.LessOrEqual(t, c.bot.Totals().Paid, 2, test.name)
	}
}

func TestPreflightWarnsBelowTheMinimumBalance(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1))
	preflight := broadcastPath(r.prepare(notice)) + "/preflight"
	require.NotContains(t, string(r.api.get(preflight).body), "minimum")
	r.bot.SetStars(9_999)
	require.Contains(t, string(r.api.get(preflight).body), "minimum of 10,000 Stars")
}

func TestFrozenBotIsHeldUntilItsTokenIsSavedAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(10))
	id := r.prepare(notice)
	r.bot.SetStanding(simulator.Frozen)
	r.api.launch(id)
	require.Contains(t, r.api.awaitGate(r.botID, "held").Gate.Reason, "frozen")
	require.Equal(t, len(r.chats), r.awaitNoCalls(id).Counts["pending"])

	r.bot.SetStanding(simulator.InGoodStanding)
	r.api.put(r.path("/token"), object{"token": r.bot.Token()}).ok()
	r.api.awaitStatus(id, "completed")
	r.requireOneCopyEach(id, notice)
}

func TestGroupIsLostOnlyAfterRefusingThreeBroadcastsInARow(t *testing.T) {
	t.Parallel()
	const muted, fickle, textOnly, lost, blocked = -11, -12, -13, -14, 15
	r := newRig(t, fast(0))
	r.api.importChats(r.botID, topic, []int64{muted, fickle, textOnly, lost, blocked})
	r.bot.SetChat(textOnly, simulator.TextOnly)
	r.bot.SetChat(blocked, simulator.Blocked)
	r.bot.Script(simulator.Rule{ChatID: lost, Fault: simulator.Reject(400, "Bad Request: PEER_ID_INVALID")})
	r.bot.Script(simulator.Rule{ChatID: muted, Fault: simulator.Reject(400, "Bad Request: CHAT_RESTRICTED")})
	r.bot.Script(simulator.Rule{ChatID: fickle, Times: 2, Fault: simulator.Reject(400, "Bad Request: have no write access to the chat")})
	status := func(chat int64) string { return r.api.subscriber(r.botID, chat).Status }
	broadcast := func() map[int64]outcome {
		r.stage.exec(`DELETE FROM chat_rests`)
		id := r.prepareAlbum(t)
		r.runToEnd(id)
		return notSent(r.api.deliveries(id, ""))
	}

	require.Equal(t, map[int64]outcome{
		muted: {"failed", "no_rights"}, fickle: {"failed", "no_rights"}, textOnly: {"failed", "kind_refused"},
		lost: {"failed", "chat_not_found"}, blocked: {"failed", "blocked"},
	}, broadcast())
	require.Equal(t, "unreachable", status(lost))
	broadcast()
	require.Equal(t, "active", status(muted))
	broadcast()
	require.Equal(t, "unreachable", status(muted))

	restore := func(chat int64) answer { return r.api.post(r.path("/subscribers/%d/restore", chat), nil) }
	restore(blocked).refused(http.StatusConflict)
	r.api.post(r.path("/subscribers/%d/unsubscribe", lost), nil).ok()
	require.Equal(t, "unsubscribed", decode[apiSubscriber](restore(lost)).Status)
	require.Equal(t, "active", decode[apiSubscriber](restore(muted)).Status)

	r.bot.Script(simulator.Rule{ChatID: fickle, Fault: simulator.Reject(400, "Bad Request: TOPIC_CLOSED")})
	require.Equal(t, map[int64]outcome{muted: {"failed", "no_rights"}, fickle: {"failed", "thread_closed"}, textOnly: {"failed", "kind_refused"}}, broadcast())
	for _, chat := range []int64{muted, fickle, textOnly} {
		require.Equal(t, "active", status(chat), "chat %d", chat)
	}
}

func TestACopyTriedAgainAfterARestoreGoesOut(t *testing.T) {
	t.Parallel()
	const muted = -11
	r := newRig(t, fast(0))
	r.api.importChats(r.botID, topic, []int64{muted})
	r.bot.SetChat(muted, simulator.NoRights)
	var last int64
	for range 3 {
		r.stage.exec(`DELETE FROM chat_rests`)
		last = r.prepare(notice)
		r.runToEnd(last)
	}
	require.Equal(t, "unreachable", r.api.subscriber(r.botID, muted).Status)

	r.bot.SetChat(muted, simulator.Reachable)
	r.api.post(r.path("/subscribers/%d/restore", muted), nil).ok()
	r.stage.exec(`DELETE FROM chat_rests`)
	r.api.post("/review/decisions", object{
		"bot_id": r.botID, "broadcast_id": last, "kind": "copy", "status": "failed", "reason": "no_rights", "decision": "send_again",
	}).ok()
	require.Equal(t, 1, r.api.awaitStatus(last, "completed").Counts["sent"])
}

func TestAlbumRefusedForItsContentGoesOutAfterAResume(t *testing.T) {
	t.Parallel()
	const inPart = firstChat + 1
	r := newRig(t, fast(2))
	id := r.prepareAlbum(t)
	r.bot.Script(
		simulator.Rule{ChatID: firstChat, Times: 1, Fault: simulator.RejectItem(2, "IMAGE_PROCESS_FAILED")},
		simulator.Rule{ChatID: inPart, Times: 1, Fault: simulator.RejectItem(3, "Message was not sent")})
	r.api.launch(id)
	r.api.awaitStatus(id, "halted")
	r.api.act(id, "resume")
	r.api.awaitStatus(id, "completed")
	require.Equal(t, alike(outcome{"unknown", "partial_album"}, inPart), notSent(r.api.deliveries(id, "")))
	require.Len(t, r.bot.Messages(firstChat), 3)
}
