package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (c channel) setAttributes(chat int64, attributes object) {
	c.api.t.Helper()
	c.api.put(c.path("/subscribers/%d", chat), object{"attributes": attributes}).ok()
}

// revise saves and previews the next version, and returns its number.
func (c channel) revise(id int64, text string) int {
	c.api.t.Helper()
	version := c.api.saveContent(id, english(text)).Version
	c.api.preview(id)
	return version
}

func (c channel) awaitAmended(id int64) {
	c.api.t.Helper()
	waitFor(c.api.t, "the edits or deletions to end", func() bool {
		return decode[struct{ Amendment struct{ Done bool } }](c.api.get(broadcastPath(id) + "/progress")).Amendment.Done
	})
}

func (c channel) narrow(id int64, side string, rule object) {
	c.api.t.Helper()
	rules := object{"topic": topic, "include": []object{}, "exclude": []object{}}
	rules[side] = []object{rule}
	c.api.call(http.MethodPatch, broadcastPath(id), object{"audience": rules}).ok()
}

func TestACorrectionKeepsTheValuesThatACopyWasSentWith(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(3))
	changed, cleared, gained := r.chats[0], r.chats[1], r.chats[2]
	r.setAttributes(changed, object{"code": "A&1"})
	r.setAttributes(cleared, object{"code": "B2"})
	id := r.prepare("Yuor code: {{attr.code|none}}")
	r.runToEnd(id)

	r.setAttributes(changed, object{"code": "NEW"})
	r.setAttributes(cleared, object{"code": ""})
	r.setAttributes(gained, object{"code": "LATE"})
	r.api.post(broadcastPath(id)+"/correct", object{"version": r.revise(id, "Your code: {{attr.code|none}}, {{first_name}}")}).ok()
	r.awaitAmended(id)
	require.Equal(t, map[int64]string{
		changed: "Your code: A&1, Reader 1000", cleared: "Your code: B2, Reader 1001", gained: "Your code: none, Reader 1002",
	}, r.standing())

	type recipient struct {
		Delivery struct{ Values map[string]string }
	}
	assert.Equal(t, map[string]string{"attr.code": "A&1", "first_name": "Reader 1000"},
		decode[recipient](r.api.get(fmt.Sprintf("%s/recipients/%d", broadcastPath(id), changed))).Delivery.Values)
	export := func() string { return string(r.api.get(broadcastPath(id) + "/deliveries.csv").body) }
	assert.Contains(t, export(), `""attr.code"":""A&1""`)

	b := r.server.browser()
	b.signInAs("support")
	b.visit(fmt.Sprintf("/lookup?chat=%d", changed))
	assert.Regexp(t, `attr.code\s+A&1`, b.text("#copy-values"))
	b.screenshot("lookup-values")

	r.api.call(http.MethodDelete, r.path("/subscribers/%d", changed), nil).ok()
	assert.Contains(t, export(), "B2")
	assert.Zero(t, query[int](r.stage, `SELECT count(*) FROM deliveries d WHERE d::text LIKE '%A&1%'`))
}

func TestNobodyIsSentAMessageWithAGap(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(5))
	keeps, loses := r.chats[0], r.chats[1]
	r.setAttributes(keeps, object{"plan": "gold"})
	r.setAttributes(loses, object{"plan": "silver"})
	id := r.prepare(notice + ": {{attr.plan}} renews")
	require.Contains(t, r.api.post(broadcastPath(id)+"/launch", r.api.estimate(id)).refused(http.StatusConflict), "{{attr.plan}} is missing for 3 of")

	b := r.server.browser()
	b.signInAs("operator")
	b.visit(broadcastPath(id) + "/confirm")
	assert.Contains(t, b.text("[data-blocker]"), "missing for 3 of")
	b.screenshot("confirm-gap")
	b.press("Change the audience")
	b.awaitText("Only chats that")

	r.narrow(id, "include", object{"kind": "attribute", "attribute": "plan"})
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	r.api.launch(id)
	r.api.awaitCount(id, "pending", 2)
	r.setAttributes(loses, object{"plan": ""})
	r.stage.skipWait(r.channel)
	r.api.awaitStatus(id, "completed")
	require.Equal(t, alike(outcome{"failed", "missing_value"}, loses), notSent(r.requireTruthful(id, notice)))
	require.Equal(t, map[int64]string{keeps: notice + ": gold renews"}, r.standing())

	require.Equal(t, 5, r.runToEnd(r.prepare(laterNotice + " {{attr.plan|}}")).Counts["sent"], "an empty fallback is a fallback")
}

func TestALocalTimeThatHasPassedWaitsForItsNextTurn(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(2))
	inTokyo, inUTC := r.chats[0], r.chats[1]
	r.api.put(r.path("/subscribers/%d", inTokyo), object{"timezone": "Asia/Tokyo"}).ok()
	r.api.put(r.path("/subscribers/%d", inUTC), object{"timezone": "UTC"}).ok()
	at := time.Now().UTC().Add(2 * time.Hour).Truncate(time.Minute)
	nextInTokyo := at.Add((24 - 9) * time.Hour)
	id := r.prepareWith(notice, object{"send_at": at.Format("2006-01-02T15:04"), "send_zone": "subscriber"})

	waves := decode[struct{ Waves []struct{ At time.Time } }](r.api.get(broadcastPath(id) + "/estimate")).Waves
	require.Len(t, waves, 2)
	require.Equal(t, []time.Time{at, nextInTokyo}, []time.Time{waves[0].At.UTC(), waves[1].At.UTC()})
	b := r.server.browser()
	b.signInAs("operator")
	b.visit(broadcastPath(id) + "/confirm")
	b.awaitText("passed for 1 of the recipients, who get it at their next " + at.Format("15:04"))
	b.screenshot("confirm-postponed")

	r.api.launch(id)
	require.Equal(t, "scheduled", r.api.broadcast(id).Status)
	r.stage.exec(`UPDATE broadcasts SET starts_at = now()`)
	r.api.awaitCount(id, "pending", 2)
	require.Equal(t, nextInTokyo, query[time.Time](r.stage, `SELECT due_at FROM deliveries WHERE kind = 'copy' AND chat_id = ?`, inTokyo).UTC())
}

func TestAFollowUpNeverComesFirst(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(40))
	first := r.prepareWith(notice, object{"canary_count": 3})
	r.api.launch(first)
	r.api.awaitStatus(first, "paused")

	followUp := r.prepare(laterNotice)
	for _, test := range []struct {
		side, kind string
		want       int
	}{{"exclude", "received", 0}, {"include", "not_received", 0}, {"exclude", "not_received", 3}, {"include", "received", 3}} {
		r.narrow(followUp, test.side, object{"kind": test.kind, "broadcast_id": first})
		require.Equal(t, test.want, r.api.estimate(followUp).Recipients, "%+v", test)
	}
	r.runToEnd(followUp)
	require.Equal(t, r.bot.Copies(notice), r.bot.Copies(laterNotice))

	rest := r.api.createDraft(r.draft("For the rest")).ID
	r.narrow(rest, "exclude", object{"kind": "received", "broadcast_id": first})
	require.Contains(t, string(r.api.get(broadcastPath(rest)+"/estimate").body), "still waiting for it")
}

func TestABadLinkIsRefusedAtSaving(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1))
	id := r.api.createDraft(r.draft(notice)).ID
	for _, address := range []string{"htps//shop", "htp://x.com"} {
		text := fmt.Sprintf(`<a href="%s">Shop</a>`, address)
		variants := object{"en": object{"text": notice}, "de": object{"text": text}}
		refusal := r.api.put(broadcastPath(id)+"/content", object{"default_language": "en", "variants": variants})
		require.Contains(t, refusal.refused(http.StatusUnprocessableEntity), address)
		require.Contains(t, string(refusal.body), "variants.de.text")
		direct := r.api.call(http.MethodPost, r.path("/messages"), object{"chat_id": firstChat, "text": text}, "Idempotency-Key", unique("key"))
		require.Contains(t, direct.refused(http.StatusUnprocessableEntity), address)
	}
}

func TestADuplicateOfAnOldMessageIsMadeAndSaysWhatToMend(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1))
	id := r.api.createDraft(r.draft(notice)).ID
	r.stage.exec(`INSERT INTO content_versions (broadcast_id, number, body, author) VALUES (?, 2, ?, 'operator')`, id,
		`{"default_language": "en", "variants": {"en": {"text": "Sale", "buttons": [[{"text": "Shop", "url": "https://example.com/spring sale"}]]}}}`)
	r.stage.exec(`UPDATE broadcasts SET version = 2 WHERE id = ?`, id)
	made := decode[apiBroadcast](r.api.post(broadcastPath(id)+"/duplicate", nil)).ID
	require.Contains(t, string(r.api.get(broadcastPath(made)+"/preflight").body), "Mend the message first")
	require.Contains(t, r.api.post(broadcastPath(made)+"/previews", nil).refused(http.StatusConflict), "Mend the message first")

	b := r.server.browser()
	b.signInAs("operator")
	b.visit(broadcastPath(made) + "/write")
	require.Regexp(t, `(?s)Button 1 of row 1.*holds a space`, b.text("#composer-findings"))
	require.Equal(t, "Version 1 is saved", b.text("#composer-state"))
	b.screenshot("duplicate-to-mend")
}

// A link opens the tapper's own chat, so it would unsubscribe a member and not the group.
func TestOnlyAPrivateChatsUnsubscribeButtonIsALink(t *testing.T) {
	t.Parallel()
	const group = -11
	r := newRig(t, fast(1))
	r.api.importChats(r.botID, topic, []int64{group})
	id := r.api.createDraft(r.draft(notice)).ID
	r.api.saveContent(id, withUnsubscribeButton(notice))
	r.api.preview(id)
	r.runToEnd(id)
	require.Contains(t, r.bot.Messages(firstChat)[0].Buttons[0][0].URL, "https://t.me/"+r.bot.Username()+"?start=")
	require.NotEmpty(t, r.bot.Messages(group)[0].Buttons[0][0].CallbackData)
}
