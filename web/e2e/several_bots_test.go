package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestABroadcastWithACallbackButtonGoesOnThroughAnotherBot(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	first := site.openChannel(server, channelSpec{subscribers: 2})
	both, blocker := first.chats[0], first.chats[1]
	first.bot.Block(simulator.Person{ID: blocker})
	c := composer{channel: first, browser: server.browser(), id: first.api.createDraft(first.draft("Your cart is waiting")).ID}
	c.signInAs("operator")
	c.reopen()
	c.await("no other bot on offer", `!document.querySelector("a[href$='/duplicate']")`)
	c.attach("cart.png", madeUpPhoto(t, 20))
	c.press("Add a row of link buttons")
	c.awaitFocus("button-0-0")
	c.keys("Open my cart")
	c.click(".composer-callback summary")
	c.fill("variants.en.buttons[0][0].callback_data", "cart:{{attr.cart|new}}")
	c.awaitIn(".bubble-callback", "cart:new")
	c.screenshot("composer-callback")
	c.click("#save")
	c.awaitText("Saved as version 2.")
	first.api.preview(c.id)
	first.api.launch(c.id)
	first.api.awaitStatus(c.id, "completed")

	second := site.openChannel(server, channelSpec{subscribers: 3})
	onlySecond := second.chats[2]
	second.putSubscriber(onlySecond, object{"attributes": object{"cart": "42"}})
	c.visit(broadcastPath(c.id))
	c.click(".broadcast-menu summary")
	c.click("a[href$='/duplicate']")
	c.awaitText("Leave out those who got the original")
	c.screenshot("duplicate-to-another-bot")
	c.click(".narrow .btn-primary")
	c.awaitText("This is a new draft for @")
	copyID := c.id + 1
	c.visit(broadcastPath(copyID) + "/audience")
	c.awaitText("another bot's broadcast")
	c.screenshot("audience-of-another-bot")
	second.api.preview(copyID)
	second.api.launch(copyID)
	second.api.awaitStatus(copyID, "completed")

	require.Empty(t, second.bot.Conversation(both))
	for chatID, data := range map[int64]string{blocker: "cart:new", onlySecond: "cart:42"} {
		got := second.bot.Conversation(chatID)
		require.Len(t, got, 1)
		require.EqualValues(t, "photo", got[0].Media.Type)
		require.Equal(t, [][]simulator.Button{{{Text: "Open my cart", CallbackData: data}}}, got[0].Buttons)
	}

	before := second.api.subscriber(second.botID, onlySecond)
	second.api.post(second.path("/updates"), object{"update_id": 1, "callback_query": object{
		"id": "1", "data": "cart:42", "from": object{"id": onlySecond}, "message": object{"date": 1, "chat": object{"id": onlySecond, "type": "private"}},
	}}).ok()
	require.Equal(t, before, second.api.subscriber(second.botID, onlySecond))
	require.Zero(t, query[int](site.backstage(), `SELECT count(*) FROM updates WHERE error IS NOT NULL`))

	second.api.call(http.MethodPut, second.path("/update-mode"), object{"updates": "poll"}).ok()
	first.api.post(broadcastPath(c.id)+"/duplicate", object{"bot_id": second.botID}).refused(http.StatusUnprocessableEntity)

	sandbox := decode[apiBot](first.api.post("/sandbox", nil)).ID
	tried := decode[apiBroadcast](first.api.post(broadcastPath(c.id)+"/duplicate", object{"bot_id": sandbox, "topic": "news"})).ID
	first.api.preview(tried)
	c.visit("/sandbox")
	c.click(".bubble-button:has(.bubble-callback)")
	c.awaitText("Your own program would get “cart:new” now.")
	c.screenshot("sandbox-callback")
}
