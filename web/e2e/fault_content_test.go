package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestOnlyThePreviewedAndConfirmedVersionGoesOut(t *testing.T) {
	t.Parallel()
	const unconfirmed = notice + ", edited after the launch"
	r := newRig(t, fast(500))
	id := r.prepareSlow("An early try", 20)
	launch := broadcastPath(id) + "/launch"
	r.api.saveContent(id, english(notice))
	r.api.post(launch, apiEstimate{Version: 2, Recipients: 500}).refused(http.StatusConflict) // not previewed
	r.api.preview(id)
	r.api.post(launch, apiEstimate{Version: 1, Recipients: 500}).refused(http.StatusConflict) // not the newest
	r.api.post(launch, apiEstimate{Version: 2, Recipients: 10}).refused(http.StatusConflict)
	require.Equal(t, "draft", r.api.broadcast(id).Status)
	require.Len(t, r.bot.Copies(""), 1, "only the test account has heard from the bot")

	r.api.launch(id)
	r.api.post(launch, apiEstimate{Version: 2, Recipients: 500}).refused(http.StatusConflict) // a double click
	r.awaitMoreSent(id, 3)
	r.api.saveContent(id, english(unconfirmed))
	r.api.preview(id)
	r.api.act(id, "pause")
	r.server.restart()
	r.api.act(id, "resume")
	r.finishFast(id)

	r.requireOneCopyEach(id, notice)
	require.Equal(t, map[int64]int{testChat: 1}, r.bot.Copies(unconfirmed))
}

func TestAwkwardNamesAndLongTextsArriveAsWritten(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(4))
	names := []string{"<3", "a_b", "R&D", "</b>"}
	for i, name := range names {
		r.api.put(r.path("/subscribers/%d", r.chats[i]), object{"first_name": name}).ok()
	}
	emoji, letters := strings.Repeat("🙂", 3000), strings.Repeat("x", 4000)
	link := fmt.Sprintf(`<a href="https://example.com/%s">%s</a>`, strings.Repeat("p", 280), letters)
	for _, text := range []string{"<b>{{first_name}}</b>", emoji, link} {
		r.runToEnd(r.prepare(text))
	}

	for i, name := range names {
		var shown []string
		for _, message := range r.bot.Messages(r.chats[i]) {
			shown = append(shown, message.Text)
		}
		require.Equal(t, []string{name, emoji, letters}, shown)
	}
}

func TestCorrectionAndRecallGoOnPastRefusalsAndLostAnswers(t *testing.T) {
	t.Parallel()
	const corrected, stubborn, unlucky = notice + ", corrected", firstChat + 2, firstChat + 5
	r := newRig(t, fast(10))
	id := r.prepare(notice)
	r.runToEnd(id)
	r.bot.Script(
		simulator.Rule{Method: "editMessageText", ChatID: stubborn, Fault: simulator.Reject(400, "Bad Request: message can't be edited")},
		simulator.Rule{Method: "editMessageText", ChatID: unlucky, Times: 1, Fault: simulator.Reset().AfterDelivering()},
	)
	// finishAmendment requires that the operator is shown the one chat that refused, and why.
	finishAmendment := func(kind, reason string) {
		type progress struct{ Amendment struct{ Done bool } }
		waitFor(t, "every "+kind, func() bool { return decode[progress](r.api.get(broadcastPath(id) + "/progress")).Amendment.Done })
		refused := r.api.cases(fmt.Sprintf("broadcast_id=%d&kind=%s&status=failed", id, kind))
		require.Len(t, refused, 1)
		require.Equal(t, stubborn, refused[0].ChatID)
		require.Equal(t, reason, refused[0].Reason)
	}

	version := r.api.saveContent(id, english(corrected)).Version
	r.api.preview(id)
	r.api.post(broadcastPath(id)+"/correct", object{"version": version}).ok()
	finishAmendment("edit", "cannot_edit")
	for _, chat := range r.chats {
		require.Equal(t, chat != stubborn, r.bot.Messages(chat)[0].Text == corrected, "chat %d", chat)
	}

	r.bot.Script(
		simulator.Rule{ChatID: stubborn, Fault: simulator.Reject(400, "Bad Request: message can't be deleted for everyone")},
		simulator.Rule{ChatID: unlucky, Times: 1, Fault: simulator.Reset().AfterDelivering()},
	)
	r.api.act(id, "recall")
	finishAmendment("delete", "cannot_delete")
	for _, chat := range r.chats {
		require.Equal(t, chat != stubborn, r.bot.Messages(chat)[0].Deleted, "chat %d", chat)
	}
	r.requireOneCopyEach(id, notice)
}
