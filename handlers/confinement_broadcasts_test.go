package handlers_test

import (
	"fmt"
	"net/http"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/sender/simulator"
)

const (
	textContent = `{"default_language":"en","variants":{"en":{"text":%q,"buttons":[[{"text":"Yes","answer":"yes"}]]}}}`
	fileContent = `{"default_language":"en","variants":{"en":{"text":"**Notes**","buttons":[[{"text":"Yes","answer":"yes"}]]}},"media":[{"id":%d,"kind":"document"}]}`
)

func newDraft(botID int64, name string) apiRequest {
	return post("/broadcasts", `{"bot_id":%d,"name":%q,"audience":{"topic":"news"},"content":`+textContent+`}`, botID, name, name)
}

// strangersDraft returns the path of a new draft of the stranger's own.
func (c *confinement) strangersDraft() string {
	return c.must(c.stranger, newDraft(c.strangersBot.id, "Hello")).under("/broadcasts").path
}

func (c *confinement) composeDraft() {
	notes := upload("/media?name=acme.txt", "acme notes")
	file := c.must(c.try(notes), notes).under("/media")
	assert.NotEqual(c.t, file.id, c.must(c.stranger, notes).ID, "the same bytes make a file of the stranger's own")

	path := c.owned(newDraft(c.bot.id, "acme draft")).under("/broadcasts").path
	c.owned(put(path+"/content", fileContent, file.id))
	c.hidden(get(file.path))
	c.hidden(get(file.path + "/file"))
	c.changesNothing(c.stranger, http.StatusUnprocessableEntity, put(c.strangersDraft()+"/content", fileContent, file.id))
	c.changesNothing(c.stranger, http.StatusUnprocessableEntity,
		post("/broadcasts", `{"bot_id":%d,"name":"Borrowed","audience":{"topic":"news"},"content":`+fileContent+`}`, c.strangersBot.id, file.id))

	slips := c.owned(get(path + "/preflight")).Slips
	require.NotEmpty(c.t, slips)
	c.owned(put(path+"/slips/"+slips[0].ID+"/accepted", ""))
	c.owned(remove(path + "/slips/" + slips[0].ID + "/accepted"))
	for _, part := range []string{"", "/versions", "/versions/2", "/diff?from=1&to=2"} {
		c.owned(get(path + part))
	}
	c.changesNothing(c.stranger, http.StatusNotFound, get(c.strangersDraft()+"/versions/2"))
	c.owned(post(path+"/versions/1/restore", ""))
	c.owned(post(path+"/duplicate", ""))
	c.owned(remove(path))
	c.repeatOwnersKey()
}

// repeatOwnersKey checks that a repeated Idempotency-Key does not hand the stranger the owner's draft.
func (c *confinement) repeatOwnersKey() {
	for _, client := range []*apptest.Client{c.stranger, c.owners[account.Operator]} {
		client.Header.Set("Idempotency-Key", "draft-1")
		defer client.Header.Del("Idempotency-Key")
	}
	c.owned(newDraft(c.bot.id, "acme once"))
	c.owned(newDraft(c.bot.id, "acme once"))
	assert.NotContains(c.t, newDraft(c.strangersBot.id, "Hello").sendAs(c.stranger).Body, ownerMark)
}

func (c *confinement) preview(path string) {
	c.owned(post(path+"/previews", ""))
	c.sendUntil(path, func(s success) bool { return s.Previewed })
	c.owned(get(path + "/previews"))
}

// sendBroadcast returns a completed broadcast with copies that are sent, unknown and failed.
func (c *confinement) sendBroadcast() resource {
	draft := c.owned(newDraft(c.bot.id, "acme sale")).under("/broadcasts")
	path := draft.path
	c.owned(put(path+"/sheet", "chat_id,code\n512345678,acme\n"))
	for _, part := range []string{"", "/report", "/rows", "/rows.csv", "/sample?line=2"} {
		c.owned(get(path + "/sheet" + part))
	}
	c.owned(remove(path + "/sheet"))
	c.preview(path)
	c.owned(patch(path, `{"send_at":%q}`, time.Now().AddDate(0, 0, 7).Format(time.DateOnly)+"T09:00"))
	seen := c.owned(get(path + "/estimate"))
	const confirmation = `{"version":%d,"recipients":%d}`

	c.owned(post(path+"/approval", ""))
	c.owned(get(path + "/approval"))
	c.owned(remove(path + "/approval"))
	c.must(c.colleague(), post(path+"/approval", ""))
	c.owned(post(path+"/approve", confirmation, seen.Version, seen.Recipients))
	launch := post(path+"/launch", confirmation, seen.Version, seen.Recipients)
	c.owned(launch)
	c.owned(post(path+"/unschedule", ""))

	c.owned(patch(c.bot.path, `{"approval_required":false}`))
	c.owned(patch(path, `{"send_at":""}`))
	c.owned(launch)
	c.owned(post(path+"/pause", ""))
	c.owned(patch(path+"/tuning", `{"send_first":true}`))
	c.owned(post(path+"/answers/close", ""))
	c.owned(post(path+"/answers/open", ""))
	c.owned(post(path+"/resume", ""))
	c.telegram.Script(simulator.Rule{ChatID: unknownChat, Times: 1, Fault: simulator.Reset()})
	c.telegram.SetChat(blockedChat, simulator.Blocked)
	c.sendUntil(path, hasStatus("completed"))
	return draft
}

// colleague has the token of a second person, since nobody approves their own request.
func (c *confinement) colleague() *apptest.Client {
	user := c.must(c.unconfined, post("/users", `{"username":"colleague","password":%q,"role":"operator"}`, apptest.Password))
	token := c.must(c.unconfined, post("/tokens", `{"name":"Requests","role":"operator","owner_id":%d}`, user.ID))
	client := c.app.Stranger()
	client.Header.Set("Authorization", "Bearer "+token.Secret)
	return client
}

func (c *confinement) explainBroadcast(sent resource) {
	for _, part := range []string{"/progress", "/results", "/report", "/aftermath", "/timeline", "/deliveries", "/deliveries.csv", fmt.Sprint("/recipients/", readerChat)} {
		c.owned(get(sent.path + part))
	}
	c.filtered("/broadcasts", ownerMark)
	c.filtered(fmt.Sprint("/broadcasts?bot_id=", c.bot.id), ownerMark)
	c.filtered("/failures", "blocked")
	c.owned(get(fmt.Sprint("/failures?bot_id=", c.bot.id)))
	c.hidden(get(fmt.Sprint("/lookup?chat=", readerChat)))
	c.owned(get(fmt.Sprint("/lookup?chat=", sharedChat, "&bot_id=", c.bot.id)))
	c.owned(get(fmt.Sprint("/lookup?chat=", sharedChat, "&bot_id=", c.strangersBot.id, "&broadcast_id=", sent.id)))
	c.borrowAudience(fmt.Sprintf(`{"topic":"news","include":[{"kind":"received","broadcast_id":%d}]}`, sent.id))
}

// review names the owner's deliveries in each way that there is, also beside the stranger's own bot.
func (c *confinement) review(sent resource) {
	mark := fmt.Sprintf(`"bot_id":%d`, c.bot.id)
	c.filtered("/review", mark)
	cases := c.owned(get(fmt.Sprint("/review/deliveries?broadcast_id=", sent.id))).Items
	require.Len(c.t, cases, 1)

	for field, id := range map[string]int64{"delivery_id": cases[0].ID, "broadcast_id": sent.id} {
		c.owned(get(fmt.Sprintf("/review/deliveries?%s=%d&bot_id=%d", field, id, c.strangersBot.id)))
		c.changesNothing(c.stranger, http.StatusForbidden, post("/review/decisions", `{%q:%d,"bot_id":%d,"decision":"give_up"}`, field, id, c.strangersBot.id))
	}
	c.owned(get(fmt.Sprint("/review/deliveries?bot_id=", c.bot.id)))
	c.changesNothing(c.stranger, http.StatusForbidden, post("/review/decisions", `{"bot_id":%d,"decision":"give_up"}`, c.bot.id))
	c.owned(post("/review/decisions", `{"broadcast_id":%d,"decision":"give_up"}`, sent.id))
	c.filtered("/review?decided=true", mark)
}

func (c *confinement) amendBroadcast(sent resource) {
	path := sent.path
	version := c.owned(put(path+"/content", textContent, "acme sale, corrected")).Version
	c.preview(path)
	c.owned(get(fmt.Sprint(path, "/correct?version=", version)))
	c.owned(post(path+"/correct", `{"version":%d}`, version))
	c.owned(get(path + "/unamended"))
	c.owned(get(path + "/recall"))
	c.owned(post(path+"/recall", ""))
}

func (c *confinement) cancelBroadcast(sent resource) {
	path := c.owned(post(sent.path+"/duplicate", "")).under("/broadcasts").path
	c.preview(path)
	seen := c.owned(get(path + "/estimate"))
	c.owned(post(path+"/launch", `{"version":%d,"recipients":%d}`, seen.Version, seen.Recipients))
	c.owned(post(path+"/cancel", ""))
}
