package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// tapLabelled presses the button whose label holds these words, under the newest message that has one. It waits for both to come.
func (c channel) tapLabelled(p simulator.Person, words string) {
	c.api.t.Helper()
	var press simulator.Update
	waitFor(c.api.t, "a button labelled "+words, func() bool {
		for _, message := range slices.Backward(c.bot.Messages(p.ID)) {
			for _, button := range slices.Concat(message.Buttons...) {
				if strings.Contains(button.Text, words) {
					press = c.bot.Press(p, message.ID, button.CallbackData)
					return true
				}
			}
		}
		return false
	})
	waitFor(c.api.t, "the tap to be confirmed", func() bool {
		_, confirmed := c.bot.Answered(press)
		return confirmed
	})
}

// addRule adds a rule that every chat must meet, given its controls' names and values in turn.
func (b *browser) addRule(fields ...string) {
	b.t.Helper()
	b.press("Add a rule")
	for field := range slices.Chunk(fields, 2) {
		b.choose(`[data-rules=include] .audience-rule:not(:has(~ .audience-rule)) [name="include.`+field[0]+`"]`, field[1])
	}
}

func TestOnePersonFromAnAdLinkToAnErasure(t *testing.T) {
	t.Parallel()
	// Beside Zebedee there are an imported chat and Yara, who comes the same way and answers otherwise.
	r := newRig(t, polled(fast(1)))
	zebedee := simulator.Person{ID: madeUpPerson, FirstName: "Zebedee", LastName: "Quillfeather", Username: "zq_made_up"}
	yara := simulator.Person{ID: firstChat + 1, FirstName: "Made-up Yara"}
	operator, support := r.server.browser(), r.server.browser()
	operator.signInAs("operator")
	support.signInAs("support")

	operator.visit(r.path("/links/new"))
	operator.fill("name", "Spring ad")
	operator.choose("[name=topic]", topic)
	operator.fill("tags", "spring")
	operator.press("Make the link")
	_, parameter, _ := strings.Cut(operator.text(".copyable code"), "?start=")
	for _, p := range []simulator.Person{zebedee, yara} {
		r.bot.Write(p, "/start "+parameter)
		r.awaitReplies(p.ID, 1)
		require.Empty(t, r.api.subscriber(r.botID, p.ID).Topics, "a link subscribes nobody by itself")
		r.tapLabelled(p, "Subscribe")
	}

	operator.visit("/broadcasts/new")
	operator.startDraft("Tea tasting")
	operator.press("Add a row of answer buttons")
	operator.awaitVisible("#answer-0-0")
	operator.choose("#button-0-0", "Yes")
	operator.press("Add an answer beside")
	operator.awaitVisible("#answer-0-1")
	operator.choose("#button-0-1", "No")
	operator.writeAndContinue("Will you come, {{first_name}}?")
	require.Equal(t, "3", operator.text("[data-recipients]"))
	operator.press("Save and continue")
	operator.previewAndContinue("journey-preview")
	operator.fill("count", "3")
	operator.press("Launch")
	const broadcastID = 1
	r.api.awaitStatus(broadcastID, "completed")
	r.tapLabelled(zebedee, "Yes")
	r.tapLabelled(yara, "No")

	r.bot.Write(zebedee, "May I bring my marmoset?")
	r.bot.Send(zebedee, simulator.MadeUp(simulator.Photo), "Here is the marmoset", 0)
	r.awaitIntake()
	support.click(`.rail a[href="/inbox"]`)
	support.click(".desk-unread")
	assert.Regexp(t, `(?s)After the broadcast Tea tasting.*May I bring my marmoset`, support.text("#messages"))
	assert.Regexp(t, `(?s)Active.*spring.*`+parameter, support.text("#person"))
	support.await("the photo", `document.querySelector("#messages img").naturalWidth > 0`)
	support.fill("text", "Marmosets are welcome")
	support.press("Send")
	waitFor(t, "the answer", func() bool { return r.bot.Copies("Marmosets are welcome")[zebedee.ID] == 1 })
	support.awaitVisible(".line-out")
	support.awaitPolled("Sent")
	support.screenshot("journey-inbox")
	support.press("Close")
	support.awaitText("Nobody is waiting")

	operator.visit(r.path("/segments/new"))
	operator.fill("name", "Came by the ad and said yes")
	operator.addRule("kind", "source", "values", parameter)
	operator.addRule("kind", "tag", "values", "spring")
	operator.awaitText("2 recipients")
	operator.addRule("kind", "answered", "broadcast_id", fmt.Sprint(broadcastID), "values", "yes")
	operator.awaitText("1 recipient")
	operator.press("Save segment")
	operator.press("Open as a list")
	operator.awaitText("Zebedee")
	assert.NotContains(t, operator.text("tbody"), "Yara")

	trace := fmt.Sprint(madeUpPerson, "|zebedee|quillfeather|zq_made_up|marmoset")
	require.Subset(t, r.stage.tablesMatching(trace), []string{"subscribers", "deliveries", "answers", "conversations", "inbox_messages"})
	support.visit(fmt.Sprintf("/inbox/%d/%d", r.botID, zebedee.ID))
	support.fill("text", "Zebedee, one more thing")
	const holdsDraft = `JSON.stringify(localStorage).includes("Zebedee")`
	support.await("the draft to be kept", holdsDraft)
	// Word that support is writing can cross the erasure.
	support.expectError("status of 404|Status Error Code 404")
	operator.click(fmt.Sprintf(`tbody a[href$="/%d"]`, zebedee.ID))
	operator.press("Erase")
	operator.press("Erase for good")
	operator.awaitText("The person is erased")
	support.awaitPolled("That conversation is gone")
	support.await("the draft to be dropped", "!"+holdsDraft)
	assert.Empty(t, r.stage.tablesMatching(trace))
	assert.Subset(t, r.stage.tablesMatching(fmt.Sprintf(`\m%d\M`, yara.ID)), []string{"subscribers", "deliveries", "answers"}, "nobody else is erased")
}
