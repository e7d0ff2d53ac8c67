package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

func TestServerOnADumpStandsByAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(fast(200)), "SLUICE_METRICS_TOKEN="+metricsToken)
	id := r.prepareSlow(notice, 5)
	r.api.launch(id)
	r.api.awaitCount(id, "sent", 2)
	dumped := r.site.twinOn(dbtest.Dumped(t, r.site.databaseURL))
	r.speedUp(id)
	r.api.awaitStatus(id, "completed")

	server := dumped.serve()
	copied := r.through(server)
	r.prepare(laterNotice)
	require.Zero(t, dumped.calls.Load())
	require.Equal(t, "copied", copied.api.standbyCause())
	require.Contains(t, server.log(), "sluice go-live")
	require.Equal(t, 1.0, scrape(t, server)["sluice_standby"])
	require.Equal(t, 0.0, scrape(t, r.server)["sluice_standby"])
	fetch(t, http.MethodGet, server.url+"/readyz", nil).ok()
	require.Contains(t, copied.api.post(broadcastPath(id)+"/resume", nil).refused(http.StatusConflict), "standby")
	require.Contains(t, copied.api.get(copied.path("/stars")).refused(http.StatusConflict), "standby")
	require.Contains(t, dumped.run("doctor").stdout, "FAIL  standby")
	require.Zero(t, dumped.calls.Load())

	r.server.stop()
	require.Contains(t, dumped.output("go-live", "--journal", r.site.dataDir()), "may have gone out already")
	require.Empty(t, copied.api.standbyCause())
	counts := copied.resumeToEnd(id).Counts
	require.Equal(t, 200, counts["sent"]+counts["unknown"])
	r.requireNoDuplicate(notice)

	later := copied.prepare("Sent by the new one")
	copied.runToEnd(later)
	copied.requireOneCopyEach(later, "Sent by the new one")
	require.Contains(t, dumped.output("go-live"), "live already")
}

func TestMovedDataDirectoryGoesOnAfterOneAnswer(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(openDir(t), "first")
	site := newSiteOn(t, "", "SLUICE_DATA_DIR="+dir)
	server := site.serve()
	news := site.openChannel(server, fast(200))
	id := news.prepareSlow(notice, 5)
	news.api.launch(id)
	news.api.awaitCount(id, "sent", 2)
	server.restart()
	news.awaitMoreSent(id, 1)
	server.stop()

	moved := site.twinOn("")
	moved.shell = moved.with("SLUICE_DATA_DIR=" + dir + "-copy")
	require.NoError(t, exec.CommandContext(t.Context(), "cp", "-a", dir, dir+"-copy").Run())
	news = news.through(moved.serve())
	require.Equal(t, "paused", news.api.broadcast(id).Status)
	require.Equal(t, "copied", news.api.standbyCause())
	require.Contains(t, string(news.api.get("/standby").body), `"journal_until":null`, "a journal that was copied along ends with the copy")
	require.Zero(t, moved.calls.Load())

	require.Contains(t, moved.typing("no\n").output("go-live"), "Broadcasts that go on: 1.")
	news.finishFast(id)
	news.requireOneCopyEach(id, notice)
}

func TestDrillBesideProductionTakesNoOptOut(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(channelSpec{subscribers: 10}))
	drill := r.site.restoredTwin(r.site.backUp())
	copied := r.through(drill.serve())
	for _, chat := range r.chats {
		r.bot.Write(simulator.Person{ID: chat}, "/stop")
		require.Equal(t, "unsubscribed", r.statusAfterIntake(chat))
	}
	r.awaitReplies(r.chats[9], 1)
	require.Zero(t, drill.calls.Load())
	require.Equal(t, "restored", copied.api.standbyCause())
}

func TestStandbyLeavesAWebhooksUpdatesWithTelegram(t *testing.T) {
	t.Parallel()
	r := newWebhookRig(t)
	drill := r.site.restoredTwin(r.site.backUp(), "SLUICE_LISTEN=127.0.0.1:0").serve()
	_, secret := r.bot.Webhook()
	update := `{"update_id": 1, "message": {"message_id": 1, "date": 1, "chat": {"id": 5, "type": "private"}, "from": {"id": 5}, "text": "/stop"}}`
	fetch(t, http.MethodPost, fmt.Sprintf("%s/webhooks/%d", drill.url, r.botID), strings.NewReader(update), "X-Telegram-Bot-Api-Secret-Token", secret).refused(http.StatusConflict)
}

func TestGoingLiveDoubtsWhatHasComeDueSinceTheBackup(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(20))
	due, ahead, draft := r.prepareWith(notice, inTwoDays()), r.prepareWith(laterNotice, inTwoDays()), r.prepare("A draft at the backup")
	r.api.launch(due)
	r.api.launch(ahead)
	restored := r.site.restoredTwin(r.site.backUp())
	for _, stage := range []backstage{r.stage, restored.backstage()} {
		stage.exec(`UPDATE broadcasts SET starts_at = now(), send_at = to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI') WHERE id = ?`, due)
	}
	r.api.awaitStatus(due, "completed")
	r.runToEnd(draft)
	r.server.stop()

	journal := []string{"--journal", r.site.dataDir()}
	require.Contains(t, restored.run(append([]string{"go-live", "--ran-on=no"}, journal...)...).stderr, "did run on")
	restored.output(append([]string{"go-live"}, journal...)...)
	news := r.through(restored.serve())
	require.Equal(t, 20, news.resumeToEnd(due).Counts["unknown"])
	require.Contains(t, string(news.api.get(broadcastPath(due)+"/recall").body), `"without_message_id":20`)
	news.requireNoDuplicate(notice)
	require.Equal(t, "cancelled", news.api.broadcast(draft).Status)
	news.api.act(ahead, "resume")
	require.Equal(t, "scheduled", news.api.broadcast(ahead).Status)
}

func TestDatabaseThatWentBackInPlaceStandsBy(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	r.server.kill()
	r.server.start()
	require.Empty(t, r.api.standbyCause())
	r.server.stop()

	// A snapshot of the database's disk, put back, keeps every mark but this one.
	r.stage.exec(`UPDATE installation SET pulse = 1`)
	r.server.start()
	require.Equal(t, "rewound", r.api.standbyCause())
}

// newFailoverRig is a server whose database has a replica, in the middle of a broadcast.
func newFailoverRig(t *testing.T, synchronous bool) (r rig, id int64, primary *dbtest.Server, replica backstage) {
	primary = dbtest.NewServer(t)
	standby := primary.Replica()
	r = newRigAt(newSiteOn(t, primary.FailoverURL(standby)), fast(300))
	if synchronous {
		r.stage.exec(`ALTER SYSTEM SET synchronous_standby_names = '*'`)
		r.stage.exec(`SELECT pg_reload_conf()`)
		waitFor(t, "the server to see a synchronous replica", func() bool { return query[bool](r.stage, `SELECT synchronous FROM installation`) })
	}
	id = r.prepareSlow(notice, 10)
	r.api.launch(id)
	r.api.awaitCount(id, "sent", 2)
	return r, id, primary, backstage{t: t, db: dbtest.Open(t, standby.URL())}
}

func TestFailoverToAReplicaThatLagsStandsBy(t *testing.T) {
	t.Parallel()
	r, id, primary, replica := newFailoverRig(t, false)
	waitFor(t, "the replica to know the broadcast", func() bool { return query[int](replica, `SELECT count(*) FROM deliveries WHERE kind = 'copy'`) == 300 })
	replica.exec(`ALTER SYSTEM SET primary_conninfo = ''`)
	replica.exec(`SELECT pg_reload_conf()`)
	waitFor(t, "the replica to fall behind", func() bool { return query[int](replica, `SELECT count(*) FROM pg_stat_wal_receiver`) == 0 })
	r.awaitMoreSent(id, 5)
	left := r.chats[299]
	r.api.post(r.path("/subscribers/%d/unsubscribe", left), nil).ok()
	primary.Crash()
	replica.exec(`SELECT pg_promote()`)

	r.server.awaitOutput("is on standby, and calls Telegram for nothing; see the console")
	require.Equal(t, "failed_over", r.api.standbyCause())
	r.api.post("/standby/go-live", nil).ok()
	require.Equal(t, "unsubscribed", r.api.subscriber(r.botID, left).Status)
	r.resumeToEnd(id)
	r.requireNoDuplicate(notice)
}

func TestFailoverToASynchronousReplicaGoesOn(t *testing.T) {
	t.Parallel()
	r, id, primary, replica := newFailoverRig(t, true)
	primary.Crash()
	replica.exec(`SELECT pg_promote()`)

	waitFor(t, "the server to take the new timeline", func() bool { return query[bool](replica, `SELECT timeline = database_timeline() FROM installation`) })
	require.Empty(t, r.api.standbyCause())
	r.awaitMoreSent(id, 3)
	r.requireNoDuplicate(notice)
}

func TestReplicasThatEachGenerateAKeyDoNotBothStart(t *testing.T) {
	t.Parallel()
	site := newSite(t, "SLUICE_SECRET_KEY=")
	site.serve()
	second := site.with("SLUICE_DATA_DIR=" + t.TempDir()).run("serve")
	require.Equal(t, 1, second.exitCode)
	require.Contains(t, second.stderr, "belongs to another secret key")
}
