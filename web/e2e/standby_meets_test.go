package e2e

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func inTwoDays() object {
	return object{"send_at": time.Now().AddDate(0, 0, 2).Format("2006-01-02T15:04")}
}

func (c channel) verdictOn(id, chat int64) string {
	c.api.t.Helper()
	found := c.api.get(fmt.Sprintf("%s/recipients/%d", broadcastPath(id), chat))
	found.ok()
	return string(found.body)
}

func TestStandbyClosesNoCopyThatMayHaveGoneOut(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(40))
	id, ahead := r.prepareSlow(notice, 2), r.prepareWith(laterNotice, inTwoDays())
	r.api.launch(ahead)
	r.api.launch(id)
	r.api.awaitCount(id, "sent", 1)
	restored := r.site.restoredTwin(r.site.backUp())
	r.finishFast(id)
	r.server.stop()

	news := r.through(restored.serve())
	for _, path := range []string{broadcastPath(id) + "/recall", broadcastPath(id) + "/cancel", broadcastPath(ahead) + "/unschedule"} {
		require.Contains(t, news.api.post(path, nil).refused(http.StatusConflict), "standby", path)
	}
	require.Contains(t, news.verdictOn(id, r.chats[39]), "may have sent it")
	unfound := fmt.Sprintf(`"without_message_id":%d`, 40-news.api.broadcast(id).Counts["sent"])
	require.Contains(t, string(news.api.get(broadcastPath(id)+"/recall").body), unfound)

	restored.output("go-live", "--journal", r.site.dataDir())
	news.api.act(id, "recall")
	require.Contains(t, string(news.api.get(broadcastPath(id)+"/recall").body), unfound)
}

func TestCopyOfARunningDataDirectoryStandsByBesideIt(t *testing.T) {
	t.Parallel()
	// Under root, PostgreSQL reaches the second kind by another path.
	for name, parent := range map[string]string{"open": openDir(t), "private": t.TempDir()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(parent, "first")
			site := newSiteOn(t, "", "SLUICE_DATA_DIR="+dir)
			news := site.openChannel(site.serve(), polled(fast(200)))
			id := news.prepareSlow(notice, 2)
			news.api.launch(id)
			news.api.awaitCount(id, "sent", 1)
			require.NoError(t, exec.CommandContext(t.Context(), "cp", "-a", dir, dir+"-copy").Run())

			copied := site.twinOn("")
			copied.shell = copied.with("SLUICE_DATA_DIR=" + dir + "-copy")
			require.Equal(t, "copied", news.through(copied.serve()).api.standbyCause())
			news.finishFast(id)
			news.requireOneCopyEach(id, notice)
			require.Zero(t, copied.calls.Load())
		})
	}
}

func TestBotOnStandbyIsNotFailingAndCatchesUpOnceLive(t *testing.T) {
	t.Parallel()
	r := listeningRig(t, "poll", 30)
	id := r.prepare(notice)
	r.server.stop()
	// As if an admin had gone on while polling failed, an hour before the backup.
	r.stage.exec(`UPDATE bots SET heard_at = now() - interval '1 hour', intake_fault = 'other', intake_since = now() - interval '1 hour', going_on = true`)
	restored := r.site.restoredTwin(r.site.backUp(), "SLUICE_LISTEN=127.0.0.1:0", "SLUICE_METRICS_TOKEN="+metricsToken)
	server := restored.serve()
	news := r.through(server)
	require.Contains(t, string(news.api.get(news.path("")).body), `"copies_wait":null,"standby":true`)
	metrics := fetch(t, http.MethodGet, server.url+"/metrics", nil, "Authorization", "Bearer "+metricsToken)
	require.Regexp(t, `(?m)^sluice_intake_failing\{.*\} 0$`, string(metrics.body))
	require.Contains(t, news.api.post(news.path("/go-on"), object{"cause": "failing"}).refused(http.StatusConflict), "standby")

	b := server.browser()
	b.signInAs("admin")
	for name, path := range map[string]string{"overview": "/", "bot": news.path("")} {
		b.visit(path)
		require.Contains(t, b.text("[data-gate]"), "Standby", name)
		b.screenshot("standby-" + name)
	}

	b.visit("about:blank")
	server.stop()
	r.stopAll(r.chats[:10])
	restored.output("go-live", "--ran-on=no")
	require.False(t, query[bool](restored.backstage(), `SELECT going_on OR intake_fault <> '' FROM bots`))
	// The opt-outs stay unread until after the launch, or they could change the count that it confirms.
	release := restored.backstage().obstruct(`LOCK TABLE updates`)
	server.start()
	news.api.launch(id)
	news.requireNoCopy(id)
	release()
	news.api.awaitStatus(id, "completed")
	for _, chat := range r.chats[:10] {
		require.Zero(t, r.bot.Copies(notice)[chat], "copies in chat %d", chat)
	}
}

func TestGoingLiveAccountsForWhatStartedAfterTheBackup(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(5))
	due, hastened := r.prepareWith(notice, inTwoDays()), r.prepareWith(laterNotice, inTwoDays())
	r.api.launch(due)
	r.api.launch(hastened)
	restored := r.site.restoredTwin(r.site.backUp())
	const comeDue = `UPDATE broadcasts SET starts_at = now(), send_at = to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI') WHERE id = ?`
	r.stage.exec(comeDue, due)
	restored.backstage().exec(comeDue, due)
	r.api.act(hastened, "unschedule")
	r.api.call(http.MethodPatch, broadcastPath(hastened), object{"send_at": ""}).ok()
	r.runToEnd(hastened)
	r.api.awaitStatus(due, "completed")
	r.api.post(r.path("/subscribers/%d/unsubscribe", r.chats[0]), nil).ok()
	r.server.stop()

	require.Contains(t, restored.output("go-live", "--journal", r.site.dataDir()), "The journals end at")
	news := r.through(restored.serve())
	require.Equal(t, 5, news.api.broadcast(due).Counts["unknown"], "whoever left after their copy still holds it")
	news.api.post(broadcastPath(hastened)+"/resume", nil).refused(http.StatusConflict)
	require.Contains(t, news.verdictOn(hastened, r.chats[1]), "who got it is not known")
}

func TestGoingLiveOutlastsAProxyThatGivesUp(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	restored := r.site.restoredTwin(r.site.backUp())
	server, stage := restored.serve(), restored.backstage()
	slow := stage.db.With(t.Context()).Begin()
	defer slow.Rollback()
	require.NoError(t, slow.Exec(`SELECT FROM installation FOR UPDATE`).Error)

	ctx, giveUp := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.url+"/api/v1/standby/go-live", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+r.api.token)
	gaveUp := make(chan error)
	go func() {
		_, err := http.DefaultClient.Do(request) //nolint:bodyclose // No answer comes.
		gaveUp <- err
	}()
	waitFor(t, "going live to begin", func() bool {
		return query[bool](stage, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`)
	})
	giveUp()
	require.ErrorIs(t, <-gaveUp, context.Canceled)
	require.NoError(t, slow.Rollback().Error)
	server.awaitOutput("the installation is live")
}

func TestUpgradeDoubtsWhatAnEarlierRestoreLeftWaiting(t *testing.T) {
	t.Parallel()
	site := newSiteAtRelease(t, "v0.1")
	stage := site.backstage()
	stage.exec(`UPDATE broadcasts SET stop_cause = 'restored' WHERE status = 'paused'`)
	waiting := query[int](stage, `SELECT count(*) FROM deliveries WHERE kind = 'copy' AND status IN ('pending', 'retry')`)
	require.NotZero(t, waiting)

	site.token("support") // Any such command migrates.
	require.Equal(t, waiting, query[int](stage, `SELECT sum(n)::int FROM tallies WHERE status = 'unknown' AND reason = 'restored'`))
}

func TestJournalGoesOnAfterALostKey(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 2})
	r.server.stop()
	rekeyed := r.site
	rekeyed.shell = rekeyed.with("SLUICE_SECRET_KEY="+otherSecretKey, "SLUICE_KEY_LOST=true")
	server := rekeyed.serve()
	restored := rekeyed.restoredTwin(rekeyed.backUp())
	r.through(server).api.post(r.path("/subscribers/%d/unsubscribe", r.chats[0]), nil).ok()
	server.stop()

	require.NotContains(t, restored.output("go-live", "--journal", r.site.dataDir()), "suspended")
	require.Equal(t, "unsubscribed", r.through(restored.serve()).api.subscriber(r.botID, r.chats[0]).Status)
}

func TestServerThatCannotKeepAJournalSendsAndSaysSo(t *testing.T) {
	t.Parallel()
	// A file in the way stops root too.
	blocked := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(blocked, nil, 0o600))
	r := newRig(t, polled(fast(5)), "SLUICE_DATA_DIR="+filepath.Join(blocked, "sluice"))
	r.server.awaitOutput("give the server a data directory that it may write to")
	r.server.kill()
	r.server.start()
	id := r.prepare(notice)
	r.runToEnd(id)
	r.requireOneCopyEach(id, notice)
	require.Regexp(t, `warn +journal: It cannot be written`, r.site.output("doctor"))
}

func TestCheckOfABackupRefusesWhatARestoreWould(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 3})
	whole, err := zip.OpenReader(r.site.backUp())
	require.NoError(t, err)
	defer whole.Close()

	for name, test := range map[string]struct{ without, cutFromManifest, want string }{
		"whole":           {want: "The backup is whole"},
		"a table is gone": {"tables/subscriptions.tsv", `"subscriptions":\d+,`, "subscriptions is damaged"},
		"no version":      {"", `"schema_version":\d+,`, "not a Sluice backup"},
	} {
		file, err := os.Create(filepath.Join(t.TempDir(), "changed.zip"))
		require.NoError(t, err)
		changed := zip.NewWriter(file)
		for _, entry := range whole.File {
			if entry.Name == test.without {
				continue
			}
			body, err := fs.ReadFile(whole, entry.Name)
			require.NoError(t, err)
			out, err := changed.Create(entry.Name)
			require.NoError(t, err)
			_, err = out.Write(regexp.MustCompile(test.cutFromManifest).ReplaceAll(body, nil))
			require.NoError(t, err)
		}
		require.NoError(t, changed.Close())
		require.NoError(t, file.Close())
		got := r.site.run("restore", "--check", file.Name())
		require.Contains(t, got.stdout+got.stderr, test.want, name)
	}
}
