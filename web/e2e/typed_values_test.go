package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// tell has a made-up person send a command, and returns the bot's answer.
func (c channel) tell(chat int64, command string) string {
	c.api.t.Helper()
	before := len(c.bot.Messages(chat))
	c.bot.Write(simulator.Person{ID: chat, FirstName: "Made-up"}, command)
	waitFor(c.api.t, "the answer to "+command, func() bool { return len(c.bot.Messages(chat)) > before })
	return c.bot.Messages(chat)[before].Text
}

// subscribe puts a made-up chat into the channel's topic.
func (c channel) subscribe(chat int64, details object) {
	c.api.t.Helper()
	details["topics"], details["consent"] = []string{topic}, "Made up"
	c.api.put(fmt.Sprintf("/bots/%d/subscribers/%d", c.botID, chat), details).ok()
}

func (c channel) in(t *testing.T) channel {
	c.api.t = t
	return c
}

func TestTypedValuesAreReadAsMeant(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{settings: botSettings{Updates: "poll"}})
	bot := fmt.Sprintf("/bots/%d", news.botID)

	t.Run("ChatIDsInTheAPI", func(t *testing.T) {
		api := news.in(t).api
		for _, id := range []string{"+4915112345678", "007", "1767000000000"} {
			api.put(bot+"/test-accounts/"+id, nil).refused(422)
			api.put(bot+"/subscribers/"+id, object{"first_name": "Made-up"}).refused(422)
		}
		api.post("/alerts", object{"chat_id": 1 << 40, "via_bot_id": news.botID, "events": []string{"halted"}}).refused(422)
		api.call(http.MethodPost, bot+"/messages", object{"chat_id": 1 << 40, "text": "Made up"}, "Idempotency-Key", "k").refused(422)
		api.put(bot+"/subscribers/1099511627775", object{"first_name": "Made-up"}).ok()

		site.backstage().exec(`INSERT INTO subscribers (bot_id, chat_id) VALUES (?, 1767000000000)`, news.botID)
		api.put(bot+"/subscribers/1767000000000", object{"first_name": "Stored earlier"}).ok()
		api.call(http.MethodDelete, bot+"/subscribers/1767000000000", nil).ok()
	})

	t.Run("ChatIDsInTheConsole", func(t *testing.T) {
		b := server.browser()
		b.t = t
		b.expectError("status of 422")
		b.signInAs("admin")
		b.visit(bot)
		b.choose("#chat_id", "+4915112345678")
		b.await("the form to be sent", `(document.querySelector("#chat_id").form.requestSubmit(), true)`)
		b.awaitText("looks like a phone number")
	})

	t.Run("Commands", func(t *testing.T) {
		news := news.in(t)
		// A chat each, since a chat gets one answer a second.
		for i, test := range [][2]string{
			{"/timezone Moscow", "Time zone: Europe/Moscow"}, {"/timezone UTC+3", "Saved.\nTime zone: UTC+3"}, {"/timezone Factory", "Time zone: UTC\n"},
			{"/quiet 22-8", "Quiet hours: 22:00-08:00"}, {"/language rus", "Язык: ru"}, {"/language yes", "Pick one below"},
			{"/timezone new york", "America/New_York"}, {"/timezone GMT-05:00", "Time zone: UTC-5"}, {"/quiet 11pm – 7:30am", "23:00-07:30"},
		} {
			assert.Contains(t, news.tell(int64(7000+i), test[0]), test[1], test[0])
		}
		assert.Equal(t, "ru", news.api.subscriber(news.botID, 7004).Language)
	})

	t.Run("DetailsInTheAPI", func(t *testing.T) {
		news := news.in(t)
		news.subscribe(7100, object{"language": "English", "timezone": "europe/berlin", "quiet_hours": "N/A"})
		stored := news.api.subscriber(news.botID, 7100)
		assert.Equal(t, []string{"en", "Europe/Berlin"}, []string{stored.Language, stored.Timezone})
		news.api.put(bot+"/subscribers/7100", object{"language": "yes"}).refused(422)
		news.change(7100, object{"language": "NA"})
		assert.Empty(t, news.api.subscriber(news.botID, 7100).Language)
		news.api.call(http.MethodPatch, bot, object{"timezone": "Factory"}).refused(422)
	})

	t.Run("StoredLanguagesMatch", func(t *testing.T) {
		news := news.in(t)
		news.subscribe(7200, object{})
		site.backstage().exec(`UPDATE subscribers SET language = 'deu' WHERE chat_id = 7200`)
		assert.Equal(t, 1, decode[apiEstimate](news.api.post(bot+"/audience/estimate", object{"topic": topic, "languages": []string{"de"}})).Recipients)
	})
}

func TestOddNamesAffectNothingAroundThem(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{})
	want := map[int64]string{}
	for i, name := range [][2]string{
		{"\u202eAnn", "Ann"}, {"Bo\u2067", "Bo"}, {"\ufe0f", "friend"}, {"\u030a", "friend"}, {"\u0333\u033f", "friend"}, {"\u0301Cy", "Cy"}, {"❤\ufe0f A\u030asa", "❤\ufe0f A\u030asa"},
	} {
		news.subscribe(int64(7000+i), object{"first_name": name[0]})
		want[int64(7000+i)] = name[1]
	}

	t.Run("InMessages", func(t *testing.T) {
		news := news.in(t)
		id := news.prepare("{{first_name|friend}}")
		news.api.launch(id)
		sent := news.api.awaitBroadcast(id, "an end", func(b apiBroadcast) bool { return b.Status == "completed" || b.Status == "halted" })
		require.Equal(t, "completed", sent.Status)
		for chat, name := range want {
			require.Len(t, news.bot.Messages(chat), 1)
			assert.Equal(t, strings.ReplaceAll(name, "\u030a", ""), news.bot.Messages(chat)[0].Text)
		}
	})

	t.Run("InTheConsole", func(t *testing.T) {
		b := server.browser()
		b.t = t
		b.signInAs("operator")
		b.visit(fmt.Sprintf("/bots/%d/subscribers", news.botID))
		assert.Contains(t, b.text("#chats"), "Chat 7002")
		b.screenshot("subscribers-odd-names")
		b.visit(fmt.Sprintf("/bots/%d/subscribers/7000", news.botID))
		assert.NotContains(t, b.text("body"), "\u202e")
	})
}
