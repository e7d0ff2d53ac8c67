package handlers_test

import "net/http"

func (c *confinement) keepLinks() {
	link := c.owned(post(c.bot.path+"/links", `{"name":"acme ad","topic":"news"}`))
	c.ownedList("/links")
	c.ownedList("/sources")

	own, borrowed := link.under(c.bot.path+"/links").path, link.under(c.strangersBot.path+"/links").path
	requests := func(path string) []apiRequest {
		return []apiRequest{get(path), patch(path, `{"name":"acme poster"}`), post(path+"/archive", ""), post(path+"/restore", "")}
	}
	for _, r := range requests(borrowed) {
		c.changesNothing(c.stranger, http.StatusNotFound, r)
	}
	for _, r := range requests(own) {
		c.owned(r)
	}
}
