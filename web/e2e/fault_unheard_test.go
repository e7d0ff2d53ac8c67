package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

const alertChat int64 = 555

// listeningRig is a rig whose updates Sluice takes, by "poll" or by "webhook".
func listeningRig(t testing.TB, mode string, subscribers int) rig {
	t.Helper()
	address, spec := freeAddress(t), fast(subscribers)
	spec.settings.Updates = mode
	r := newRig(t, spec, "SLUICE_LISTEN="+address, "SLUICE_PUBLIC_URL=http://"+address)
	r.awaitWait("")
	return r
}

type copiesWait struct{ Cause, Reason string }

func (c channel) wait() copiesWait {
	c.api.t.Helper()
	type gate struct {
		CopiesWait copiesWait `json:"copies_wait"`
	}
	return decode[struct{ Gate gate }](c.api.get(c.path(""))).Gate.CopiesWait
}

// awaitWait waits until the bot's copies wait for that cause, or for none.
func (c channel) awaitWait(cause string) (wait copiesWait) {
	c.api.t.Helper()
	waitFor(c.api.t, "the cause of the copies' wait to be “"+cause+"”", func() bool {
		wait = c.wait()
		return wait.Cause == cause
	})
	return wait
}

// requireNoCopy shows that a launched broadcast sends nothing, while another message of its bot goes.
func (c channel) requireNoCopy(id int64) {
	c.api.t.Helper()
	c.api.awaitBroadcast(id, "the audience to be copied", func(b apiBroadcast) bool { return b.Counts["pending"]+b.Counts["sent"] > 0 })
	text := unique("Meanwhile")
	c.api.preview(c.api.createDraft(c.draft(text)).ID)
	require.Empty(c.api.t, c.bot.Copies(notice)[firstChat], "a copy went out")
	require.Zero(c.api.t, c.api.broadcast(id).Counts["sent"])
}

func (c channel) stopAll(chats []int64) {
	for _, chat := range chats {
		c.bot.Write(simulator.Person{ID: chat}, "/stop")
	}
}

// requireSentToAllBut waits for the broadcast to end, having spared exactly these.
func (c channel) requireSentToAllBut(id int64, left []int64) {
	c.api.t.Helper()
	sent := c.api.awaitStatus(id, "completed").Counts["sent"]
	for _, chat := range left {
		require.Zero(c.api.t, c.bot.Copies(notice)[chat], "chat %d had said stop", chat)
	}
	require.Equal(c.api.t, len(c.chats)-len(left), sent)
}

func (c channel) alertOnIntake() {
	c.api.post("/alerts", object{"chat_id": alertChat, "via_bot_id": c.botID, "events": []string{"intake_failing"}}).ok()
}

func (c channel) awaitAlert(text string) {
	c.api.t.Helper()
	waitFor(c.api.t, "the alert", func() bool { return c.bot.Copies(text)[alertChat] == 1 })
}

// leaveWhileSluiceIsDown kills the server with a broadcast ready to go, and has most of its audience say stop.
func (r rig) leaveWhileSluiceIsDown() (id int64, left []int64) {
	r.site.t.Helper()
	id = r.prepare(notice)
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	r.api.launch(id)
	r.api.awaitCount(id, "pending", len(r.chats))
	r.server.kill()
	left = r.chats[:120] // More than one poll returns.
	r.stopAll(left)
	r.stage.skipWait(r.channel)
	return id, left
}

func TestOptOutsSentWhileSluiceWasDownAreReadBeforeAnyCopy(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"poll", "webhook"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			r := listeningRig(t, mode, 130)
			id, left := r.leaveWhileSluiceIsDown()

			r.server.start()
			r.requireSentToAllBut(id, left)
		})
	}
}

func TestCopiesWaitWhilePollingFailsAndGoOnOnceItWorks(t *testing.T) {
	t.Parallel()
	r := listeningRig(t, "poll", 5)
	r.alertOnIntake()
	id := r.prepare(notice)
	r.bot.SetWebhook(r.site.telegram.URL+"/another-program", "")
	waitFor(t, "the fault to be recorded", func() bool { return query[string](r.stage, `SELECT intake_fault FROM bots`) != "" })
	r.stopAll(r.chats[:1])
	r.api.launch(id)

	r.requireNoCopy(id)
	require.Contains(t, r.awaitWait("failing").Reason, "Another program has set a webhook")
	r.awaitAlert("Broadcasts wait")
	r.api.put(r.path("/update-mode"), object{"updates": "poll", "take_over": true}).ok()
	r.requireSentToAllBut(id, r.chats[:1])
}

func TestReplacedWebhookIsNoticedBeforeTheFirstCopyAndNamedOnlyByItsHost(t *testing.T) {
	t.Parallel()
	const secret = "made-up-secret"
	r := listeningRig(t, "webhook", 5)
	r.alertOnIntake()
	id := r.prepare(notice)
	host := strings.TrimPrefix(r.site.telegram.URL, "http://")
	r.bot.SetWebhook("http://user:"+secret+"@"+host+"/"+secret+"?key="+secret, "")
	r.stopAll(r.chats[:1])
	r.api.launch(id)

	r.requireNoCopy(id)
	r.awaitWait("failing")
	r.awaitAlert("Another program has set a webhook")
	shown := []string{
		string(r.api.get(r.path("/diagnosis")).body),
		r.api.put(r.path("/update-mode"), object{"updates": "webhook"}).refused(http.StatusConflict),
	}
	r.api.put(r.path("/update-mode"), object{"updates": "webhook", "take_over": true}).ok()
	r.requireSentToAllBut(id, r.chats[:1])

	for _, text := range append(shown, string(r.api.get("/audit").body), string(r.api.get(r.path("/diagnosis")).body), r.server.log()) {
		require.Contains(t, text, host)
		require.NotContains(t, text, secret)
	}
}

func TestAfterADayWithoutUpdatesCopiesWaitForAnAdmin(t *testing.T) {
	t.Parallel()
	r := listeningRig(t, "poll", 5)
	r.alertOnIntake()
	id := r.prepare(notice)
	r.server.stop()
	r.stage.exec(`UPDATE bots SET heard_at = now() - interval '25 hours'`)
	r.stopAll(r.chats[:1])
	r.server.start()
	r.awaitIntake()
	r.api.launch(id)

	r.requireNoCopy(id)
	r.awaitAlert("over 24 hours")
	goOn := r.path("/go-on")
	r.server.api(r.site.token("operator")).post(goOn, object{"cause": "updates_lost"}).refused(http.StatusForbidden)
	require.Contains(t, r.api.post(goOn, object{"cause": "failing"}).refused(http.StatusConflict), "over 24 hours")

	b := r.server.browser()
	b.signInAs("admin")
	b.visit(broadcastPath(id))
	require.Contains(t, b.text("[data-gate]"), "over 24 hours")
	require.Contains(t, b.text("[data-banner]"), "over 24 hours")
	b.screenshot("copies-wait")
	b.press("See your choices")
	b.awaitText("Import opt-outs")
	b.screenshot("bot-copies-wait")
	b.press("Go on anyway…")
	b.screenshot("bot-go-on")
	b.press("Go on sending")
	b.awaitText("You chose to go on")
	r.requireSentToAllBut(id, r.chats[:1])
	require.Contains(t, string(r.api.get("/audit").body), "bot.go_on")
}

func TestAdminCanSendWhilePollingFails(t *testing.T) {
	t.Parallel()
	r := listeningRig(t, "poll", 5)
	id := r.prepare(notice)
	r.bot.Script(simulator.Rule{Method: "getUpdates", Fault: simulator.BadGateway()})
	r.bot.Write(reader, "hello") // It ends the poll that is out.
	r.awaitWait("failing")
	r.api.launch(id)
	r.requireNoCopy(id)

	r.api.post(r.path("/go-on"), object{"cause": "failing"}).ok()
	r.requireSentToAllBut(id, nil)
}

func TestTokenRevokedWhileTheBotIsIdleShowsAsHeld(t *testing.T) {
	t.Parallel()
	r := listeningRig(t, "poll", 0)
	watcher := r.site.openChannel(r.server, channelSpec{})
	r.api.post("/alerts", object{"chat_id": alertChat, "via_bot_id": watcher.botID, "events": []string{"lane_held"}}).ok()
	r.bot.RevokeToken()
	r.bot.Write(reader, "hello") // It ends the poll that is out.

	r.api.awaitGate(r.botID, "held")
	watcher.awaitAlert("Sending is held")
	r.api.put(r.path("/token"), object{"token": r.bot.IssueToken()}).ok()
	r.api.awaitGate(r.botID, "open")
	r.awaitWait("")
}

func TestProcessThatCannotOpenATokenTakesNeitherTheLockNorRows(t *testing.T) {
	t.Parallel()
	r := listeningRig(t, "poll", 5)
	id := r.prepare(notice)
	r.server.stop()
	// The first server holds nothing when the second starts, so the second could take all.
	var calls atomic.Int64
	keyless := r.site.behind(func(http.ResponseWriter, *http.Request) { calls.Add(1) }).
		with("SLUICE_SECRET_KEY="+otherSecretKey, "SLUICE_KEY_LOST=true").serve()
	r.through(keyless).api.call(http.MethodPost, r.path("/messages"), object{"chat_id": testChat, "text": "Direct"}, "Idempotency-Key", "one").ok()
	// Nothing signals a claim that was not made, and one would follow within milliseconds.
	require.False(t, comesTrue(time.Second, func() bool {
		return query[bool](r.stage, `SELECT EXISTS (SELECT FROM deliveries WHERE kind = 'direct' AND claimed_at IS NOT NULL)`)
	}), "it claimed a row")
	waitFor(t, "the server to pass the lock by", func() bool { return strings.Contains(keyless.log(), "cannot read a bot's updates") })

	r.stopAll(r.chats[:1])
	able := r.through(r.site.with("SLUICE_KEY_LOST=true", "SLUICE_LISTEN=127.0.0.1:0").serve())
	able.awaitIntake()
	able.api.launch(id)
	able.requireSentToAllBut(id, r.chats[:1])
	require.Zero(t, calls.Load())
}
