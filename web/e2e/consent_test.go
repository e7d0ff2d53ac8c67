package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// synced is the answer to a PUT of a subscriber.
type synced struct {
	apiSubscriber
	StayedOut struct {
		Reason string    `json:"reason"`
		Topics []string  `json:"topics"`
		Since  time.Time `json:"since"`
	} `json:"stayed_out"`
}

// sync puts a chat into the topic, as a nightly script would. Each of extra is a name and a value.
func (c channel) sync(chat int64, extra ...any) synced {
	c.api.t.Helper()
	changes := object{"topics": []string{topic}, "consent": "A made-up form"}
	for i := 0; i < len(extra); i += 2 {
		changes[extra[i].(string)] = extra[i+1]
	}
	return decode[synced](c.api.put(c.path("/subscribers/%d", chat), changes))
}

// forwardCommand passes on a command that a person sent at the given time.
func (c channel) forwardCommand(updateID, chat int64, text string, at time.Time) {
	c.api.t.Helper()
	c.api.post(c.path("/updates"), object{"update_id": updateID, "message": object{
		"message_id": updateID, "date": at.Unix(), "text": text,
		"chat": object{"id": chat, "type": "private"}, "from": object{"id": chat, "is_bot": false, "first_name": "Made-up"},
	}}).ok()
}

func (c channel) eraseChat(chat int64) answer {
	c.api.t.Helper()
	erased := c.api.call(http.MethodDelete, c.path("/subscribers/%d", chat), nil)
	require.Equal(c.api.t, http.StatusNoContent, erased.status, "%s", erased.body)
	return erased
}

func (c channel) importAgain(chats ...int64) {
	c.api.t.Helper()
	require.Equal(c.api.t, "done", c.api.awaitImport(c.api.startImport(c.botID, topic, chatsCSV(chats))).Status)
}

// inTopic returns the chats that have the topic.
func (c channel) inTopic() (chats []int64) {
	c.api.t.Helper()
	for _, s := range decode[listing[apiSubscriber]](c.api.get(c.path("/subscribers?topic=%s", topic))).Items {
		chats = append(chats, s.ChatID)
	}
	return chats
}

func TestNightlyPutUndoesNoOptOutAndNoErasure(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 5})
	stopped, left, asked, erased, stays := r.chats[0], r.chats[1], r.chats[2], r.chats[3], r.chats[4]
	lastYear := time.Now().AddDate(-1, 0, 0)
	r.forwardCommand(1, stopped, "/stop", time.Now().Add(-time.Minute))
	r.forwardCommand(2, left, "/unsubscribe "+topic, time.Now().Add(-time.Minute))
	r.api.post(r.path("/subscribers/%d/unsubscribe", asked), nil).ok()
	r.eraseChat(erased)

	reasons := map[int64]string{stopped: "opted_out", left: "opted_out", asked: "opted_out", erased: "erased"}
	var batch []object
	for chat, reason := range reasons {
		got := r.sync(chat, "attributes", object{"email": fmt.Sprint(chat, "@made-up.example")})
		require.Empty(t, got.Topics, reason)
		assert.Equal(t, reason, got.StayedOut.Reason)
		assert.Equal(t, []string{topic}, got.StayedOut.Topics)
		// Taking the topic away does not make the opt-out the script's own.
		r.sync(chat, "topics", []string{})
		assert.Empty(t, r.sync(chat, "consented_at", lastYear).Topics)
		assert.Empty(t, r.sync(chat, "consented_at", got.StayedOut.Since).Topics, "a tie goes to the opt-out")
		batch = append(batch, object{"chat_id": chat, "topics": []string{topic}, "consent": "A made-up form"})
	}
	assert.Len(t, decode[struct {
		StayedOut []object `json:"stayed_out"`
	}](r.api.put(r.path("/subscribers"), batch)).StayedOut, len(reasons))
	assert.Equal(t, []int64{stays}, r.inTopic())
	assert.Empty(t, r.stage.tablesMatching(fmt.Sprint(erased, "@made-up")))

	assert.Contains(t, r.api.put(r.path("/subscribers/%d", stopped), object{
		"topics": []string{topic}, "consent": "A made-up form", "consented_at": time.Now().Add(24 * time.Hour),
	}).refused(http.StatusUnprocessableEntity), "future")
	renewed := time.Now()
	for chat := range reasons {
		got := r.sync(chat, "consented_at", renewed)
		assert.Equal(t, []string{topic}, got.Topics)
		assert.Empty(t, got.StayedOut.Reason)
	}
	r.api.post(r.path("/subscribers/%d/unsubscribe", stopped), nil).ok()
	assert.Empty(t, r.sync(stopped, "consented_at", renewed).Topics, "one consent undid two opt-outs")
}

func TestWhatAScriptTookAwayAScriptOrAnImportGivesBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 3})
	for _, chat := range r.chats {
		require.Empty(t, r.sync(chat, "topics", []string{}).Topics)
	}
	byScript, byImport, stopped := r.chats[0], r.chats[1], r.chats[2]
	r.forwardCommand(1, stopped, "/stop", time.Now().Add(-time.Hour))
	r.sync(byScript)
	r.importAgain(byImport, stopped)
	assert.ElementsMatch(t, []int64{byScript, byImport}, r.inTopic())
}

func TestStopThatArrivesLateYieldsOnlyToALaterConsent(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 2})
	unchanged, consentedSince, added := r.chats[0], r.chats[1], int64(77)
	anHourAgo := time.Now().Add(-time.Hour)
	for _, chat := range []int64{unchanged, added} {
		r.sync(chat)
		r.forwardCommand(chat, chat, "/stop", anHourAgo)
		require.NotContains(t, r.inTopic(), chat)
	}
	r.sync(consentedSince, "consented_at", time.Now().Add(-time.Minute))
	r.forwardCommand(1, consentedSince, "/stop", anHourAgo)
	assert.Equal(t, []int64{consentedSince}, r.inTopic())
}

func TestOptOutOrErasureOfAStrangerBindsTheLaterImport(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	const all, one, erased, other = 5100000011, 5100000022, 5100000033, 5100000044
	r.api.post(r.path("/subscribers/%d/unsubscribe", all), nil).ok()
	r.api.post(r.path("/subscribers/%d/unsubscribe", one), object{"topic": topic}).ok()
	r.eraseChat(erased)

	r.importAgain(all, one, erased, other)
	assert.Equal(t, []int64{other}, r.inTopic())
	assert.Empty(t, r.stage.tablesMatching(fmt.Sprint(erased)))
	r.api.post(r.path("/subscribers/0/unsubscribe"), nil).refused(http.StatusUnprocessableEntity)
}

func TestOptOutNamesItsBotAndOffersTheOthers(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 1})
	second := r.site.openChannel(r.server, channelSpec{subscribers: 1})
	type named struct {
		ID     int64    `json:"id"`
		Topics []string `json:"topics"`
	}
	type answer struct {
		From   []named `json:"unsubscribed_from"`
		Others []named `json:"other_bots"`
	}
	path := r.path("/subscribers/%d/unsubscribe", firstChat)
	require.Equal(t, answer{[]named{{ID: r.botID}}, []named{{second.botID, []string{topic}}}}, decode[answer](r.api.post(path, nil)))
	assert.Len(t, second.inTopic(), 1)

	both := object{"other_bot_ids": []int64{second.botID}}
	r.confined().api.post(path, both).refused(http.StatusUnprocessableEntity)
	assert.Empty(t, decode[answer](r.confined().api.post(path, nil)).Others, "a confined token learned of another bot")
	assert.Equal(t, answer{[]named{{ID: r.botID}, {ID: second.botID}}, []named{}}, decode[answer](r.api.post(path, both)))
	assert.Empty(t, second.inTopic())
}

// confined is the same channel, through an operator's token for its bot alone.
func (c channel) confined() channel {
	c.api.t.Helper()
	c.api.token = decode[struct{ Secret string }](c.api.post("/tokens", object{"name": unique("Confined"), "role": "operator", "bot_id": c.botID})).Secret
	return c
}

func TestOptOutsAndErasuresOfTheFirstReleaseStand(t *testing.T) {
	t.Parallel()
	site := newSiteAtRelease(t, "v0.1")
	const stopped, erased, left, taken = firstChat, 2001, firstChat + 3, firstChat + 4
	stage := site.backstage()
	// As that release stored an /unsubscribe, and a PUT that left the topic out.
	for chat, source := range map[int64]string{left: "command", taken: "api"} {
		stage.exec(`
			WITH chosen AS (
				UPDATE subscribers SET choices = jsonb_build_object('topic 1', jsonb_build_object('date', floor(extract(epoch FROM now()))::bigint))
				WHERE chat_id = ? RETURNING id
			), ended AS (UPDATE subscriptions SET active = false, since = now() WHERE subscriber_id = (SELECT id FROM chosen))
			INSERT INTO subscriber_events (subscriber_id, topic_id, kind, source) SELECT id, 1, 'unsubscribed', ? FROM chosen`, chat, source)
	}
	require.Equal(t, 1, stage.plainHashesOf(erased))

	news := channel{api: site.serve().api(site.token("operator")), botID: 1}
	assert.Zero(t, stage.plainHashesOf(erased))
	for chat, reason := range map[int64]string{stopped: "opted_out", left: "opted_out", erased: "erased", taken: ""} {
		assert.Equal(t, reason, news.sync(chat).StayedOut.Reason, "chat %d", chat)
	}
}
