package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"example.com/sluice/sender/simulator"
)

func (c apiClient) undoImport(id int64) {
	c.t.Helper()
	path := fmt.Sprint("/imports/", id)
	c.post(path+"/undo", nil).ok()
	waitUpTo(c.t, 3*patience, "the undo to end", func() bool {
		return decode[struct{ Undo struct{ Status string } }](c.get(path)).Undo.Status == "done"
	})
}

func TestAnImportIsUndoneInTheConsole(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(fast(0)))
	load := func(file string) int64 {
		return r.api.awaitImport(r.api.startImport(r.botID, topic, strings.NewReader(file))).ID
	}
	load("chat_id,plan\n5100000011,free\n5100000022,free\n")
	wrong := load("chat_id,plan,status\n5100000011,pro,active\n5100000022,,unsubscribed\n5100000033,,active\n5100000044,,active\n5100000055,,active\n")
	r.bot.Write(simulator.Person{ID: 5100000044, FirstName: "Made-up"}, "/subscribe "+topic)
	r.awaitIntake()

	b := r.server.browser()
	b.signInAs("operator")
	b.visit(fmt.Sprint("/imports/", wrong))
	b.screenshot("import-undoable")
	b.press("Undo…")
	b.awaitText("What an undo would do")
	assert.Regexp(t, `(?s)Unsubscribed\s+2.*Details put back\s+1.*Opt-outs that stay\s+1.*Chose since\s+1`, b.text("#undo-counts"))
	b.screenshot("import-undo")
	// The count of a large import takes long, so the page itself must not wait for it.
	bare := read(b, chromedp.Evaluate[string](`fetch(location.href).then((answer) => answer.text())`, chromedp.EvalAwaitPromise))
	assert.Contains(t, bare, "Counting what an undo would do…")

	repeated := load("chat_id,status\n5100000055,active\n5100000022,unsubscribed\n")
	b.press("Undo the import")
	b.awaitText("the imports that came after it")
	b.press("Undo the import")
	b.awaitText("has undone this import")
	b.screenshot("import-undone")
	assert.ElementsMatch(t, []int64{5100000011, 5100000044, 5100000055}, r.chatsIn(topic))

	// The later import changed nothing, and yet must be undone to let go of what it repeated.
	b.visit(fmt.Sprintf("/imports/%d/undo", repeated))
	b.awaitText("There is nothing to put back")
	b.screenshot("import-undo-repeated")
	b.press("Undo the import")
	b.awaitText("has undone this import")
	for _, id := range []int64{repeated, wrong} {
		b.visit(fmt.Sprint("/imports/", id))
		b.press("Undo what is left…")
		b.press("Take the opt-outs back too…")
		b.fill("reason", "The status was of their trial")
		b.screenshot("import-undo-opt-outs")
		b.press("Take them back")
		b.awaitText("has undone this import")
	}
	b.awaitText("Opt-outs taken back")
	// A tab that asks for its count only now is sent on to the import.
	late := `fetch(location.pathname + "/undo", {headers: {"HX-Request": "true"}}).then((answer) => answer.headers.get("HX-Redirect"))`
	assert.Equal(t, fmt.Sprint("/imports/", wrong), read(b, chromedp.Evaluate[string](late, chromedp.EvalAwaitPromise)))
	assert.ElementsMatch(t, []int64{5100000011, 5100000022, 5100000044}, r.chatsIn(topic))
	b.visit(r.path("/subscribers/5100000022"))
	b.awaitText("The status was of their trial")
	b.screenshot("subscriber-undone")
	b.visit(r.path("/imports"))
	b.awaitText("Undone")
	b.screenshot("imports-undone")
	assert.Equal(t, "done", decode[apiImport](r.api.get(fmt.Sprint("/imports/", wrong))).Status)
}
