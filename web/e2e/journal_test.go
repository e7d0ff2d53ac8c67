package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// lostTime is an installation that was backed up, ran on, and was killed.
type lostTime struct {
	rig
	backup string
	// stopped said /stop; returned said so too, and came back; stranger came and left.
	stopped, erased, returned, stayed, stranger int64
	revoked                                     string
}

func loseTime(t *testing.T) lostTime {
	t.Helper()
	r := newRig(t, polled(channelSpec{}))
	r.chats = chatRange(5_100_000_001, 4)
	r.api.importChats(r.botID, topic, r.chats)
	l := lostTime{rig: r, stopped: r.chats[0], erased: r.chats[1], returned: r.chats[2], stayed: r.chats[3], stranger: 5_100_000_009}
	token := decode[struct {
		ID     int64
		Secret string
	}](r.api.post("/tokens", object{"name": "shop", "role": "operator"}))
	l.revoked, l.backup = token.Secret, r.site.backUp()
	r.server.api(l.revoked).get("/me").ok()

	for _, chat := range []int64{l.stopped, l.returned, l.stranger} {
		r.bot.Write(simulator.Person{ID: chat}, "/stop")
	}
	r.bot.Write(simulator.Person{ID: l.returned}, "/subscribe "+topic)
	r.awaitIntake()
	r.api.call(http.MethodDelete, r.path("/subscribers/%d", l.erased), nil).ok()
	r.api.call(http.MethodDelete, fmt.Sprintf("/tokens/%d", token.ID), nil).ok()
	r.server.kill()
	return l
}

func (r rig) journal() string {
	files, err := filepath.Glob(filepath.Join(r.site.dataDir(), "journal", "*.jsonl"))
	require.NoError(r.site.t, err)
	require.Len(r.site.t, files, 1)
	return files[0]
}

func (l lostTime) requireNothingUndone(server *server) {
	t := l.site.t
	t.Helper()
	news := l.through(server)
	news.api.get(news.path("/subscribers/%d", l.erased)).refused(http.StatusNotFound)
	server.api(l.revoked).get("/me").refused(http.StatusUnauthorized)
	news.api.awaitImport(news.api.startImport(l.botID, topic, chatsCSV(append(l.chats, l.stranger))))
	id := news.prepare(notice)
	news.runToEnd(id)
	news.chats = []int64{l.returned, l.stayed}
	news.requireOneCopyEach(id, notice)
}

func TestGoingLiveReplaysTheJournalOfItsDataDirectory(t *testing.T) {
	t.Parallel()
	l := loseTime(t)
	restored := l.site.restoredTwin(l.backup, "SLUICE_DATA_DIR="+l.site.dataDir())
	server := restored.serve()
	server.api(l.revoked).get("/me").refused(http.StatusUnauthorized)
	require.Contains(t, restored.output("go-live"), "replayed from journals")
	l.requireNothingUndone(server)
}

func TestGoingLiveReplaysAGivenJournalWhichNamesNobody(t *testing.T) {
	t.Parallel()
	l := loseTime(t)
	text, err := os.ReadFile(l.journal())
	require.NoError(t, err)
	require.NotContains(t, string(text), "5100000")

	server := l.site.restoredTwin(l.backup).serve()
	api := l.through(server).api
	require.Contains(t, api.post("/standby/go-live", object{"journals": []string{"chat_id\n1"}}).refused(http.StatusUnprocessableEntity), "not a Sluice journal")
	earlier := api.get("/standby").header.Get("Sluice-Seen") + "0"
	api.call(http.MethodPost, "/standby/go-live", nil, "Sluice-Seen", earlier).refused(http.StatusConflict)
	api.post("/standby/go-live", object{"journals": []string{string(text), string(text)}}).ok()
	api.post("/standby/go-live", nil).refused(http.StatusConflict)
	l.requireNothingUndone(server)
}

func TestGoingLiveWithoutAWholeJournalSuspendsTokensAndHoldsEachBot(t *testing.T) {
	t.Parallel()
	l := loseTime(t)
	text, err := os.ReadFile(l.journal())
	require.NoError(t, err)
	cutShort := filepath.Join(t.TempDir(), "cut.jsonl")
	require.NoError(t, os.WriteFile(cutShort, text[:len(text)-10], 0o600))

	for name, args := range map[string][]string{"none": nil, "cut short": {"--journal", cutShort}} {
		restored := l.site.restoredTwin(l.backup)
		report := restored.output(append([]string{"go-live"}, args...)...)
		require.Contains(t, report, "suspended until an admin renews them: 2", name)
		server := restored.serve()
		server.api(l.revoked).get("/me").refused(http.StatusUnauthorized)
		l.through(server).api.get("/me").refused(http.StatusUnauthorized)

		news := l.channel
		news.api = server.api(restored.token("admin"))
		id := news.prepare(notice + name)
		news.api.launch(id)
		news.api.awaitCount(id, "pending", 1)
		news.prepare("A preview, which shows that the lane runs")
		require.Empty(t, news.ledger(notice).copies, name)
		require.Contains(t, string(news.api.get(news.path("")).body), `"cause":"restored"`)
		server.stop()
	}
}

func TestJournalHasAnOptOutBeforeTelegramMayForgetIt(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"poll", "webhook"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			r := listeningRig(t, mode, 3)
			// Several, since the chore that also writes the journal may come in between by chance.
			for i, chat := range r.chats {
				r.bot.Write(simulator.Person{ID: chat}, "/stop")
				r.awaitIntake()
				text, err := os.ReadFile(r.journal())
				require.NoError(t, err)
				// Each leaves every topic, and so the one that they had.
				require.Equal(t, 2*(i+1), strings.Count(string(text), `"kind":"left"`))
			}
		})
	}
}

func TestRestoreBringsBackNoUserRoleOrPassword(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	const password = "a made-up password"
	users := map[string]string{}
	for _, name := range []string{"stays", "removed", "demoted", "changed"} {
		users[name] = fmt.Sprintf("/users/%d", idOf(r.api.post("/users", object{"username": name, "password": password, "role": "admin"})))
	}
	backup := r.site.backUp()
	r.api.call(http.MethodDelete, users["removed"], nil).ok()
	r.api.put(users["demoted"]+"/role", object{"role": "support"}).ok()
	r.api.put(users["changed"]+"/password", object{"password": password + " anew"}).ok()
	r.server.kill()

	restored := r.site.restoredTwin(backup, "SLUICE_DATA_DIR="+r.site.dataDir())
	describe := `SELECT string_agg(concat_ws(' ', username, role, password_hash <> ''), ', ' ORDER BY id) FROM users`
	require.Equal(t, "stays admin t, demoted support t, changed admin f", query[string](restored.backstage(), describe))
	restored.typing(password+" on standby\n").output("user", "reset-password", "--username", "changed")
	restored.output("go-live")
	requireSignsIn(t, restored.serve(), "changed", password+" on standby")
}

func TestAdminGoesLiveFromTheBanner(t *testing.T) {
	t.Parallel()
	l := loseTime(t)
	server := l.site.restoredTwin(l.backup).serve()
	b := server.browser()
	b.signInAs("admin")
	require.True(t, strings.HasPrefix(b.text("[data-banner]"), "This installation is on standby"))
	b.screenshot("standby-banner")
	b.click("[data-banner] a")
	b.awaitText("Did the old installation run on")
	b.screenshot("standby")
	b.click(`[name=ran_on][value=yes]`)
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=journals]"), []string{l.journal()}))
	b.press("Go live")
	b.awaitText("Changes replayed from journals")
	b.screenshot("standby-ended")
	l.requireNothingUndone(server)
}
