package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

type reviewGroup struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
}

type reviewCase struct {
	apiDelivery
	ID    int64        `json:"id"`
	Calls []reviewCall `json:"calls"`
}

type reviewCall struct {
	Reason      string `json:"reason"`
	HTTPStatus  int    `json:"http_status"`
	ErrorCode   int    `json:"error_code"`
	Description string `json:"description"`
}

func (c apiClient) reviewGroups() []reviewGroup {
	c.t.Helper()
	return decode[listing[reviewGroup]](c.get("/review")).Items
}

func (c apiClient) cases(selection string) []reviewCase {
	c.t.Helper()
	return decode[listing[reviewCase]](c.get("/review/deliveries?" + selection)).Items
}

func TestReviewSettlesUnknownAndHeldRowsAndIsAudited(t *testing.T) {
	t.Parallel()
	const arrived, lost, alsoLost, abandoned, held = firstChat + 5, firstChat + 15, firstChat + 25, firstChat + 35, firstChat + 49
	r := newRig(t, atRate(50, 100))
	id := r.prepare(notice)
	for chat, fault := range map[int64]simulator.Fault{
		arrived: simulator.CutOff(), lost: simulator.GatewayTimeout(), alsoLost: simulator.GatewayTimeout(),
		abandoned: simulator.Reject(500, "Internal Server Error: restart"), held: simulator.MalformedFlood(""),
	} {
		r.bot.Script(simulator.Rule{ChatID: chat, Times: 1, Fault: fault})
	}
	r.runToEnd(id)
	r.stage.skipWait(r.channel)

	operator, support := r.server.api(r.site.token("operator")), r.server.api(r.site.token("support"))
	require.ElementsMatch(t, []reviewGroup{
		{"unknown", "timeout", 2}, {"unknown", "answer_lost", 1}, {"unknown", "server_error", 1}, {"held", "flood_without_wait", 1},
	}, support.reviewGroups())
	cases := map[int64]reviewCase{}
	for _, c := range operator.cases(fmt.Sprintf("broadcast_id=%d", id)) {
		cases[c.ChatID] = c
	}
	require.Len(t, cases, 5)
	require.Equal(t, []reviewCall{{"server_error", 500, 500, "Internal Server Error: restart"}}, cases[abandoned].Calls)

	const decisions = "/review/decisions"
	decide := func(want int, request object) {
		require.Equal(t, want, decode[struct{ Decided int }](operator.post(decisions, request)).Decided)
	}
	markSent := object{"delivery_id": cases[arrived].ID, "decision": "mark_sent"}
	support.post(decisions, markSent).refused(http.StatusForbidden)
	decide(1, markSent)
	operator.post(decisions, markSent).refused(http.StatusConflict)
	decide(1, object{"delivery_id": cases[abandoned].ID, "decision": "give_up"})
	// A 429 did not arrive, so it needs no warning.
	decide(1, object{"broadcast_id": id, "status": "held", "decision": "send_again"})
	again := object{"broadcast_id": id, "reason": "timeout", "decision": "send_again"}
	require.Contains(t, operator.post(decisions, again).refused(http.StatusConflict), "second copy")
	again["accept_duplicates"] = true
	decide(2, again)

	r.api.awaitCount(id, "sent", len(r.chats)-1)
	r.api.awaitStatus(id, "completed")
	r.requireOutcomes(id, map[int64]outcome{arrived: {"sent", "marked_sent"}, abandoned: {"failed", "given_up"}})
	require.Empty(t, operator.reviewGroups())

	type entry struct {
		Action string `json:"action"`
		ChatID int64  `json:"chat_id"`
	}
	require.Equal(t, []entry{{"review.send_again", 0}, {"review.send_again", held}, {"review.give_up", abandoned}, {"review.mark_sent", arrived}},
		decode[listing[entry]](r.api.get(fmt.Sprintf("/audit?action=review&actor=operator&broadcast_id=%d", id))).Items)
}
