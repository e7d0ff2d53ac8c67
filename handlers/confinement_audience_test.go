package handlers_test

import (
	"fmt"
	"net/http"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/account"
)

func (c *confinement) importFile() {
	file := fmt.Sprintf(`chat_id,first_name,language
%d,acme Ann,en
%d,acme Bo,en
%d,acme Cy,en
%d,acme Di,en
nobody,acme Ed,en
`, readerChat, unknownChat, blockedChat, sharedChat)
	create := upload(c.bot.path+"/imports?topic=news&consent=acme+form&file_name=acme.csv&draft=true", file)
	cancelled := c.owned(create).under("/imports").path
	c.owned(post(cancelled+"/cancel", ""))
	c.owned(get(cancelled + "/undo"))
	c.owned(post(cancelled+"/undo", ""))

	path := c.owned(create).under("/imports").path
	c.owned(put(path+"/mapping", `{"columns":["chat_id","first_name","language"]}`))
	c.owned(post(path+"/check", ""))
	c.sendUntil(path, hasStatus("checked"))
	c.owned(post(path+"/start", ""))
	c.sendUntil(path, hasStatus("done"))
	for _, part := range []string{"", "/rejections", "/rejections.csv"} {
		c.owned(get(path + part))
	}
	c.ownedList("/imports")
}

// ownedList checks a list under a bot's path: the stranger gets neither the owner's, nor the owner's rows in their own.
func (c *confinement) ownedList(list string) {
	c.t.Helper()
	assert.Contains(c.t, c.owned(get(c.bot.path+list)).body, ownerMark, list)
	assert.NotContains(c.t, c.must(c.stranger, get(c.strangersBot.path+list)).body, ownerMark, list)
}

func (c *confinement) keepSubscribers() {
	all, borrowed := c.bot.path+"/subscribers", c.strangersBot.path+"/subscribers/7"
	one := all + "/7"
	c.owned(put(all, `[{"chat_id":8,"first_name":"acme lead"}]`))
	c.owned(put(one, `{"first_name":"acme buyer","topics":["news"],"consent":"acme form","attributes":{"acme_plan":"acme gold"}}`))
	for _, part := range []string{"", "/history", "/export"} {
		c.changesNothing(c.stranger, http.StatusNotFound, get(borrowed+part))
		c.owned(get(one + part))
	}
	for _, list := range []string{"/subscribers", "/subscribers/export", "/topics", "/audience/attributes", "/audience/values?kind=attribute&attribute=acme_plan"} {
		c.ownedList(list)
	}
	c.owned(get(all + "/totals"))
	c.owned(get(all + "/count?tag=vip"))
	c.owned(get(c.bot.path + "/topics/news/growth"))
	c.changesNothing(c.stranger, http.StatusNotFound, get(c.strangersBot.path+"/topics/offers/growth"))

	const resubscribe = `{"topic":"news","consent":"made up"}`
	// Only an unsubscribe that was made in the console can be undone.
	c.app.SignIn(account.Support).Post(one+"/unsubscribe", nil)
	c.changesNothing(c.stranger, http.StatusConflict, post(borrowed+"/resubscribe", resubscribe))
	c.owned(post(one+"/resubscribe", resubscribe))
	c.owned(post(one+"/unsubscribe", ""))
	c.changesNothing(c.stranger, http.StatusNotFound, post(borrowed+"/restore", ""))
	c.owned(post(one+"/restore", ""))
	c.owned(remove(one))
}

func (c *confinement) keepSegments() {
	const english = `{"topic":"news","include":[{"kind":"language","values":["en"]}]}`
	c.owned(post(c.bot.path+"/audience/estimate", english))
	segment := c.owned(post(c.bot.path+"/segments", `{"name":"acme readers","audience":{"topic":"news"}}`))
	c.ownedList("/segments")

	borrowed := segment.under(c.strangersBot.path + "/segments").path
	c.changesNothing(c.stranger, http.StatusNotFound, get(borrowed))
	c.changesNothing(c.stranger, http.StatusNotFound, put(borrowed, `{"name":"Taken","audience":%s}`, english))
	c.changesNothing(c.stranger, http.StatusNotFound, remove(borrowed))
	c.borrowAudience(fmt.Sprintf(`{"topic":"news","segment_id":%d}`, segment.ID))
	c.borrowAudience(`{"topic":"offers"}`)

	path := segment.under(c.bot.path + "/segments").path
	c.owned(get(path))
	c.owned(put(path, `{"name":"acme in English","audience":%s}`, english))
	c.owned(remove(path))
}

// borrowAudience has the stranger use, for their own bot, an audience that is valid only for the owner's.
func (c *confinement) borrowAudience(audience string) {
	c.t.Helper()
	c.owned(post(c.bot.path+"/audience/estimate", "%s", audience))
	for _, r := range []apiRequest{
		post(c.strangersBot.path+"/audience/estimate", "%s", audience),
		post(c.strangersBot.path+"/segments", `{"name":"Borrowed","audience":%s}`, audience),
		post("/broadcasts", `{"bot_id":%d,"name":"Borrowed","audience":%s,"content":`+textContent+`}`, c.strangersBot.id, audience, "Hello"),
		patch(c.strangersDraft(), `{"audience":%s}`, audience),
	} {
		c.changesNothing(c.stranger, http.StatusUnprocessableEntity, r)
	}
}

// shareChat has the stranger deal with a person whom both bots know. Unsubscribing
// and erasing cover every bot by default, but only those that the token may reach.
func (c *confinement) shareChat(sent resource) {
	own, strangers := fmt.Sprint(c.bot.path, "/subscribers/", sharedChat), fmt.Sprint(c.strangersBot.path, "/subscribers/", sharedChat)
	ownersView := func() (bodies []string) {
		for _, path := range []string{own, own + "/history", sent.path + "/deliveries"} {
			bodies = append(bodies, c.must(c.unconfined, get(path)).body)
		}
		return bodies
	}
	before := ownersView()
	for _, r := range []apiRequest{
		get(strangers),
		get(strangers + "/history"),
		get(strangers + "/export"),
		get(fmt.Sprint("/lookup?chat=", sharedChat)),
		put(strangers, `{"first_name":"Renamed"}`),
		post(strangers+"/unsubscribe", ""),
		remove(strangers),
	} {
		assert.NotContains(c.t, c.must(c.stranger, r).body, ownerMark, r)
		assert.Equal(c.t, before, ownersView(), r)
	}
}
