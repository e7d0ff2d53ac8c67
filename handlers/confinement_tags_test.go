package handlers_test

import (
	"fmt"
	"net/http"
)

func (c *confinement) tagInBulk() {
	request := fmt.Sprintf(`{"search":"%d","add_tags":["acme tag"],"subscribers":1}`, readerChat)
	started := c.owned(post(c.bot.path+"/taggings", "%s", request))
	path, borrowed := started.under(c.bot.path+"/taggings").path, started.under(c.strangersBot.path+"/taggings").path
	c.sendUntil(path, hasStatus("done"))
	c.ownedList("/tags")
	c.ownedList("/taggings")
	c.changesNothing(c.stranger, http.StatusNotFound, get(borrowed))
	c.owned(get(path))
	for _, action := range []string{"/cancel", "/undo"} {
		c.changesNothing(c.stranger, http.StatusNotFound, post(borrowed+action, ""))
		c.owned(post(path+action, ""))
	}
}
