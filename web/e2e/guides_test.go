package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// codeOf returns a page's first block in a language, so that what is tested is what people copy.
func codeOf(t *testing.T, page, language string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../docs", page))
	require.NoError(t, err)
	_, rest, _ := strings.Cut(string(text), "```"+language+"\n")
	code, _, found := strings.Cut(rest, "```\n")
	require.True(t, found, "%s has no %s block", page, language)
	return code
}

func TestScriptOfTheAPIGuideGoesFromImportToLaunch(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{})
	news.chats = chatRange(firstChat, 5)
	file, err := io.ReadAll(chatsCSV(news.chats))
	require.NoError(t, err)

	script := exec.CommandContext(t.Context(), "sh", "-c", codeOf(t, "api.md", "sh"))
	script.Dir = t.TempDir()
	script.Env = []string{"PATH=" + os.Getenv("PATH"), "SLUICE_URL=" + server.url, "SLUICE_TOKEN=" + site.token("operator"), fmt.Sprint("BOT_ID=", news.botID)}
	require.NoError(t, os.WriteFile(filepath.Join(script.Dir, "subscribers.csv"), file, 0o600))
	output, err := script.CombinedOutput()
	require.NoError(t, err, "%s", output)

	require.Contains(t, string(output), "Launched /broadcasts/1")
	news.api.awaitStatus(1, "completed")
	news.requireOneCopyEach(1, "Spring is here")
}

func TestSyncScriptOfTheGuideHearsOfEachChangeOnce(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, channelSpec{subscribers: 3})
	folder, token := t.TempDir(), site.token("operator")
	run := func() string {
		script := exec.CommandContext(t.Context(), "sh", "-c", codeOf(t, "subscribers.md", "sh"))
		script.Dir = folder
		script.Env = []string{"PATH=" + os.Getenv("PATH"), "SLUICE_URL=" + server.url, "SLUICE_TOKEN=" + token, fmt.Sprint("BOT_ID=", news.botID)}
		output, err := script.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	require.Contains(t, run(), fmt.Sprint(news.chats[2], " active\n"))
	require.Empty(t, run())
	news.api.call("DELETE", fmt.Sprint(news.path("/subscribers/"), news.chats[0]), nil).ok()
	require.Equal(t, fmt.Sprint(news.chats[0], " erased\n"), run())
}

// startExampleBot runs the guide's program for a channel's bot, against the site's simulator.
func (s site) startExampleBot(t *testing.T, c channel) *process {
	t.Helper()
	source := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(source, []byte(codeOf(t, "existing-bot.md", "go")), 0o600))
	binary := strings.TrimSuffix(source, ".go")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", binary, source).CombinedOutput()
	require.NoError(t, err, "%s", output)

	token := decode[struct{ Secret string }](c.api.post("/tokens", object{"name": "Our bot", "role": "operator", "bot_id": c.botID}))
	return shell{t: t, binary: binary}.with(
		"TELEGRAM_API_URL="+s.telegram.URL, "BOT_TOKEN="+c.bot.Token(),
		"SLUICE_BOT_URL="+c.api.server.url+"/api/v1"+c.path(""), "SLUICE_TOKEN="+token.Secret,
	).spawn()
}

func TestExampleBotOwnsTheUpdatesWhileSluiceBroadcasts(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	// Only Sluice goes through this front, which tells its calls from the example's.
	var calledBySluice sync.Map
	server := site.behind(func(w http.ResponseWriter, r *http.Request) {
		calledBySluice.Store(path.Base(r.URL.Path), true)
		site.telegram.ServeHTTP(w, r)
	}).serve()
	news := site.openChannel(server, fast(600))
	example := site.startExampleBot(t, news)
	id := news.prepare(notice)
	news.api.call(http.MethodPatch, broadcastPath(id), object{"top_speed": 10}).ok()
	news.api.launch(id)
	news.api.awaitCount(id, "sent", 1)
	answered := func(chat int64, text string) simulator.Message {
		waitFor(t, text, func() bool { return news.bot.Copies(text)[chat] == 1 })
		return news.bot.Messages(chat)[0]
	}

	leaver := news.chats[len(news.chats)-1]
	news.bot.Write(simulator.Person{ID: leaver}, "/stop")
	answered(leaver, "You are unsubscribed.")

	tapper := news.chats[len(news.chats)-2]
	news.bot.Write(simulator.Person{ID: tapper}, fmt.Sprint("/start Unsubscribe-", query[int64](site.backstage(), `SELECT id FROM topics`)))
	answered(tapper, "You are unsubscribed.")

	// Sluice meets a wait, and the example is asked to speak inside it.
	const first, second = 7, 8
	news.bot.Script(simulator.Rule{Contains: notice, Times: 1, Fault: simulator.Flood(2)})
	news.api.awaitGate(news.botID, "waiting")
	news.bot.Write(simulator.Person{ID: first}, "/ping")
	require.False(t, answered(first, "pong").At.Before(news.bot.Waits()[0].Until), "the example called inside Sluice's wait")

	// The example meets one, while Sluice has copies to send. requireTruthful finds calls inside it.
	news.bot.Script(simulator.Rule{ChatID: second, Times: 1, Fault: simulator.Flood(3)})
	news.bot.Write(simulator.Person{ID: second}, "/ping")
	pong := answered(second, "pong")
	require.Len(t, news.bot.Waits(), 2)
	require.False(t, pong.At.Before(news.bot.Waits()[1].Until), "the example called inside its own wait")

	counts := news.finishFast(id).Counts
	news.requireTruthful(id, notice)
	require.Equal(t, len(news.chats)-2, counts["sent"])
	require.Equal(t, 2, counts["unsubscribed"])
	require.Len(t, news.bot.Messages(leaver), 1, "the example's answer, with no copy and no answer from Sluice")
	require.True(t, example.running())
	require.Empty(t, example.log())
	for method, want := range map[string]bool{"sendMessage": true, "getUpdates": false, "setWebhook": false, "deleteWebhook": false, "setMyCommands": false} {
		_, called := calledBySluice.Load(method)
		require.Equal(t, want, called, method)
	}
}

func TestOptOutsThatWaitToBeForwardedAreReadBeforeAnyCopyAfterARestart(t *testing.T) {
	t.Parallel()
	r := listeningRig(t, "off", 130)
	r.forwardCommand(-1, firstChat, "/status", time.Now())
	id, left := r.leaveWhileSluiceIsDown()

	r.server.start()
	r.requireNoCopy(id)
	r.awaitWait("catching_up")
	r.site.startExampleBot(t, r.channel)
	r.requireSentToAllBut(id, left)
}

func TestFirstForwardedUpdateHoldsNoBroadcastBack(t *testing.T) {
	t.Parallel()
	r := listeningRig(t, "off", 5)
	r.bot.Write(simulator.Person{ID: firstChat}, "A question for the bot's own program, which has yet to take it")
	r.forwardCommand(-1, firstChat, "/status", time.Now())
	forwardedAt := query[string](r.stage, `SELECT heard_at::text FROM bots`)
	waitFor(t, "a listener to vouch for the bot", func() bool {
		return query[bool](r.stage, `SELECT heard_at > ?::timestamptz FROM bots`, forwardedAt)
	})
	id := r.prepare(notice)
	r.runToEnd(id)
	r.requireOneCopyEach(id, notice)
}

func TestExampleBotForwardsWhileItsOwnAnswerWaits(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(2))
	r.site.startExampleBot(t, r.channel)
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	r.bot.Write(simulator.Person{ID: r.chats[0]}, "/ping")
	waitFor(t, "the ping to be forwarded", func() bool { return query[int](r.stage, `SELECT count(*) FROM updates`) == 1 })

	r.stopAll(r.chats[1:])
	waitFor(t, "the opt-out to be forwarded", func() bool { return len(r.inTopic()) == 1 })
}

func TestAPIReferenceRunsUnderTheSecurityPolicy(t *testing.T) {
	t.Parallel()
	b := newSite(t).serve().browser()
	b.visit("/api/docs")
	b.click("#connectBot summary")
	b.awaitVisible("#connectBot dl")
	b.screenshot("api-reference")
}
