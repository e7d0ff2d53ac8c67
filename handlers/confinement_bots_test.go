package handlers_test

import (
	"fmt"
	"net/http"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/standby"
	"example.com/sluice/sender/simulator"
)

func (c *confinement) manageBot() {
	bot := c.bot.path
	c.filtered("/me", fmt.Sprintf(`"bot_id":%d`, c.bot.id))
	c.filtered("/bots", ownerMark)
	c.owned(post(bot+"/menu", ""))
	c.owned(post(bot+"/go-on", `{"cause":"catching_up"}`))
	c.owned(remove(bot + "/go-on"))
	c.owned(put(bot+"/update-mode", `{"updates":"off"}`))
	c.owned(put(bot+"/token", `{"token":%q}`, c.telegram.IssueToken()))
	c.owned(patch(bot, `{"paid":true,"approval_required":true,"approval_above":1}`))

	c.owned(post(bot+"/topics", `{"key":"news","name":"acme news"}`))
	c.owned(post(bot+"/topics", `{"key":"offers","name":"acme offers"}`))
	c.changesNothing(c.stranger, http.StatusNotFound, patch(c.strangersBot.path+"/topics/offers", `{"frequency":"Weekly"}`))
	c.changesNothing(c.stranger, http.StatusNotFound, post(c.strangersBot.path+"/topics/offers/archive", ""))
	c.owned(patch(bot+"/topics/offers", `{"frequency":"Weekly"}`))
	c.owned(post(bot+"/topics/offers/archive", ""))
	c.changesNothing(c.stranger, http.StatusNotFound, post(c.strangersBot.path+"/topics/offers/restore", ""))
	c.owned(post(bot+"/topics/offers/restore", ""))

	c.owned(put(fmt.Sprint(bot, "/test-accounts/", testerChat), ""))
	c.owned(put(bot+"/test-accounts/43", ""))
	c.changesNothing(c.stranger, http.StatusNoContent, remove(c.strangersBot.path+"/test-accounts/43"))
	c.owned(remove(bot + "/test-accounts/43"))
	for _, part := range []string{"", "/diagnosis", "/stars", "/topics", "/test-accounts"} {
		c.owned(get(bot + part))
	}
}

func (c *confinement) sendDirectMessages() {
	c.owned(post(c.bot.path+"/gate", `{"retry_after":3600}`))
	for _, client := range []*apptest.Client{c.stranger, c.owners[account.Operator]} {
		client.Header.Set("Idempotency-Key", "order-1")
		defer client.Header.Del("Idempotency-Key")
	}
	message := c.owned(post(c.bot.path+"/messages", `{"chat_id":%d,"text":"acme has shipped"}`, sharedChat))

	borrowed := message.under(c.strangersBot.path + "/messages").path
	c.changesNothing(c.stranger, http.StatusNotFound, get(borrowed))
	c.changesNothing(c.stranger, http.StatusNotFound, post(borrowed+"/cancel", ""))
	sameKey := c.must(c.stranger, post(c.strangersBot.path+"/messages", `{"chat_id":%d,"text":"acme has shipped"}`, sharedChat))
	assert.NotEqual(c.t, message.ID, sameKey.ID, "each bot has its own idempotency keys")

	path := message.under(c.bot.path + "/messages").path
	c.owned(get(path))
	c.owned(get(c.bot.path + "/messages?key=order-1"))
	c.owned(post(path+"/cancel", ""))
	c.owned(remove(c.bot.path + "/gate"))
}

func (c *confinement) forwardUpdates() {
	start := c.telegram.Write(simulator.Person{ID: 11, FirstName: "acme visitor"}, "/start")
	c.owned(post(c.bot.path+"/updates", `[%s, {"update_id":999,"message":"damaged"}]`, start.JSON))
	for _, list := range []string{"/updates/failed", "/test-candidates"} {
		assert.NotEmpty(c.t, c.owned(get(c.bot.path+list)).Items, list)
		assert.Empty(c.t, c.must(c.stranger, get(c.strangersBot.path+list)).Items, list)
	}
}

func (c *confinement) disconnectBot() {
	c.owned(remove(c.bot.path))
	c.installationWide(post("/bots", `{"token":%q,"updates":"off"}`, c.telegram.Token()))
}

func (c *confinement) administer() {
	user := c.installationWide(post("/users", `{"username":"acme-staff","password":%q,"role":"support"}`, apptest.Password)).under("/users")
	c.installationWide(put(user.path+"/role", `{"role":"operator"}`))
	c.installationWide(put(user.path+"/password", `{"password":"another made-up one"}`))

	token := c.installationWide(post("/tokens", `{"name":"acme shop","role":"operator","bot_id":%d}`, c.bot.id)).under("/tokens")
	c.installationWide(put(token.path+"/owner", `{"owner_id":%d}`, user.id))
	c.installationWide(post(token.path+"/renew", ""))

	const rule = `{"chat_id":%d,"via_bot_id":%d,"events":[%q]}`
	alert := c.installationWide(post("/alerts", rule, testerChat, c.bot.id, "halted")).under("/alerts")
	c.installationWide(put(alert.path, rule, testerChat, c.bot.id, "finished"))
	c.installationWide(post(alert.path+"/test", ""))

	for _, path := range []string{"/users", user.path, user.path + "/tokens", "/tokens", "/alerts", "/audit", "/audit.csv"} {
		c.installationWide(get(path))
	}
	for _, made := range []resource{alert, token, user} {
		c.installationWide(remove(made.path))
	}
}

// playInSandbox names no bot in its requests, and a token of another bot finds no sandbox.
func (c *confinement) playInSandbox() {
	owner := c.app.Token(account.Operator, c.installationWide(post("/sandbox", "")).ID)
	for _, r := range []apiRequest{
		get("/sandbox/chat"),
		post("/sandbox/chat", `{"text":"/start"}`),
		post("/sandbox/presses", `{"message_id":1,"data":"made up"}`),
		post("/sandbox/trouble", `{"trouble":"muted_chats"}`),
		post("/sandbox/block", ""),
		post("/sandbox/unblock", ""),
	} {
		// The sandbox's chat is in memory, where the digest does not see it.
		chat := c.must(owner, get("/sandbox/chat")).body
		c.try(r)
		c.changesNothing(c.stranger, http.StatusNotFound, r)
		assert.JSONEq(c.t, chat, c.must(owner, get("/sandbox/chat")).body, r)
		c.must(owner, r)
	}
}

func (c *confinement) goLive() {
	require.NoError(c.t, c.app.DB.Tx(c.t.Context(), func(tx *gorm.DB) error {
		_, err := standby.Begin(tx, installation.Copied, time.Now(), c.t.TempDir())
		return err
	}))
	c.installationWide(get("/standby"))
	c.installationWide(post("/standby/go-live", `{"ran_on":false}`))
}
