package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/sender/simulator"
)

// sample describes a small installation of made-up data, so that it can be
// recognised in another database. Stored releases keep theirs as JSON, so
// fields may be added here but not renamed.
type sample struct {
	SecretKey string `json:"secret_key"`
	APIToken  string `json:"api_token"`
	BotToken  string `json:"bot_token"`
	BotID     int64  `json:"bot_id"`
	Username  string `json:"username"`
	Password  string `json:"password"`
	// Paused is a broadcast of Text, which Unsent have yet to get.
	Paused int64   `json:"paused"`
	Text   string  `json:"text"`
	Unsent []int64 `json:"unsent"`
	// Answers are what the API said, by path.
	Answers map[string]json.RawMessage `json:"answers"`
}

// furnish fills a site through its server, and leaves it at rest. The server must run with TZ=UTC.
func (s site) furnish(server *server) sample {
	s.t.Helper()
	spec := fast(8)
	spec.settings.Updates, spec.telegram.Token = "poll", "7000001:made-up-for-a-stored-release"
	news := s.openChannel(server, spec)
	api, bot := news.api, fmt.Sprintf("/bots/%d", news.botID)
	made := sample{
		SecretKey: testSecretKey, APIToken: api.token, BotToken: news.bot.Token(), BotID: news.botID,
		Username: "made-up", Password: testPassword, Text: "A made-up canary", Answers: map[string]json.RawMessage{},
	}

	s.typing(made.Password).output("user", "create", "--username", made.Username, "--role", "admin")
	requireSignsIn(s.t, server, made.Username, made.Password)
	imported := api.awaitImport(api.startImport(news.botID, topic, strings.NewReader("chat_id,first_name\n2000,Zoë 😀\n2001,Erased\nnobody,Rejected\n"))).ID
	api.undoImport(api.awaitImport(api.startImport(news.botID, topic, strings.NewReader("chat_id,first_name\n2000,Wrong\n"))).ID)
	api.call(http.MethodDelete, bot+"/subscribers/2001", nil).ok()
	api.put(bot+"/subscribers/2000", object{"attributes": object{"plan": "made-up"}}).ok()
	news.tagInBulk(object{"search": "2000", "add_tags": []string{"made-up"}})
	news.bot.Write(simulator.Person{ID: firstChat, FirstName: "Made-up"}, "/stop")
	waitFor(s.t, "the answer to /stop", func() bool { return len(news.bot.AllMessages()) > 0 })
	news.bot.UpgradeGroup(simulator.Person{ID: 7, GroupID: -2002}, -1002002)
	news.bot.Write(simulator.Person{ID: firstChat + 3, FirstName: "Made-up"}, "A made-up question")
	news.awaitIntake()
	conversation := fmt.Sprintf("%s/conversations/%d/messages", bot, firstChat+3)
	api.call(http.MethodPost, conversation, object{"text": "A made-up answer"}, "Idempotency-Key", "answer").ok()
	api.post(bot+"/segments", object{"name": "Made-up readers", "audience": object{"topic": topic, "languages": []string{"en"}}}).ok()
	api.post(bot+"/links", object{"name": "Made-up ad", "topic": topic, "tags": []string{"made-up"}}).ok()
	api.post(bot+"/gate", object{"retry_after": 0}).ok()
	api.post("/alerts", object{"chat_id": 43, "via_bot_id": news.botID, "events": []string{"halted"}}).ok()
	direct := idOf(api.call(http.MethodPost, bot+"/messages", object{"chat_id": 2000, "text": "A made-up receipt"}, "Idempotency-Key", "receipt"))

	media := idOf(api.call(http.MethodPost, "/media?name=made-up.txt&kind=document", strings.NewReader("A made-up\x00attachment")))
	api.post(bot+"/messages", object{"key": "attached", "chat_id": 2001, "text": "For {{first_name|you}}", "media": []object{{"id": media, "kind": "document"}}}).ok()
	notice := news.draft("A made-up notice")
	notice.Content = asking("A made-up notice", object{"text": "Yes", "answer": "yes", "tag": "made-up"})
	notice.Content["media"] = []object{{"id": media, "kind": "document"}}
	ended := api.createDraft(notice).ID
	api.preview(ended)
	news.bot.SetChat(firstChat+1, simulator.Blocked)
	news.bot.Script(simulator.Rule{ChatID: firstChat + 2, Times: 1, Fault: simulator.Reset().AfterDelivering()})
	api.launch(ended)
	api.awaitStatus(ended, "completed")
	news.tap(simulator.Person{ID: firstChat + 3}, 0)
	news.awaitIntake()

	made.Paused = news.prepare(made.Text)
	api.call(http.MethodPatch, broadcastPath(made.Paused), object{"canary_count": 2}).ok()
	api.launch(made.Paused)
	api.awaitStatus(made.Paused, "paused")
	for _, row := range api.deliveries(made.Paused, "pending") {
		made.Unsent = append(made.Unsent, row.ChatID)
	}
	require.Len(s.t, made.Unsent, 5)
	draft := api.createDraft(news.draft("A made-up draft")).ID
	api.saveContent(draft, english("Hello <b>{{first_name}}</b>"))
	api.call(http.MethodPut, broadcastPath(draft)+"/sheet?file_name=made-up.csv", strings.NewReader("chat_id,Promo code\n2000,MADE-UP\n2001,ERASED\nnobody,REJECTED\n")).ok()

	for _, path := range []string{
		"/users", "/review", "/conversations", conversation, "/alerts", bot + "/topics", bot + "/test-accounts", bot + "/segments", bot + "/subscribers",
		fmt.Sprintf("%s/subscribers/%d/history", bot, firstChat), fmt.Sprintf("%s/messages/%d", bot, direct),
		fmt.Sprintf("/imports/%d", imported), fmt.Sprintf("/imports/%d/rejections", imported), fmt.Sprintf("/media/%d", media),
		broadcastPath(ended), broadcastPath(ended) + "/results", broadcastPath(ended) + "/deliveries", broadcastPath(made.Paused) + "/deliveries",
		broadcastPath(draft), broadcastPath(draft) + "/versions", broadcastPath(draft) + "/sheet",
	} {
		made.Answers[path] = decode[json.RawMessage](api.get(path))
	}
	return made
}

// mayStayEmpty are the tables that furnish need not fill.
var mayStayEmpty = []string{
	// A site at rest has no lasting rows in these.
	"answer_count_changes", "chat_rests", "count_changes", "import_parts", "lane_drags", "subscriber_count_changes", "tag_count_changes", "retimings", "pace_samples", "password_attempts", "setup_links",
	// Chores fill or empty these, at their own pace.
	"alerts_raised", "answer_counts", "delivery_counts", "pending_events", "subscriber_counts", "tag_counts",
	// An approval would hold up the sample's launches.
	"approvals",
}

// requireFurnished keeps a new table from being left out of the next stored release.
func (s site) requireFurnished() {
	s.t.Helper()
	tables, err := models.Tables(math.MaxInt64)
	require.NoError(s.t, err)
	stage := s.backstage()
	empty := slices.DeleteFunc(tables, func(table string) bool {
		return slices.Contains(mayStayEmpty, table) || query[bool](stage, `SELECT EXISTS (SELECT FROM `+table+`)`)
	})
	require.Empty(s.t, empty, "give these tables rows in furnish")
}

// requireWholeAndSending starts a server with TZ=UTC on a copy of the sample's
// database. It must give the same answers, sign the user in, finish the paused
// broadcast and send a new one.
func (s site) requireWholeAndSending(made sample) {
	s.t.Helper()
	bot := s.telegram.AddBot(simulator.BotConfig{Token: made.BotToken, Stars: 1000})
	server := s.with("SLUICE_SECRET_KEY="+made.SecretKey, "TZ=UTC").serve()
	news := channel{api: server.api(made.APIToken), botID: made.BotID, bot: bot}
	for path, answer := range made.Answers {
		var want any
		require.NoError(s.t, json.Unmarshal(answer, &want))
		requireKept(s.t, path, want, decode[any](news.api.get(path)))
	}
	requireSignsIn(s.t, server, made.Username, made.Password)

	require.Equal(s.t, "paused", news.api.broadcast(made.Paused).Status)
	require.Empty(s.t, bot.AllMessages())
	news.api.act(made.Paused, "resume")
	news.api.awaitStatus(made.Paused, "completed")
	var reached []int64
	for _, message := range bot.AllMessages() {
		require.Equal(s.t, made.Text, message.Text)
		reached = append(reached, message.ChatID)
	}
	require.ElementsMatch(s.t, made.Unsent, reached)

	id := news.prepare("A later notice")
	news.api.launch(id)
	require.Greater(s.t, news.api.awaitStatus(id, "completed").Counts["sent"], len(made.Unsent))
	news.requireTruthful(id, "A later notice")
}

// requireKept compares JSON values, and lets objects gain fields.
func requireKept(t testing.TB, where string, want, got any) {
	t.Helper()
	require.IsType(t, want, got, where)
	switch want := want.(type) {
	case map[string]any:
		for name, value := range want {
			// The upgrade from v0.1 makes every unfinished broadcast strict.
			if name == "strict" && value == false && want["status"] != "completed" && want["status"] != "cancelled" {
				value = true
			}
			requireKept(t, where+" "+name, value, got.(map[string]any)[name])
		}
	case []any:
		require.Len(t, got, len(want), where)
		for i, value := range want {
			requireKept(t, fmt.Sprintf("%s %d", where, i), value, got.([]any)[i])
		}
	default:
		require.Equal(t, want, got, where)
	}
}

func requireSignsIn(t testing.TB, server *server, username, password string) {
	t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	form := url.Values{"username": {username}, "password": {password}}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.url+"/sign-in", strings.NewReader(form.Encode()))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := (&http.Client{Jar: jar, Timeout: patience}).Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, "/", response.Request.URL.Path)
	require.Equal(t, http.StatusOK, response.StatusCode)
}
