package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestMainJobThroughTheAPIWithTwoProcesses(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	var sends [2]atomic.Int64
	var servers [2]*server
	for i := range servers {
		servers[i] = site.behind(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/sendMessage") {
				sends[i].Add(1)
			}
			site.telegram.ServeHTTP(w, r)
		}).serve()
	}
	spec := polled(atRate(900, 200))
	spec.telegram.Limits = limitsWithEveryRefusalShown()
	news := site.openChannel(servers[0], spec)
	first, second := news.api, news.through(servers[1]).api

	// One more subscribes by command, and one only says hello, which is no consent.
	const subscriber, visitor = 7, 8
	news.bot.Write(simulator.Person{ID: subscriber, FirstName: "Reader 7"}, "/subscribe "+topic)
	news.bot.Write(simulator.Person{ID: visitor}, "/start")
	news.awaitReplies(subscriber, 1)
	news.awaitReplies(visitor, 1)
	news.chats = append(news.chats, subscriber)

	plan := news.draft("A first try")
	id := first.createDraft(plan).ID
	require.Equal(t, 2, second.saveContent(id, english(notice+" for <b>{{first_name}}</b>")).Version)
	second.post(broadcastPath(id)+"/launch", second.estimate(id)).refused(http.StatusConflict)
	second.preview(id)
	require.Equal(t, apiEstimate{Recipients: 901, Version: 2}, first.estimate(id))
	first.call(http.MethodPatch, broadcastPath(id), object{"top_speed": 40}).ok()
	first.launch(id)

	second.awaitCount(id, "sent", 20)
	second.act(id, "pause")
	require.Equal(t, "paused", news.awaitNoCalls(id).Status)
	first.act(id, "resume")
	news.finishFast(id)

	news.requireOneCopyEach(id, notice)
	for _, message := range news.bot.AllMessages() {
		if message.ChatID != testChat && strings.HasPrefix(message.Text, notice) {
			require.Equal(t, fmt.Sprintf("%s for <b>Reader %d</b>", notice, message.ChatID), message.HTML)
		}
	}
	require.Positive(t, min(sends[0].Load(), sends[1].Load()), "both processes send")
}
