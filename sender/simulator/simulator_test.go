package simulator

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	patience = 30 * time.Second
	tick     = 2 * time.Millisecond
)

// fixture is a simulated bot and a real client for it.
type fixture struct {
	*Bot
	server *Server
	client *gotgbot.Bot
}

func setup(tb testing.TB, config BotConfig) fixture {
	tb.Helper()
	if t, ok := tb.(*testing.T); ok {
		t.Parallel()
	}
	server := Start(tb)
	bot := server.AddBot(config)
	return fixture{Bot: bot, server: server, client: connect(tb, server, bot.Token())}
}

func connect(tb testing.TB, server *Server, token string) *gotgbot.Bot {
	tb.Helper()
	client, err := gotgbot.NewBot(token, &gotgbot.BotOpts{DisableTokenCheck: true, BotClient: &gotgbot.BaseBotClient{
		Client:             http.Client{Transport: &http.Transport{}},
		DefaultRequestOpts: &gotgbot.RequestOpts{APIURL: server.URL, Timeout: patience},
	}})
	require.NoError(tb, err)
	return client
}

func (f fixture) say(chatID int64, html string) error {
	_, err := f.client.SendMessage(chatID, html, &gotgbot.SendMessageOpts{ParseMode: "HTML"})
	return err
}

// raw makes a request without gotgbot, which hides the status.
func (f fixture) raw(t *testing.T, method, path, contentType, body string) (int, string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, f.server.URL+path, strings.NewReader(body))
	require.NoError(t, err)
	req.Header.Set("Content-Type", contentType)
	res, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	require.NoError(t, err)
	return res.StatusCode, string(data)
}

func refused(t *testing.T, err error, code int, description string) *gotgbot.ResponseParameters {
	t.Helper()
	var refusal *gotgbot.TelegramError
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, code, refusal.Code)
	assert.Contains(t, refusal.Description, description)
	return refusal.ResponseParams
}

func errorOf[T any](_ T, err error) error { return err }

func TestOnlyTheLatestTokenWorks(t *testing.T) {
	f := setup(t, BotConfig{Username: "news_bot"})
	f.RevokeToken()
	refused(t, f.say(1, "hi"), 401, "Unauthorized")

	me, err := connect(t, f.server, f.IssueToken()).GetMe(nil)
	require.NoError(t, err)
	assert.Equal(t, f.ID(), me.Id)
	assert.Equal(t, "news_bot", me.Username)
	refused(t, f.say(1, "hi"), 401, "Unauthorized")
	refused(t, errorOf(connect(t, f.server, "5:unknown").GetMe(nil)), 401, "Unauthorized")
}

func TestAnyWellFormedTokenCanMakeABot(t *testing.T) {
	t.Parallel()
	server, err := Listen("127.0.0.1:0", Options{AcceptAnyToken: true, Defaults: BotConfig{Stars: 7}})
	require.NoError(t, err)
	defer server.Close()

	balance, err := connect(t, server, "5:anything").GetMyStarBalance(nil)
	require.NoError(t, err)
	assert.EqualValues(t, 7, balance.Amount)
	refused(t, errorOf(connect(t, server, "5:another").GetMe(nil)), 401, "Unauthorized")
	refused(t, errorOf(connect(t, server, "6:a!b").GetMe(nil)), 401, "invalid token specified")
}

func TestParametersComeInEveryEncoding(t *testing.T) {
	f := setup(t, BotConfig{})
	path := "/bot" + f.Token() + "/sendmessage"
	f.raw(t, "POST", path, "application/json", `{"chat_id":1,"text":"hi","disable_notification":true}`)
	f.raw(t, "POST", path, "application/x-www-form-urlencoded", "chat_id=2&text=hi")
	f.raw(t, "GET", path+"?chat_id=3&text=hi", "", "")
	require.Equal(t, map[int64]int{1: 1, 2: 1, 3: 1}, f.Copies("hi"))
	assert.True(t, f.Messages(1)[0].Silent)

	status, _ := f.raw(t, "POST", path, "application/json", `{"text":"`+strings.Repeat("a", maxFieldBytes)+`"}`)
	assert.Equal(t, 413, status)
	status, _ = f.raw(t, "POST", path, "multipart/form-data; boundary=x",
		"--x\r\nContent-Disposition: form-data; name=\"chat_id\"\r\n\r\n4")
	assert.Equal(t, 400, status)
	status, body := f.raw(t, "GET", path+"s", "", "")
	assert.Equal(t, 404, status)
	assert.JSONEq(t, `{"ok":false,"error_code":404,"description":"Not Found: method not found"}`, body)
}

func TestCommandsAreKeptByLanguage(t *testing.T) {
	f := setup(t, BotConfig{})
	commands := []gotgbot.BotCommand{{Command: "stop", Description: "Abmelden"}}
	require.NoError(t, errorOf(f.client.SetMyCommands(commands, &gotgbot.SetMyCommandsOpts{LanguageCode: "de"})))
	assert.Equal(t, commands, f.Commands("de"))
	assert.Empty(t, f.Commands(""))
}

func TestControlRoutesActAsAPersonAndShowTheChat(t *testing.T) {
	f := setup(t, BotConfig{Token: "5:secret"})
	status, _ := f.raw(t, "POST", "/simulator/bots/5/write", "", `{"id":9,"first_name":"Test","text":"/start"}`)
	require.Equal(t, 200, status)
	assert.Equal(t, "Test", f.poll(t, 0)[0].Message.From.FirstName)
	require.NoError(t, f.say(9, "<b>Welcome</b>"))

	_, body := f.raw(t, "GET", "/simulator/bots/5/chats/9", "", "")
	assert.Regexp(t, `"text":"/start".*"text":"Welcome"`, body)
	_, body = f.raw(t, "GET", "/simulator/bots", "", "")
	assert.Contains(t, body, `"messages":1`)
	assert.NotContains(t, body, "secret")
	_, body = f.raw(t, "POST", "/simulator/bots/5/write", "", `{"id":9,"txt":"hi"}`)
	assert.Contains(t, body, "unknown field")
	status, _ = f.raw(t, "POST", "/simulator/bots/6/block", "", `{"id":9}`)
	assert.Equal(t, 404, status)
}
