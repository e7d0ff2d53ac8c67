package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestRefusedContentHaltsAndTheRestResumesOnAPreviewedFix(t *testing.T) {
	t.Parallel()
	const flawed, mended, accepted = notice + " with a flaw", notice + ", mended", 20
	r := newRig(t, atRate(200, 100))
	id := r.prepare(flawed)
	r.bot.Script(simulator.Rule{Contains: flawed, Skip: accepted, Fault: simulator.Reject(400, "Bad Request: ENTITIES_TOO_LONG")})
	r.api.launch(id)
	r.api.awaitStatus(id, "halted")
	counts := r.awaitNoCalls(id).Counts
	require.Equal(t, accepted, counts["sent"])
	require.Contains(t, string(r.api.get(broadcastPath(id)).body), "ENTITIES_TOO_LONG")
	require.Equal(t, len(r.chats)-accepted, counts["pending"], "%v", counts)

	fix := object{"version": r.api.saveContent(id, english(mended)).Version}
	r.api.post(broadcastPath(id)+"/resume", fix).refused(http.StatusConflict)
	r.api.preview(id)
	r.api.post(broadcastPath(id)+"/resume", fix).ok()
	r.api.awaitStatus(id, "completed")

	texts := map[int]string{1: flawed, 2: mended}
	for chat, row := range r.requireOutcomes(id, map[int64]outcome{}) {
		require.Equal(t, texts[row.Version], r.bot.Messages(chat)[0].Text)
	}
	require.Len(t, r.bot.Copies(flawed), 1+accepted)
}

func TestRevokedTokenHoldsTheLaneUntilAnAdminReplacesIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(300))
	r.site.serve()
	id := r.prepareSlow(notice, 20)
	r.api.launch(id)
	r.awaitMoreSent(id, 5)

	r.bot.RevokeToken()
	r.api.awaitGate(r.botID, "held")
	held := r.awaitNoCalls(id).Counts
	require.Equal(t, len(r.chats), held["sent"]+held["pending"], "%v", held)
	r.server.restart()

	stranger, fresh := object{"token": r.site.telegram.AddBot(simulator.BotConfig{}).Token()}, object{"token": r.bot.IssueToken()}
	r.api.put(r.path("/token"), stranger).refused(http.StatusUnprocessableEntity)
	r.server.api(r.site.token("operator")).put(r.path("/token"), fresh).refused(http.StatusForbidden)
	require.Equal(t, "held", r.api.bot(r.botID).Gate.State)
	require.Equal(t, held, r.api.broadcast(id).Counts)

	r.api.put(r.path("/token"), fresh).ok()
	r.finishFast(id)
	r.requireOneCopyEach(id, notice)
}

func TestLostChatsFailOnceAndLeaveTheNextAudience(t *testing.T) {
	t.Parallel()
	const blocked, deactivated = firstChat + 3, firstChat + 6
	r := newRig(t, fast(10))
	r.bot.SetChat(blocked, simulator.Blocked)
	r.bot.SetChat(deactivated, simulator.Deactivated)
	id := r.prepare(notice)
	r.runToEnd(id)

	rows := r.requireOutcomes(id, map[int64]outcome{blocked: {"failed", "blocked"}, deactivated: {"failed", "deactivated"}})
	for chat, status := range map[int64]string{blocked: "blocked", deactivated: "unreachable"} {
		require.Equal(t, 1, rows[chat].Attempts)
		require.Equal(t, status, r.api.subscriber(r.botID, chat).Status)
	}
	require.Equal(t, 8, r.api.estimate(r.api.createDraft(r.draft(laterNotice)).ID).Recipients)
}

func TestFiftyUnexplainedRefusalsInARowHaltAndAResumeTakesThemAlong(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(250, 100))
	id := r.prepare(notice)
	r.bot.Script(simulator.Rule{Fault: simulator.Reject(400, "Bad Request: SOMETHING_NEW")})
	r.api.launch(id)
	r.api.awaitStatus(id, "halted")
	counts := r.awaitNoCalls(id).Counts
	require.GreaterOrEqual(t, counts["failed"], 50)
	require.Positive(t, counts["pending"])
	require.Equal(t, "active", r.api.subscriber(r.botID, firstChat).Status)

	r.api.post(broadcastPath(id)+"/resume", object{"retry_refused": false}).ok()
	require.GreaterOrEqual(t, r.api.awaitStatus(id, "halted").Counts["failed"], counts["failed"]+50)
	r.awaitNoCalls(id)

	r.bot.ClearFaults()
	r.api.act(id, "resume")
	r.api.awaitStatus(id, "completed")
	r.requireOneCopyEach(id, notice)
}
