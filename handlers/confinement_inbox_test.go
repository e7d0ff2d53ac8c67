package handlers_test

import (
	"fmt"
	"net/http"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/account"
	"example.com/sluice/sender/simulator"
)

func (c *confinement) converse() {
	const asker = 12
	c.must(c.unconfined, patch(c.bot.path, `{"inbox":true}`))
	question := c.telegram.Send(simulator.Person{ID: asker, FirstName: "acme Di"}, simulator.MadeUp(simulator.Document), "acme question", 0)
	c.must(c.unconfined, post(c.bot.path+"/updates", `%s`, question.JSON))
	c.ownedList("/conversations")
	c.filtered("/conversations", ownerMark)
	c.changesNothing(c.stranger, http.StatusForbidden, get(fmt.Sprint("/conversations?bot_id=", c.bot.id)))
	c.filtered("/conversations/counts", `"open":1`)
	// Users belong to no bot.
	assignees := get("/conversations/assignees")
	assert.Equal(c.t, c.must(c.stranger, assignees).body, c.must(c.try(assignees), assignees).body)

	one := fmt.Sprint(c.bot.path, "/conversations/", asker)
	c.owned(get(one))
	c.owned(get(one + "/messages"))
	c.changesNothing(c.stranger, http.StatusNotFound, get(fmt.Sprint(c.strangersBot.path, "/conversations/", asker, "/messages")))
	c.owned(get(one + "/messages/1/file"))
	c.changesNothing(c.stranger, http.StatusNotFound, get(fmt.Sprint(c.strangersBot.path, "/conversations/", asker, "/messages/1/file")))
	c.owned(post(one+"/read", `{"message_id":1}`))
	c.owned(post(one+"/assign", `{"user_id":null}`))
	c.owned(put(one+"/writing", `{"writing":true}`))
	c.owners[account.Support].Header.Set("Idempotency-Key", "answer")
	c.owned(post(one+"/messages", `{"text":"acme answer"}`))
	c.owners[account.Support].Header.Del("Idempotency-Key")
	c.owned(post(one+"/close", ""))
	c.owned(post(one+"/reopen", ""))
}
