package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Scripts branch on these statuses, so they may never change.
func TestScriptsGetTheStatedStatuses(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{subscribers: 3})
	admin, operator, support := news.api, server.api(site.token("operator")), server.api(site.token("support"))
	id := operator.createDraft(news.draft(notice)).ID
	draft, bot := broadcastPath(id), news.path("")
	plan := func(topic, text string) object {
		return object{"bot_id": news.botID, "name": "Other", "audience": object{"topic": topic, "languages": []string{}}, "content": english(text)}
	}
	message := object{"chat_id": 5, "text": "Shipped"}

	for i, step := range []struct {
		as           apiClient
		method, path string
		body         any
		want         int
	}{
		{server.api("wrong"), "GET", bot, nil, 401},
		{support, "GET", draft, nil, 200},
		{support, "GET", draft + "/deliveries", nil, 403},
		{support, "POST", draft + "/previews", nil, 403},
		{operator, "POST", "/bots", object{"token": news.bot.Token(), "updates": "off"}, 403},
		{operator, "PUT", bot + "/test-accounts/5", nil, 403},
		{admin, "POST", "/bots", object{"token": news.bot.Token(), "updates": "off"}, 409},
		{admin, "POST", "/bots", object{"token": news.bot.Token()}, 422},
		{admin, "POST", "/bots", object{"token": news.bot.Token(), "updates": "off", "rate": 31}, 422},
		{operator, "GET", "/bots/999", nil, 404},
		{operator, "GET", "/imports/999", nil, 404},
		{operator, "POST", bot + "/topics", object{"key": topic, "name": "Again"}, 409},
		{operator, "POST", bot + "/imports?topic=" + topic, chatsCSV(news.chats), 422},
		{operator, "POST", bot + "/imports?topic=none&consent=given", chatsCSV(news.chats), 422},
		{operator, "GET", bot + "/subscribers/999", nil, 404},
		{operator, "PUT", bot + "/subscribers/5", object{"topics": []string{"none"}, "consent": "given"}, 422},
		{operator, "PUT", bot + "/subscribers/5", object{"topics": []string{topic}, "consent": "given", "quiet_hours": "22:00-08:00"}, 200},
		{operator, "PUT", bot + "/subscribers/5", object{"topics": []string{}}, 200},
		{operator, "POST", "/broadcasts", plan("", "Hello"), 422},
		{operator, "POST", "/broadcasts", plan("none", "Hello"), 422},
		{operator, "POST", "/broadcasts", plan(topic, "<b>Hello"), 422},
		{operator, "POST", "/broadcasts", plan(topic, "Hello"), 201},
		{operator, "POST", draft + "/launch", object{"version": 1, "recipients": 3}, 409},
		{operator, "POST", draft + "/pause", nil, 409},
		{operator, "POST", draft + "/resume", nil, 409},
		{operator, "POST", draft + "/correct", object{"version": 1}, 409},
		{operator, "POST", draft + "/recall", nil, 409},
		{operator, "GET", draft + "/deliveries?status=&limit=&after=", nil, 200},
		{operator, "GET", draft + "/deliveries?limit=1001", nil, 422},
		{operator, "GET", draft + "/deliveries?status=none", nil, 422},
		{operator, "POST", bot + "/updates", object{"update_id": 1}, 200},
		{operator, "POST", bot + "/updates", object{}, 422},
		{operator, "POST", bot + "/messages", message, 202},
		{operator, "POST", bot + "/messages", message, 202},
		{operator, "POST", bot + "/messages", object{"chat_id": 5, "text": "Delayed"}, 409},
		{operator, "POST", bot + "/gate", object{"retry_after": 86401}, 422},
		{operator, "POST", bot + "/gate", object{"retry_after": -1}, 422},
		{operator, "POST", bot + "/gate", object{"retry": 7}, 422},
		{operator, "POST", bot + "/gate", object{"retry_after": strings.Repeat("7", 1<<20)}, 413},
	} {
		got := step.as.call(step.method, step.path, step.body, "Idempotency-Key", "order-1")
		if assert.Equal(t, step.want, got.status, "step %d, %s %s: %s", i, step.method, step.path, got.body) && step.want >= 400 {
			got.refused(step.want)
		}
	}

	operator.preview(id)
	operator.post(draft+"/launch", object{"version": 1, "recipients": 2}).refused(http.StatusConflict)
	operator.post(draft+"/launch", object{"version": 2, "recipients": 3}).refused(http.StatusConflict)
	operator.launch(id)
	operator.awaitStatus(id, "completed")
	for _, action := range []string{"/pause", "/resume", "/cancel"} {
		operator.post(draft+action, nil).refused(http.StatusConflict)
	}
	operator.post(draft+"/launch", object{"version": 1, "recipients": 3}).refused(http.StatusConflict)
	for chat, want := range map[string]string{"1000": "sent", "5": "excluded"} {
		got := decode[struct{ Status, Explanation string }](support.get(draft + "/recipients/" + chat))
		require.Equal(t, want, got.Status)
		require.NotEmpty(t, got.Explanation)
	}
}
