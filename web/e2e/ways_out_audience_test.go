package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestTopicIsArchivedAndBroughtBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(channelSpec{subscribers: 3}))
	r.api.addTopic(r.botID, "offers")
	draft, scheduled := r.prepare(notice), r.prepareWith(laterNotice, object{"send_at": "2099-07-01T09:00"})
	r.api.launch(scheduled)

	b := r.server.browser()
	b.signInAs("operator")
	b.visit(r.path(""))
	b.press("Archive")
	b.expectError("409")
	b.press("Archive topic")
	require.Contains(t, b.text("dialog[open] [data-refusal]"), "still in use by the broadcast")
	b.screenshot("topic-archive")
	r.api.act(scheduled, "cancel")
	b.press("Archive topic")
	b.awaitText("The topic is archived.")
	b.screenshot("topic-archived")

	for _, refused := range []answer{
		r.api.post("/broadcasts", r.draft("New")), r.api.post(broadcastPath(draft)+"/launch", r.api.estimate(draft)),
		r.upload("topic=news&consent=made+up", "chat_id\n5100015849\n"),
	} {
		assert.Contains(t, refused.refused(http.StatusConflict), "archived")
	}
	for _, page := range []string{"/broadcasts/new", r.path("/imports"), r.path("/segments/new")} {
		b.visit(page)
		assert.NotContains(t, b.text("main form"), "Topic news", page)
	}
	b.visit(broadcastPath(draft) + "/audience")
	b.await("the draft to keep its topic", `document.querySelector("[name='audience.topic']").selectedOptions[0].text === "Topic news (archived)"`)

	for i, text := range []string{"/start", "/start news", "/subscribe", "/subscribe news"} {
		newcomer := simulator.Person{ID: 5100000000 + int64(i)}
		r.bot.Write(newcomer, text)
		reply := fmt.Sprint(r.awaitReplies(newcomer.ID, 1)[0])
		assert.Contains(t, reply, "Topic offers", text)
		assert.NotContains(t, reply, "Topic news", text)
		assert.Empty(t, r.api.subscriber(r.botID, newcomer.ID).Topics, text)
	}
	r.bot.Write(simulator.Person{ID: r.chats[0]}, "/unsubscribe news")
	r.awaitIntake()

	b.visit(r.path(""))
	b.press("Bring back")
	b.awaitText("The topic is back")
	r.api.launch(draft)
	assert.Equal(t, 2, r.api.awaitStatus(draft, "completed").Counts["sent"], "one left while it was archived")
}

func TestMistakenOptOutCanBeUndoneUnlessThePersonHasSpokenSince(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(channelSpec{subscribers: 1}))
	r.api.addTopic(r.botID, "offers")
	page := r.path("/subscribers/%d", firstChat)
	r.api.post(page+"/unsubscribe", nil).ok()
	admin := r.server.newAdmin("made-up")
	undo := func() func() int {
		fields := formFields(admin.page(page).Find("#resubscribe form"))
		fields.Set("consent", "Unsubscribed by mistake")
		return func() int { return admin.submit(page+"/resubscribe", fields).status }
	}

	require.Equal(t, http.StatusSeeOther, undo()())
	require.Equal(t, []string{"active news"}, r.standings(firstChat))

	r.api.post(page+"/unsubscribe", nil).ok()
	stale := undo()
	r.bot.Write(simulator.Person{ID: firstChat}, "/stop")
	r.awaitIntake()
	require.Equal(t, http.StatusConflict, stale())
	r.api.post(page+"/resubscribe", object{"topic": "offers", "consent": "Made up"}).refused(http.StatusConflict)
	r.api.post(page+"/resubscribe", object{"topic": topic, "consent": " "}).refused(http.StatusUnprocessableEntity)
	r.api.post(r.path("/subscribers/5100015849/resubscribe"), object{"topic": topic, "consent": "Made up"}).refused(http.StatusConflict)
	r.api.get(r.path("/subscribers/5100015849")).refused(http.StatusNotFound)
	require.Equal(t, []string{"unsubscribed"}, r.standings(firstChat))
}
