package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/sender/simulator"
)

// TestEveryOperationSucceeds calls the whole API on one installation. The
// client holds each request and answer to the OpenAPI document, so the tour
// takes care to leave something in the lists that it reads.
func TestEveryOperationSucceeds(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	app.StartSender()
	s := &tour{t: t, app: app, script: app.Token(account.Admin, 0), telegram: app.Telegram.AddBot(simulator.BotConfig{Stars: 100})}
	require.Contains(t, app.Unexercised(), "connectBot")

	s.connect()
	s.importFiles()
	s.keepSubscribers()
	s.tagInBulk()
	sent := s.draftAndLaunch()
	s.explain(sent)
	s.amend(sent)
	s.sendBeside()
	s.converse()
	s.administer()
	s.handOverAToken()
	s.playInSandbox()
	s.goLive()

	assert.Empty(t, app.Unexercised(), "add a call for each to the tour")
}

type tour struct {
	t        *testing.T
	app      *apptest.App
	script   *apptest.Client
	telegram *simulator.Bot
	botID    int64
	// bot is the bot's path.
	bot string
}

// The chats of the tour: the test account, and subscribers with different outcomes.
const (
	tester = 42
	reader = 1
	lost   = 2
	gone   = 3
)

// reply has the few fields that lead from one call to the next.
type reply struct {
	ID         int64
	Status     string
	Previewed  bool
	Slips      []struct{ ID string }
	Version    int
	Recipients int
	Items      []json.RawMessage
	Amendment  struct{ Done bool }
}

// call requires a success. The body is a format for args.
func (s *tour) call(method, path, body string, args ...any) reply {
	s.t.Helper()
	return s.read(s.script.JSON(method, path, fmt.Sprintf(body, args...)))
}

func (s *tour) get(path string) reply {
	s.t.Helper()
	return s.call(http.MethodGet, path, "")
}

func (s *tour) upload(path, file string) reply {
	s.t.Helper()
	return s.read(s.script.Do(http.MethodPost, "/api/v1"+path, "text/plain", strings.NewReader(file)))
}

func (s *tour) read(answer apptest.Answer) (r reply) {
	s.t.Helper()
	require.Less(s.t, answer.Status, http.StatusMultipleChoices, answer.Body)
	if strings.HasPrefix(answer.Header.Get("Content-Type"), "application/json") {
		r = apptest.Decode[reply](answer, answer.Status)
	}
	return r
}

// list requires that a list has items, and pages like every other.
func (s *tour) list(path string) {
	s.t.Helper()
	if !strings.Contains(path, "?") {
		path += "?"
	}
	assert.NotEmpty(s.t, s.get(path).Items, path)
	assert.Len(s.t, s.get(path+"&limit=1").Items, 1, path)
	assert.Equal(s.t, http.StatusUnprocessableEntity, s.script.JSON(http.MethodGet, path+"&limit=1001", "").Status, path)
}

func (s *tour) await(path string, done func(reply) bool) {
	s.t.Helper()
	deadline := time.Now().Add(time.Minute)
	for got := s.get(path); !done(got); got = s.get(path) {
		require.True(s.t, time.Now().Before(deadline), "%s stays at %+v", path, got)
		time.Sleep(20 * time.Millisecond)
	}
}

func (s *tour) awaitStatus(path, status string) {
	s.t.Helper()
	s.await(path, func(r reply) bool { return r.Status == status })
}

func (r reply) under(list string) string { return fmt.Sprintf("%s/%d", list, r.ID) }
