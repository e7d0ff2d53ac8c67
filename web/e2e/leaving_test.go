package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func (r rig) statusAfterIntake(chat int64) string {
	r.site.t.Helper()
	r.awaitIntake()
	return r.api.subscriber(r.botID, chat).Status
}

func TestStopWordUnsubscribesAndCanBeUndone(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(channelSpec{subscribers: 1}))
	person := simulator.Person{ID: r.chats[0]}
	r.bot.Write(person, "Please don't stop")
	r.bot.Write(person, "Basta!")
	require.Equal(t, "active", r.statusAfterIntake(person.ID))
	r.bot.Write(person, " STOP! ")
	require.Equal(t, "unsubscribed", r.statusAfterIntake(person.ID))

	answer := r.awaitReplies(person.ID, 1)[0]
	r.bot.Press(person, answer.ID, answer.Buttons[0][0].CallbackData)
	require.Equal(t, "active", r.statusAfterIntake(person.ID))

	for _, bad := range []string{"?!", strings.Repeat("x", 41)} {
		r.api.call(http.MethodPatch, r.path(""), object{"stop_words": []string{bad}}).refused(http.StatusUnprocessableEntity)
	}
	saved := decode[struct {
		Words []string `json:"stop_words"`
	}](r.api.call(http.MethodPatch, r.path(""), object{"stop_words": []string{" basta ", "", "BASTA", "🛑"}}))
	require.Equal(t, []string{"basta", "🛑"}, saved.Words)
	r.bot.Write(person, "Basta!")
	require.Equal(t, "unsubscribed", r.statusAfterIntake(person.ID), "the running poller knows the new word")
}

func TestStopCommandIsHeardHoweverItIsWritten(t *testing.T) {
	t.Parallel()
	for mode, start := range map[string]func(testing.TB) rig{
		"poll":    func(t testing.TB) rig { return newRig(t, polled(channelSpec{})) },
		"webhook": newWebhookRig,
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			r := start(t)
			texts := []string{"/stop.", "/unsubscribe!", "/stop, please", "/unsubscribe all", "\u200f/stop"}
			chats := chatRange(firstChat, len(texts)+1)
			r.api.importChats(r.botID, topic, chats)
			for i, text := range texts {
				r.bot.Write(simulator.Person{ID: chats[i]}, text)
			}
			editor := simulator.Person{ID: chats[len(texts)]}
			r.bot.Write(editor, "/sotp")
			r.bot.Edit(editor, r.bot.Conversation(editor.ID)[0].ID, "/stop")

			var stillActive []string
			for i, way := range append(texts, "an edit") {
				if r.statusAfterIntake(chats[i]) != "unsubscribed" {
					stillActive = append(stillActive, way)
				}
			}
			require.Empty(t, stillActive)
		})
	}
}

func withUnsubscribeButton(text string) object {
	content := english(text)
	content["unsubscribe_button"] = true
	return content
}

func TestUnsubscribeButtonOutlastsDowntime(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(channelSpec{subscribers: 2}))
	draft := r.draft(notice)
	draft.Content = withUnsubscribeButton(notice)
	id := r.api.createDraft(draft).ID
	r.api.preview(id)
	r.runToEnd(id)
	person, earlier := simulator.Person{ID: r.chats[0]}, simulator.Person{ID: r.chats[1]}
	sent := r.bot.Messages(person.ID)[0]

	r.server.stop()
	if _, isLink := r.bot.Open(person, sent.Buttons[0][0].URL); !isLink {
		r.bot.Press(person, sent.ID, sent.Buttons[0][0].CallbackData)
	}
	r.bot.AgeUpdates(3 * time.Minute)
	r.server.start()
	require.Equal(t, "unsubscribed", r.statusAfterIntake(person.ID))

	r.bot.Press(earlier, r.bot.Messages(earlier.ID)[0].ID, "leave:1")
	require.Equal(t, "unsubscribed", r.statusAfterIntake(earlier.ID), "a button that v0.1 sent")
}

func TestSandboxPhoneShowsTheWaysOutAndAnAdminAddsAWord(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	api, b := server.api(site.token("admin")), server.browser()
	sandbox := channel{api: api, botID: decode[apiBot](api.post("/sandbox", nil)).ID}
	api.post("/sandbox/chat", object{"text": "/subscribe news"}).ok()
	b.signInAs("admin")
	b.visit(sandbox.path("/settings"))
	b.fill("stop_words", "basta\nya no")
	b.press("Save settings")
	b.awaitText("The settings are saved.")
	b.screenshot("stop-words")

	b.visit("/sandbox")
	b.do(chromedp.SendKeys(chromedp.CSS("#phone-text"), "Ya no!"+enter))
	b.press("Undo: subscribe again")
	b.await("the undo to be answered", `document.querySelector(".phone-notice")?.innerText === "You are subscribed."`)

	draft := sandbox.draft(notice)
	draft.Content = withUnsubscribeButton(notice)
	api.preview(api.createDraft(draft).ID)
	b.press("Unsubscribe")
	b.awaitText("You are unsubscribed from Product news")
	b.screenshot("sandbox-leaving")

	beside := site.openChannel(server, channelSpec{settings: botSettings{Updates: "off"}})
	b.visit(beside.path("/settings"))
	b.click("[name=hear_forwarded_stop_words]")
	b.press("Save settings")
	b.awaitText("The settings are saved.")
	require.Equal(t, true, decode[object](api.get(beside.path("")))["hear_forwarded_stop_words"])
}
