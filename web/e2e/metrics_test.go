package e2e

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

const metricsToken = "a-made-up-metrics-token"

// scrape returns each series by its name and labels, less the labels that name the bot.
func scrape(t *testing.T, server *server) map[string]float64 {
	t.Helper()
	got := fetch(t, http.MethodGet, server.url+"/metrics", nil, "Authorization", "Bearer "+metricsToken)
	got.ok()
	text := regexp.MustCompile(`bot="\w+",bot_id="\d+",?`).ReplaceAllString(string(got.body), "")
	series := map[string]float64{}
	for _, match := range regexp.MustCompile(`(?m)^(sluice_\S+) (\S+)$`).FindAllStringSubmatch(text, -1) {
		value, err := strconv.ParseFloat(match[2], 64)
		require.NoError(t, err)
		series[strings.TrimSuffix(match[1], "{}")] = value
	}
	return series
}

func TestMetricsNeedTheirOwnToken(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	closed, open := site.serve(), site.with("SLUICE_METRICS_TOKEN="+metricsToken).serve()
	for _, token := range []string{"", metricsToken + "x", site.token("admin")} {
		for _, server := range []*server{closed, open} {
			refusal := fetch(t, http.MethodGet, server.url+"/metrics", nil, "Authorization", "Bearer "+token).refused(http.StatusUnauthorized)
			require.Contains(t, refusal, "SLUICE_METRICS_TOKEN")
		}
	}
	require.Equal(t, 1.0, scrape(t, open)["sluice_database_up"])
}

func TestMetricsFollowOutcomesQueuesTheGateAndIntake(t *testing.T) {
	t.Parallel()
	site := newSite(t, "SLUICE_METRICS_TOKEN="+metricsToken)
	server := site.serve()
	news := site.openChannel(server, fast(5))
	bot := fmt.Sprintf("/bots/%d", news.botID)
	first, running, paused := news.prepare("First"), news.prepare("Running"), news.prepare("Paused")
	news.bot.SetChat(firstChat, simulator.Blocked)
	news.bot.Script(simulator.Rule{ChatID: firstChat + 1, Fault: simulator.Reset().Delayed(300 * time.Millisecond)})
	news.api.launch(first)
	news.api.awaitStatus(first, "completed")

	news.api.post(bot+"/gate", object{"retry_after": 3600}).ok()
	for _, id := range []int64{running, paused} {
		news.api.launch(id)
		news.api.awaitCount(id, "pending", 4)
	}
	news.api.act(paused, "pause")
	news.api.act(first, "recall")
	news.api.call(http.MethodPost, bot+"/messages", object{"chat_id": firstChat + 2, "text": "Hello"}, "Idempotency-Key", "one").ok()
	chat := object{"id": firstChat + 2, "type": "private", "first_name": "Made-up", "is_bot": false}
	news.api.post(bot+"/updates", object{"update_id": 1, "message": object{
		"message_id": 1, "date": time.Now().Unix() - 600, "chat": chat, "from": chat, "text": "/status",
	}}).ok()
	waitFor(t, "the deletions to be queued", func() bool { return scrape(t, server)[`sluice_queue_depth{queue="amendments"}`] == 3 })
	site.backstage().exec(`
		UPDATE deliveries SET due_at = now() - interval '1000 s' * CASE WHEN kind = 'direct' THEN 1 WHEN kind = 'delete' THEN 2 WHEN broadcast_id = ? THEN 3 ELSE 4 END
		WHERE status = 'pending'`, running)

	got := scrape(t, server)
	for name, want := range map[string]float64{
		`sluice_calls_total{kind="copy",outcome="delivered"}`:    3,
		`sluice_calls_total{kind="copy",outcome="chat_blocked"}`: 1,
		`sluice_calls_total{kind="copy",outcome="unanswered"}`:   1,
		`sluice_call_duration_seconds_count{kind="copy"}`:        5,
		`sluice_queue_depth{queue="copies"}`:                     4,
		`sluice_queue_depth{queue="paused"}`:                     4,
		`sluice_queue_depth{queue="messages"}`:                   1,
		`sluice_gate_state{state="waiting"}`:                     1,
		`sluice_gate_state{state="open"}`:                        0,
		`sluice_deliveries_to_review`:                            1,
	} {
		require.Contains(t, got, name)
		require.Equal(t, want, got[name], name)
	}
	for name, want := range map[string]float64{
		`sluice_queue_age_seconds{queue="messages"}`:   1000,
		`sluice_queue_age_seconds{queue="amendments"}`: 2000,
		`sluice_queue_age_seconds{queue="copies"}`:     3000,
		`sluice_gate_wait_seconds`:                     3600,
		`sluice_intake_lag_seconds`:                    600,
	} {
		require.InDelta(t, want, got[name], 200, name)
	}
	require.GreaterOrEqual(t, got[`sluice_call_duration_seconds_sum{kind="copy"}`], 0.3)

	rules, err := os.ReadFile("../../docs/deploy/alerts.yml")
	require.NoError(t, err)
	for _, name := range regexp.MustCompile(`sluice_\w+`).FindAllString(string(rules), -1) {
		require.Regexp(t, name+`[{:]`, fmt.Sprint(got), "the example alerts use a metric that does not exist")
	}
}

func TestScrapeSaysThatTheDatabaseIsDown(t *testing.T) {
	t.Parallel()
	database := dbtest.NewServer(t)
	server := newSiteOn(t, database.URL(), "SLUICE_METRICS_TOKEN="+metricsToken).serve()
	database.Crash()
	got := scrape(t, server)
	require.Contains(t, got, "sluice_database_up")
	require.Zero(t, got["sluice_database_up"])
}
