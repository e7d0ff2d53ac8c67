package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestOperatorFindsTheWayOnAfterRefusals(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(50))
	id := r.prepare(notice)
	r.bot.SetStanding(simulator.FreeOnly)
	r.bot.Script(simulator.Rule{Times: len(r.chats), Fault: simulator.Reject(400, "Bad Request: SOMETHING_NEW")})
	r.api.launch(id)
	r.api.awaitStatus(id, "halted")

	b := r.server.browser()
	b.signInAs("operator")
	b.visit(broadcastPath(id))
	b.awaitText("Resume without them")
	b.screenshot("broadcast-halted-refusals")
	b.press("Resume, and retry the 50 refused")
	b.awaitText("does not allow this bot paid broadcasts")
	b.screenshot("broadcast-halted-payment")
	b.press("Go on for free")
	r.api.awaitStatus(id, "completed")
	r.requireOneCopyEach(id, notice)

	r.bot.SetChat(firstChat, simulator.NotFound)
	r.api.call(http.MethodPost, r.path("/messages"), object{"chat_id": firstChat, "text": laterNotice}, "Idempotency-Key", "lost").ok()
	waitFor(t, "the chat to be lost", func() bool { return r.api.subscriber(r.botID, firstChat).Status == "unreachable" })
	b.visit(r.path("/subscribers/%d", firstChat))
	b.press("Restore")
	b.awaitText("Write to this chat again?")
	b.screenshot("subscriber-restore")
	b.press("Restore")
	b.awaitText("The chat is restored.")
	require.Equal(t, "active", r.api.subscriber(r.botID, firstChat).Status)

	b.visit("/broadcasts/new")
	b.fill("name", "Made in the console")
	b.click("main form [type=submit]")
	waitFor(t, "the draft", func() bool { return query[int](r.stage, `SELECT count(*) FROM broadcasts`) == 2 })
	require.True(t, decode[strictness](r.api.get(broadcastPath(id+1))).Strict)

	r.bot.SetStanding(simulator.Frozen)
	r.api.call(http.MethodPost, r.path("/messages"), object{"chat_id": firstChat + 1, "text": laterNotice}, "Idempotency-Key", "frozen").ok()
	r.api.awaitGate(r.botID, "held")
	b.visit(r.path(""))
	require.Contains(t, b.text("[data-banner]"), "Telegram has frozen it")
	b.screenshot("bot-frozen")
}
