package handlers_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/handlers"
)

// TestTokenOfOneBotReachesNothingOfAnother takes one bot through the whole API. Each request is
// made first with the token of another bot, which must be refused and change nothing, and then
// with the bot's own token. Its success proves that the request was valid and its rows exist.
func TestTokenOfOneBotReachesNothingOfAnother(t *testing.T) {
	t.Parallel()
	c := newConfinement(t)

	c.manageBot()
	c.importFile()
	c.keepSubscribers()
	c.tagInBulk()
	c.keepSegments()
	c.keepLinks()
	c.composeDraft()
	sent := c.sendBroadcast()
	c.explainBroadcast(sent)
	c.review(sent)
	c.shareChat(sent)
	c.cancelBroadcast(sent)
	c.amendBroadcast(sent)
	c.sendDirectMessages()
	c.forwardUpdates()
	c.converse()
	c.administer()
	c.playInSandbox()
	c.disconnectBot()
	c.goLive()

	for _, r := range handlers.Routes(c.app.Config) {
		if isAPI(r) && !mayCall(t, anyone, r) {
			assert.True(t, c.tried[nameOf(r)], "add a case for %s", nameOf(r))
		}
	}
}
