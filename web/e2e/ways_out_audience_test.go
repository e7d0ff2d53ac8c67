package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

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

func TestOnlySupportsOwnUnsubscribeCanBeUndone(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 12})
	r.api.addTopic(r.botID, "offers")
	admin := r.server.newAdmin("made-up")
	page := func(chat int64) string { return r.path("/subscribers/%d", chat) }
	undo := func(chat int64, key string) answer {
		return r.api.post(page(chat)+"/resubscribe", object{"topic": key, "consent": "The wrong chat"})
	}
	bySupport := func(chat int64) {
		require.Equal(t, http.StatusSeeOther, admin.submit(page(chat)+"/unsubscribe", nil).status)
	}
	var updates int64
	says := func(text string, ago time.Duration) func(int64) {
		return func(chat int64) {
			updates++
			r.forwardCommand(updates, chat, text, time.Now().Add(-ago))
		}
	}
	byProgram := func(chat int64) { r.api.post(page(chat)+"/unsubscribe", nil).ok() }
	byFile := func(chat int64) {
		r.load("topic=news&consent=made+up", fmt.Sprintf("chat_id,status\n%d,unsubscribed\n", chat))
	}

	chats := r.chats
	for name, steps := range map[string][]func(int64){
		"a command":                    {says("/stop", 0)},
		"a command for the topic":      {says("/unsubscribe news", 0)},
		"a program that passes it on":  {byProgram},
		"a file":                       {byFile},
		"a command, then support":      {says("/stop", 0), bySupport, bySupport},
		"support, then a command":      {bySupport, says("/stop", 0)},
		"support, then an earlier one": {bySupport, says("/unsubscribe news", time.Hour)},
		"support, then a program":      {bySupport, byProgram},
	} {
		chat := chats[0]
		chats = chats[1:]
		for _, step := range steps {
			step(chat)
		}
		assert.Zero(t, admin.page(page(chat)).Find("#resubscribe").Length(), name)
		assert.Equal(t, http.StatusConflict, undo(chat, topic).status, name)
		assert.Equal(t, []string{"unsubscribed"}, r.standings(chat), name)
	}

	mistaken := chats[0]
	bySupport(mistaken)
	undo(mistaken, "offers").refused(http.StatusConflict)
	r.api.post(page(mistaken)+"/resubscribe", object{"topic": topic, "consent": " "}).refused(http.StatusUnprocessableEntity)
	undo(5100015849, topic).refused(http.StatusConflict)
	r.api.get(page(5100015849)).refused(http.StatusNotFound)

	stopped := time.Now()
	b := r.server.browser()
	b.signInAs("operator")
	b.visit(page(mistaken))
	b.press("Undo the unsubscribe…")
	b.fill("consent", "The wrong chat")
	b.screenshot("subscriber-undo")
	waitFor(t, "a later second than the /stop's", func() bool { return time.Now().Unix() > stopped.Unix() })
	b.press("Subscribe again")
	b.awaitText("The chat has the topic again.")
	undo(mistaken, topic).ok()
	require.Equal(t, []string{"active news"}, r.standings(mistaken))

	r.forwardCommand(updates+1, mistaken, "/stop", stopped)
	require.Equal(t, []string{"unsubscribed"}, r.standings(mistaken), "a /stop that was still on its way")
}
