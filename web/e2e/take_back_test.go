package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// standing returns the text that each subscriber has in their chat now.
func (c channel) standing() map[int64]string {
	texts := map[int64]string{}
	for _, message := range c.bot.AllMessages() {
		if message.ChatID != testChat && !message.Deleted {
			texts[message.ChatID] += message.Text
		}
	}
	return texts
}

// Telegram refuses one edit and one deletion, loses one answer, and holds another until the correction has begun.
func TestATypoIsCorrectedMidRunAndThenRecalled(t *testing.T) {
	t.Parallel()
	const typo, mended = "Sale: doors open at nien", "Sale: doors open at nine"
	site := newSite(t)
	server := site.serve()
	c := site.openChannel(server, channelSpec{subscribers: 1000})
	uneditable, undeletable, lost, inFlight := c.chats[1], c.chats[2], c.chats[3], c.chats[4]
	id := c.prepare(typo)
	b := server.browser()
	b.signInAs("operator")
	answer := make(chan struct{})
	c.bot.Script(simulator.Rule{Method: "editMessageText", ChatID: uneditable, Times: 1, Fault: simulator.Reject(400, "Bad Request: message can't be edited")})
	for _, method := range []string{"deleteMessage", "deleteMessages"} {
		c.bot.Script(simulator.Rule{Method: method, ChatID: undeletable, Fault: simulator.Reject(400, "Bad Request: message can't be deleted")})
	}
	c.bot.Script(simulator.Rule{Method: "sendMessage", ChatID: lost, Fault: simulator.CutOff()})
	c.bot.Script(simulator.Rule{Method: "sendMessage", ChatID: inFlight, Fault: simulator.Fault{}.HeldUntil(answer)})
	c.api.launch(id)
	c.api.awaitCount(id, "sent", 30)
	// Each copy costs an edit and a deletion at the free rate, so the rest only trickles from here.
	c.api.call("PATCH", broadcastPath(id)+"/tuning", object{"top_speed": 3}).ok()

	c.api.saveContent(id, english(mended))
	b.visit(broadcastPath(id) + "/correct")
	assert.Contains(t, b.text("#obstacle"), "Version 2 has not reached a test account")
	c.api.preview(id)
	assert.Contains(t, b.text("#out-of-reach"), "1 copy with no message id")
	b.screenshot("correct")
	b.press("Correct to version 2")
	b.awaitText("Under way")
	b.screenshot("correct-progress")
	close(answer)
	b.awaitText("Done, with exceptions")
	assert.Regexp(t, strconv.FormatInt(uneditable, 10)+`\s+Telegram does not let this message be edited`, b.text("#unamended"))
	b.screenshot("correct-done")

	waitFor(t, "copies of the new version", func() bool { return len(c.deliveriesOfVersion(id, 2)) >= 3 })
	c.api.act(id, "pause")
	c.api.awaitBroadcast(id, "the calls to end", func(b apiBroadcast) bool { return b.Counts["sending"] == 0 })
	standing := c.standing()
	for _, row := range c.requireTruthful(id, "Sale:") {
		switch {
		case row.ChatID == uneditable || row.ChatID == lost:
			require.Equal(t, typo, standing[row.ChatID])
		case row.Status == "sent":
			require.Equal(t, mended, standing[row.ChatID], "%+v", row)
		}
	}
	edited := len(c.deliveriesOfVersion(id, 1))
	assert.Equal(t, fmt.Sprintf("%d of %d copies edited", edited-1, edited+1), b.text("#amendment-count"))
	b.press("Try again")
	waitFor(t, "the refused edit to work", func() bool { return c.standing()[uneditable] == mended })
	c.api.act(id, "resume")

	b.visit(broadcastPath(id) + "/recall")
	assert.Contains(t, b.text("#reach"), "will be cancelled")
	assert.Contains(t, b.text("#out-of-reach"), "1 copy with no message id")
	b.screenshot("recall")
	b.press("Recall the broadcast")
	b.press("Recall for good")
	b.awaitText("Done, with exceptions")
	assert.Regexp(t, strconv.FormatInt(undeletable, 10)+`\s+Telegram does not let this message be deleted`, b.text("#unamended"))
	counts := c.api.awaitBroadcast(id, "the rest to be cancelled", func(b apiBroadcast) bool { return b.Counts["pending"] == 0 }).Counts
	assert.Equal(t, fmt.Sprintf("%d of %d copies deleted", counts["sent"]-1, counts["sent"]+1), b.text("#amendment-count"))
	assert.Equal(t, map[int64]string{undeletable: mended, lost: typo}, c.standing())
	assert.Equal(t, 1000-1-counts["sent"], counts["cancelled"])
	c.requireTruthful(id, "Sale:")
	b.screenshot("recall-done")

	export := string(c.api.get(broadcastPath(id) + "/deliveries.csv").body)
	assert.Equal(t, 1001, strings.Count(export, "\n"))
	assert.Contains(t, export, fmt.Sprintf("\n%d,unknown,answer_lost,", lost))
}

func (c channel) deliveriesOfVersion(id int64, version int) (sent []apiDelivery) {
	for _, row := range c.api.deliveries(id, "sent") {
		if row.Version == version {
			sent = append(sent, row)
		}
	}
	return sent
}
