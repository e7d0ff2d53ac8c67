package api_test

import (
	"fmt"
	"net/http"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/sender/simulator"
)

const englishText = `{"default_language":"en","variants":{"en":{"text":%q,"buttons":[[{"text":"More","url":"https://example.com"},{"text":"Yes","answer":"yes","tag":"keen"}]]}}}`

// draftAndLaunch returns a completed broadcast with a copy sent, one unknown and one failed.
func (s *tour) draftAndLaunch() reply {
	file := s.upload("/media?name=notes.txt", "Some notes")
	s.get(file.under("/media"))
	s.get(file.under("/media") + "/file")

	draft := s.call("POST", "/broadcasts", `{"bot_id":%d,"name":"Tour","audience":{"topic":"news"},"content":`+englishText+`}`, s.botID, "Hello")
	path := draft.under("/broadcasts")
	s.call("PUT", path+"/content?base=1", `{"default_language":"en","variants":{"en":{"text":"**Notes**"}},"media":[{"id":%d,"kind":"document"}]}`, file.ID)
	slip := path + "/slips/" + s.get(path + "/preflight").Slips[0].ID + "/accepted"
	s.call("PUT", slip, "")
	s.call("DELETE", slip, "")
	assert.Equal(s.t, 3, s.call("POST", path+"/versions/1/restore", "").Version)
	s.list(path + "/versions")
	s.get(path + "/versions/2")
	s.get(path + "/diff?from=1&to=2")
	s.call("DELETE", s.call("POST", path+"/duplicate", "").under("/broadcasts"), "")
	s.call("PUT", path+"/sheet?file_name=codes.csv&repeats=last", "chat_id,Promo code\n7,A\nnobody,B\n")
	for _, part := range []string{"", "/report", "/rows.csv?only=left_out", "/sample?line=2"} {
		s.get(path + "/sheet" + part)
	}
	s.list(path + "/sheet/rows")
	s.get(path)
	s.call("DELETE", path+"/sheet", "")
	s.preview(path)
	s.list(path + "/previews")

	s.call("PATCH", path, `{"send_at":%q,"send_zone":"subscriber"}`, nextWeek())
	s.get(path + "/preflight")
	seen := s.get(path + "/estimate")
	confirmation := fmt.Sprintf(`{"version":%d,"recipients":%d}`, seen.Version, seen.Recipients)
	s.call("POST", path+"/approval", "")
	s.call("DELETE", path+"/approval", "")
	s.call("POST", path+"/approval", "")
	s.read(s.colleague().JSON("POST", path+"/approve", confirmation))
	s.get(path + "/approval")
	assert.Equal(s.t, "scheduled", s.call("POST", path+"/launch", "%s", confirmation).Status)
	s.call("POST", path+"/unschedule", "")
	s.call("PATCH", s.bot, `{"approval_required":false}`)
	s.call("PATCH", path, `{"send_at":"","send_zone":""}`)

	// The held answer keeps the broadcast from completing before it is paused.
	release := make(chan struct{})
	s.telegram.Script(
		simulator.Rule{ChatID: reader, Times: 1, Fault: simulator.Fault{}.HeldUntil(release)},
		simulator.Rule{ChatID: lost, Times: 1, Fault: simulator.Reset()},
		simulator.Rule{ChatID: gone, Times: 1, Fault: simulator.Flood(1)},
		simulator.Rule{ChatID: gone, Fault: simulator.Reject(http.StatusForbidden, "Forbidden: bot was blocked by the user")},
	)
	s.call("POST", path+"/launch", "%s", confirmation)
	s.call("POST", path+"/pause", "")
	s.call("PATCH", path+"/tuning", `{"send_first":true}`)
	s.call("POST", path+"/resume", "")
	close(release)
	s.awaitStatus(path, "completed")
	return draft
}

// colleague has the token of a second person. Two tokens from the shell count as one person.
func (s *tour) colleague() *apptest.Client {
	client := s.app.SignIn(account.Admin)
	person := account.Actor{UserID: client.User.ID, Name: client.User.Username, Role: account.Admin, Via: account.ViaConsole, Bots: account.AllBots()}
	token, err := s.app.Accounts.CreateToken(s.t.Context(), person, account.NewToken{Name: "Approvals", Role: account.Operator})
	require.NoError(s.t, err)
	client.Header.Set("Authorization", "Bearer "+token.Secret)
	return client
}

func (s *tour) preview(path string) {
	s.call("POST", path+"/previews", "")
	s.await(path, func(r reply) bool { return r.Previewed })
}

func (s *tour) explain(sent reply) {
	path := sent.under("/broadcasts")
	for _, list := range []string{"/broadcasts", path + "/deliveries", path + "/timeline", "/review", fmt.Sprint("/review/deliveries?broadcast_id=", sent.ID)} {
		s.list(list)
	}
	for _, part := range []string{"/progress", "/report", "/aftermath", "/deliveries.csv?status=failed"} {
		s.get(path + part)
	}
	for chat, status := range map[int]string{reader: "sent", lost: "unknown", gone: "failed", 999: "excluded"} {
		assert.Equal(s.t, status, s.get(fmt.Sprint(path, "/recipients/", chat)).Status)
		s.get(fmt.Sprint("/lookup?broadcast_id=", sent.ID, "&chat=", chat))
	}
	s.get("/failures")
	s.get(fmt.Sprint(s.bot, "/subscribers/", gone))
	s.get(fmt.Sprint(s.bot, "/subscribers/", gone, "/export"))
	s.call("POST", "/review/decisions", `{"broadcast_id":%d,"decision":"give_up"}`, sent.ID)
}

func (s *tour) amend(sent reply) {
	path := sent.under("/broadcasts")
	amended := func(r reply) bool { return r.Amendment.Done }
	version := s.call("PUT", path+"/content", englishText, "Hello again").Version
	s.preview(path)
	s.get(fmt.Sprint(path, "/correct?version=", version))
	s.telegram.Script(simulator.Rule{Method: "editMessageText", Fault: simulator.Reject(http.StatusBadRequest, "Bad Request: message can't be edited")})
	s.call("POST", path+"/correct", `{"version":%d}`, version)
	s.await(path+"/progress", amended)
	s.list(path + "/unamended")
	s.call("POST", path+"/answers/close", "")
	s.call("POST", path+"/answers/open", "")
	s.get(path + "/results")
	s.get(path + "/recall")
	s.call("POST", path+"/recall", "")
	s.await(path+"/progress", amended)

	later := s.call("POST", path+"/duplicate", "").under("/broadcasts")
	s.call("PATCH", later, `{"send_at":%q}`, nextWeek())
	s.preview(later)
	seen := s.get(later + "/estimate")
	s.call("POST", later+"/launch", `{"version":%d,"recipients":%d}`, seen.Version, seen.Recipients)
	assert.Equal(s.t, "cancelled", s.call("POST", later+"/cancel", "").Status)
}

func nextWeek() string { return time.Now().AddDate(0, 0, 7).Format(time.DateOnly) + "T09:00" }
