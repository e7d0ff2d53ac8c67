package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// madeUpPerson has an id that no counter or time in the database shares.
const madeUpPerson int64 = 5173920846

// tablesMatching returns the tables in which some row, as text, matches a pattern.
func (b backstage) tablesMatching(pattern string) (found []string) {
	b.t.Helper()
	for _, table := range query[[]string](b, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`) {
		if query[bool](b, `SELECT EXISTS (SELECT FROM `+table+` t WHERE t::text ~* ?)`, pattern) {
			found = append(found, table)
		}
	}
	return found
}

func (b backstage) plainHashesOf(chat int64) int {
	b.t.Helper()
	return query[int](b, `SELECT count(*) FROM erased_chats WHERE digest = sha256(int8send(?::bigint))`, chat)
}

func (c channel) sendReceipt(key, text string) answer {
	c.api.t.Helper()
	return c.api.call(http.MethodPost, c.path("/messages"), object{"chat_id": madeUpPerson, "text": text}, "Idempotency-Key", key)
}

func (c channel) handle() string { return "@" + c.api.bot(c.botID).Username }

func TestErasureCoversEveryBotThatTheActorMaySeeAndNamesThem(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 3})
	second, later := r.site.openChannel(r.server, channelSpec{subscribers: 3}), r.site.openChannel(r.server, channelSpec{})
	everywhere, byChoice, byToken := r.chats[0], r.chats[1], r.chats[2]

	erased := r.eraseChat(everywhere)
	second.api.get(second.path("/subscribers/%d", everywhere)).refused(http.StatusNotFound)
	assert.Equal(t, r.handle()+", "+second.handle(), erased.header.Get("Sluice-Erased-From"))

	r.api.call(http.MethodDelete, r.path("/subscribers/%d?scope=mine", byChoice), nil).refused(http.StatusUnprocessableEntity)
	r.api.call(http.MethodDelete, r.path("/subscribers/%d?scope=this_bot", byChoice), nil).ok()
	assert.Equal(t, r.handle(), r.confined().eraseChat(byToken).header.Get("Sluice-Erased-From"))
	later.importAgain(r.chats...)
	assert.Empty(t, r.inTopic())
	assert.ElementsMatch(t, []int64{byChoice, byToken}, second.inTopic())
	assert.ElementsMatch(t, []int64{byChoice, byToken}, later.inTopic())
}

func TestErasureFromEveryBotBindsOneThatIsConnectedLater(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 3})
	r.site.openChannel(r.server, channelSpec{subscribers: 3})
	r.eraseChat(r.chats[0])
	r.api.call(http.MethodDelete, r.path("/subscribers/%d?scope=this_bot", r.chats[1]), nil).ok()

	later := r.site.openChannel(r.server, channelSpec{})
	later.importAgain(r.chats...)
	assert.ElementsMatch(t, r.chats[1:], later.inTopic())

	later.forwardCommand(1, r.chats[0], "/subscribe "+topic, time.Now().Add(time.Minute))
	assert.ElementsMatch(t, r.chats, later.inTopic())
}

func TestErasureLeavesNoTraceAndOutlastsAKeyRotation(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	r.sync(madeUpPerson, "username", "Zebedee_made_up", "attributes", object{"email": "zebedee@made-up.example"})
	r.forwardCommand(1, madeUpPerson, "/language ja", time.Now())
	r.api.addTestAccount(r.botID, madeUpPerson)
	r.api.post("/alerts", object{"chat_id": madeUpPerson, "via_bot_id": r.botID, "events": []string{"halted"}}).ok()
	r.sendReceipt("welcome-zebedee", "Welcome, Zebedee").ok()
	id := r.prepare("Sent to {{attr.email}}")
	r.runToEnd(id)
	trace := fmt.Sprint(madeUpPerson, "|zebedee")
	require.NotEmpty(t, r.stage.tablesMatching(trace))

	r.eraseChat(madeUpPerson)
	assert.Empty(t, r.stage.tablesMatching(trace))
	require.Zero(t, r.stage.plainHashesOf(madeUpPerson))
	assert.Equal(t, 1, r.api.broadcast(id).Counts["sent"])

	// Neither asking after the person, nor repeating what came before, writes them back.
	r.api.get(fmt.Sprintf("%s/recipients/%d", broadcastPath(id), madeUpPerson)).ok()
	r.api.get(r.path("/subscribers/%d/export", madeUpPerson)).refused(http.StatusNotFound)
	assert.Contains(t, r.sendReceipt("welcome-zebedee", "Welcome, Zebedee").refused(http.StatusConflict), "erased")
	r.forwardCommand(2, madeUpPerson, "/subscribe "+topic, time.Now().Add(-time.Minute))
	r.forwardCommand(3, madeUpPerson, "Zebedee says goodbye", time.Now())
	r.api.post(r.path("/subscribers/%d/unsubscribe", madeUpPerson), nil).ok()
	assert.Empty(t, r.stage.tablesMatching(trace))

	r.site.stopForGood(r.server)
	r.site.with("SLUICE_NEW_SECRET_KEY="+otherSecretKey).output("key", "rotate")
	news := r.through(r.site.with("SLUICE_SECRET_KEY=" + otherSecretKey).serve())
	news.importAgain(madeUpPerson)
	assert.Empty(t, news.inTopic())
	changed := decode[struct{ Items []object }](news.api.get(news.path("/subscribers?status=erased&updated_since=2020-01-31T09:00:00Z")))
	require.Len(t, changed.Items, 1)
	assert.EqualValues(t, madeUpPerson, changed.Items[0]["chat_id"])
	news.forwardCommand(4, madeUpPerson, "/subscribe "+topic, time.Now())
	assert.Equal(t, []int64{madeUpPerson}, news.inTopic())
}

func TestPersonsExportHoldsAllThatAnyBotStores(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	second, third := r.site.openChannel(r.server, channelSpec{}), r.site.openChannel(r.server, channelSpec{})
	r.sync(madeUpPerson, "attributes", object{"city": "Oldtown"})
	r.sync(madeUpPerson, "attributes", object{"city": "Newtown"})
	r.sendReceipt("first", "A receipt from the first bot").ok()
	// This one has sent them a message, and does not have them as a subscriber.
	second.sendReceipt("second", "A receipt from the second bot").ok()
	const broadcasts = 120
	r.stage.exec(`
		WITH past AS (
			INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author, launched_at, finished_at)
			SELECT bot_id, 'Past', 'completed', id, '{}', 'made-up', now(), now() FROM topics, generate_series(1, ?) WHERE bot_id = ?
			RETURNING id, bot_id)
		INSERT INTO deliveries (bot_id, chat_id, broadcast_id, kind, status) SELECT bot_id, ?, id, 'copy', 'sent' FROM past`,
		broadcasts, r.botID, madeUpPerson)

	export := func(c channel, query string) answer {
		return c.api.get(c.path("/subscribers/%d/export%s", madeUpPerson, query))
	}
	whole := export(r.channel, "")
	assert.Len(t, decode[struct{ Received []object }](whole).Received, broadcasts)
	for _, want := range []string{"Oldtown", "Newtown", "from the first bot", "from the second bot", r.handle()[1:], second.handle()[1:]} {
		assert.Contains(t, string(whole.body), want)
	}
	assert.NotContains(t, string(whole.body), third.handle()[1:])
	assert.Contains(t, string(export(third, "").body), "Oldtown")
	for _, narrow := range []answer{export(r.channel, "?scope=this_bot"), export(r.confined(), "")} {
		narrow.ok()
		assert.NotContains(t, string(narrow.body), "second bot")
	}
}

func TestConsoleNamesTheBotsOfAnOptOutAndOfAnErasure(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 1})
	second := r.site.openChannel(r.server, channelSpec{subscribers: 1})
	b := r.server.browser()
	b.signInAs("operator")

	b.visit(r.path("/subscribers/%d", firstChat))
	b.press("Unsubscribe")
	require.Contains(t, b.text("#unsubscribe"), "Every topic of "+r.handle())
	b.screenshot("subscriber-unsubscribe")
	b.press("Unsubscribe")
	b.awaitText("unsubscribed from every topic of " + r.handle() + ". It is still subscribed to " + second.handle())
	b.screenshot("subscriber-unsubscribed")
	b.press("Unsubscribe")
	b.click("[name=other_bot_ids]")
	b.press("Unsubscribe")
	both := r.handle() + " and " + second.handle()
	b.awaitText("unsubscribed from every topic of " + both)
	assert.Empty(t, second.inTopic())

	b.press("Erase")
	b.awaitText("They are known to " + both)
	b.screenshot("subscriber-erase")
	b.press("Erase for good")
	b.awaitText("The person is erased from " + both)

	b.visit(fmt.Sprint("/lookup?chat=", madeUpPerson))
	b.screenshot("lookup-stranger")
	b.press("Unsubscribe")
	b.screenshot("lookup-stranger-unsubscribe")
	b.press("Unsubscribe")
	b.awaitText("unsubscribed from every topic of " + both)
	second.importAgain(madeUpPerson)
	assert.Empty(t, second.inTopic())
}
