package e2e

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

type apiAmendment struct {
	State  string         `json:"state"`
	Done   bool           `json:"done"`
	Counts map[string]int `json:"counts"`
}

func (c apiClient) amendment(id int64) apiAmendment {
	c.t.Helper()
	return decode[struct{ Amendment apiAmendment }](c.get(broadcastPath(id) + "/progress")).Amendment
}

func (c apiClient) awaitAmendment(id int64) (a apiAmendment) {
	c.t.Helper()
	waitFor(c.t, "the correction or the recall to end", func() bool { a = c.amendment(id); return a.Done })
	return a
}

func (c apiClient) withoutMessageID(path string) int {
	c.t.Helper()
	return decode[struct {
		N int `json:"without_message_id"`
	}](c.get(path)).N
}

// newVersion saves and previews any content.
func (c channel) newVersion(id int64, content object) {
	c.api.t.Helper()
	c.api.saveContent(id, content)
	c.api.preview(id)
}

// decideOn makes a decision on the copy to one chat.
func (c channel) decideOn(id, chat int64, decision string) {
	c.api.t.Helper()
	for _, found := range c.api.cases(fmt.Sprintf("broadcast_id=%d", id)) {
		if found.ChatID == chat {
			c.api.post("/review/decisions", object{"delivery_id": found.ID, "decision": decision, "accept_duplicates": true}).ok()
			return
		}
	}
	require.Fail(c.api.t, "the copy is not in Review", "chat %d", chat)
}

// exported returns one column of a broadcast's export, by chat.
func (c channel) exported(id int64, column string) map[string]string {
	c.api.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(string(c.api.get(broadcastPath(id) + "/deliveries.csv").body))).ReadAll()
	require.NoError(c.api.t, err)
	cells := map[string]string{}
	for i, heading := range rows[0] {
		for _, row := range rows[1:] {
			if heading == column {
				cells[row[0]] = row[i]
			}
		}
	}
	return cells
}

func (b *browser) lookUp(id, chat int64) string {
	b.t.Helper()
	b.visit(fmt.Sprintf("/lookup?broadcast_id=%d&chat=%d", id, chat))
	return b.text(".verdict")
}

func TestEveryChatThatMayHoldACopyIsCountedListedAndTold(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(8, 100))
	unknown, givenUp, marked, twice, cancelled, erased, plain := r.chats[0], r.chats[1], r.chats[2], r.chats[3], r.chats[4], r.chats[5], r.chats[6]
	doubted := r.chats[:5]
	id := r.prepare("Doors open at nien")
	for _, chat := range doubted {
		r.bot.Script(simulator.Rule{ChatID: chat, Times: 1, Fault: simulator.CutOff()})
	}
	r.runToEnd(id)
	r.decideOn(id, givenUp, "give_up")
	r.decideOn(id, marked, "mark_sent")
	r.decideOn(id, twice, "send_again")
	r.api.awaitCount(id, "sent", 5)
	r.api.call(http.MethodDelete, r.path("/subscribers/%d", erased), nil).ok()
	r.newVersion(id, english("Doors open at nine"))
	assert.Equal(t, 6, r.api.withoutMessageID(broadcastPath(id)+"/correct?version=2"))

	b := r.server.browser()
	b.signInAs("operator")
	b.visit(broadcastPath(id) + "/correct")
	assert.Contains(t, b.text("#out-of-reach"), "6 copies with no message id")
	b.press("Correct to version 2")
	b.awaitText("Done, with exceptions")
	assert.Equal(t, "3 of 9 copies edited", b.text("#amendment-count"))
	for _, chat := range doubted {
		assert.Contains(t, b.text("#unamended"), strconv.FormatInt(chat, 10))
	}
	assert.Regexp(t, `Erased\s+The person was erased`, b.text("#unamended"))
	assert.NotContains(t, b.text("main"), "Sluice sent nothing")
	b.screenshot("correct-exceptions")
	assert.Regexp(t, `(?s)Partly corrected.*later corrected to version 2.*may hold a second copy`, b.lookUp(id, twice))
	b.screenshot("lookup-second-copy")
	assert.Equal(t, "2", r.exported(id, "attempts")[strconv.FormatInt(twice, 10)])

	// The bot must wait, so the recall finds one copy queued again, and its deletions wait too.
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	r.decideOn(id, cancelled, "send_again")
	assert.Equal(t, 6, r.api.withoutMessageID(broadcastPath(id)+"/recall"))
	r.api.act(id, "recall")
	r.api.awaitCount(id, "cancelled", 1)
	assert.Contains(t, b.lookUp(id, plain), "waiting for the recall to delete it")
	r.stage.skipWait(r.channel)
	assert.Equal(t, "done_with_exceptions", r.api.awaitAmendment(id).State)

	standing, outcomes := r.standing(), r.exported(id, "amendment")
	for _, chat := range []int64{unknown, givenUp, marked, twice, cancelled} {
		require.Equal(t, "Doors open at nien", standing[chat])
		assert.Contains(t, b.lookUp(id, chat), "so the recall cannot delete it")
		assert.Contains(t, []string{"not_recalled", "partly_recalled"}, outcomes[strconv.FormatInt(chat, 10)])
	}
	assert.NotContains(t, b.text("main"), "Sluice sent nothing")
	assert.Equal(t, "recalled", outcomes[strconv.FormatInt(plain, 10)])
	assert.Equal(t, "2", r.exported(id, "corrected_version")[strconv.FormatInt(plain, 10)])
	assert.Len(t, decode[listing[apiDelivery]](r.api.get(broadcastPath(id)+"/unamended")).Items, 6)
	b.visit(broadcastPath(id))
	assert.Contains(t, b.text("main"), "6 chats may hold a copy that Sluice cannot find")
	assert.NotContains(t, b.text("main"), "Sluice sent nothing")
	b.screenshot("recalled-with-exceptions")
}

func TestTheListFindsCorrectionsAndRecalls(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(1, 100))
	ids := map[string]int64{"corrected": r.prepare("A typo"), "recalled": r.prepare("A mistake")}
	for _, id := range ids {
		r.runToEnd(id)
	}
	r.newVersion(ids["corrected"], english("No typo"))
	r.api.post(broadcastPath(ids["corrected"])+"/correct", object{"version": 2}).ok()
	r.api.act(ids["recalled"], "recall")
	admin := r.server.newAdmin("made-up-admin")
	for filter, id := range ids {
		found := decode[listing[apiBroadcast]](r.api.get("/broadcasts?status=" + filter)).Items
		require.Len(t, found, 1)
		assert.Equal(t, id, found[0].ID)
		page := admin.page("/broadcasts?status=" + filter)
		assert.Equal(t, filter, page.Find("select[name=status] option[selected]").AttrOr("value", ""))
		assert.Equal(t, broadcastPath(id), page.Find("tbody a").AttrOr("href", ""))
		assert.Contains(t, strings.ToLower(page.Find("tbody [data-status]").Text()), filter)
	}
}

func TestCorrectShowsTheChangesFromEachVersionThatChatsHold(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(4, 100))
	id := r.prepareWith("Doors open at one", object{"canary_count": 2})
	r.api.launch(id)
	r.api.awaitStatus(id, "paused")
	r.api.saveContent(id, english("Doors open at two"))
	r.newVersion(id, english("Doors open at three"))
	r.api.post(broadcastPath(id)+"/resume", object{"version": 3}).ok()
	r.api.awaitStatus(id, "completed")
	b := r.server.browser()
	b.signInAs("operator")
	removed := func() string {
		b.visit(broadcastPath(id) + "/correct")
		b.awaitVisible("#reach")
		return b.texts("del")
	}
	require.Equal(t, "one", removed())
	r.newVersion(id, english("Doors open at four"))
	assert.Equal(t, "one three", removed())
	b.screenshot("correct-two-versions")

	// One chat keeps version 1, and the others now hold version 4.
	r.bot.Script(simulator.Rule{Method: "editMessageText", ChatID: r.deliveriesOfVersion(id, 1)[0].ChatID, Fault: simulator.Reject(400, "Bad Request: message can't be edited")})
	r.api.post(broadcastPath(id)+"/correct", object{"version": 4}).ok()
	r.api.awaitAmendment(id)
	r.newVersion(id, english("Doors open at five"))
	assert.Equal(t, "one four", removed())
}

func TestACorrectionThatChangesNothingIsRefused(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(3, 100))
	id := r.prepare(notice)
	r.runToEnd(id)
	silent, translated := english(notice), english(notice)
	silent["silent"], translated["variants"] = true, object{"en": object{"text": notice}, "ja": object{"text": "Nobody got this"}}
	for i, content := range []object{silent, translated, english(notice)} {
		r.newVersion(id, content)
		assert.Contains(t, r.api.post(broadcastPath(id)+"/correct", object{"version": i + 2}).refused(http.StatusConflict), "would change nothing")
	}
	assert.Contains(t, r.server.newAdmin("made-up-admin").page(broadcastPath(id)+"/correct").Find("#obstacle").Text(), "would change nothing")
	assert.Zero(t, r.bot.Calls()["editMessageText"])
}

func TestACorrectionThatTelegramRefusesHaltsAndShows(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(40, 100))
	id := r.prepare(notice)
	r.runToEnd(id)
	r.newVersion(id, english(laterNotice))
	r.bot.Script(simulator.Rule{Method: "editMessageText", Fault: simulator.Reject(400, "Bad Request: can't parse entities: Unsupported start tag")})
	r.api.post(broadcastPath(id)+"/correct", object{"version": 2}).ok()
	assert.Equal(t, "halted", r.api.awaitAmendment(id).State)
	require.Less(t, r.bot.Calls()["editMessageText"], 40, "every chat was tried")

	b := r.server.browser()
	b.signInAs("operator")
	b.visit(broadcastPath(id))
	b.awaitText("Correction to version 2: halted")
	b.press("Details")
	assert.Contains(t, b.text(".reasons"), "Write and preview another version")
	assert.NotContains(t, b.text("main"), "resume on")
	b.screenshot("correct-halted")

	r.bot.ClearFaults()
	b.press("Try again")
	waitFor(t, "the rest to be edited", func() bool { return r.api.amendment(id).State == "done_with_exceptions" })
	assert.Positive(t, r.api.amendment(id).Counts["sent"])
}

func TestAHeldEditHasItsOwnWordsAndActions(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(1, 100))
	id, chat := r.prepare(notice), r.chats[0]
	r.runToEnd(id)
	r.newVersion(id, english(laterNotice))
	r.bot.Script(simulator.Rule{Method: "editMessageText", Times: 1, Fault: simulator.MalformedFlood("")})
	r.api.post(broadcastPath(id)+"/correct", object{"version": 2}).ok()
	require.Equal(t, 1, r.api.awaitAmendment(id).Counts["held"])
	r.stage.skipWait(r.channel)

	b := r.server.browser()
	b.signInAs("operator")
	b.visit("/review")
	b.press("Decide on edits")
	b.awaitText("All at once")
	require.NotContains(t, b.text("main"), "as sent")
	assert.Contains(t, b.text("main"), "Sluice held the edit")
	b.screenshot("review-edits")
	edit := r.api.cases(fmt.Sprintf("broadcast_id=%d&kind=edit", id))[0]
	r.api.post("/review/decisions", object{"delivery_id": edit.ID, "decision": "mark_sent"}).refused(http.StatusConflict)
	assert.Contains(t, b.lookUp(id, chat), "left unchanged by the correction")
}

func TestAStaleTryAgainSaysWhatHappened(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(1, 100))
	id := r.prepare(notice)
	r.runToEnd(id)
	r.newVersion(id, english(laterNotice))
	r.bot.Script(simulator.Rule{Method: "editMessageText", Times: 1, Fault: simulator.Reject(400, "Bad Request: message can't be edited")})
	r.api.post(broadcastPath(id)+"/correct", object{"version": 2}).ok()
	r.api.awaitAmendment(id)
	b := r.server.browser()
	b.signInAs("operator")
	b.visit(broadcastPath(id) + "/correct")
	b.awaitText("Try again")

	r.api.post("/review/decisions", object{"broadcast_id": id, "kind": "edit", "status": "failed", "reason": "cannot_edit", "decision": "send_again"}).ok()
	r.api.awaitAmendment(id)
	b.expectError("409")
	b.press("Try again")
	assert.Contains(t, b.text("[data-refusal]"), "already")
	assert.Contains(t, b.text("main"), "1 of 1 copy edited")
	b.screenshot("correct-stale-retry")
}
