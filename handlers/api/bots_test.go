package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/sender/simulator"
)

func TestBotIsManagedByScript(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	script, telegram := app.Token(account.Admin, 0), app.Telegram.AddBot(simulator.BotConfig{Stars: 9})
	telegram.SetWebhook(app.Telegram.URL+"/other-program", "")
	connect := func(rest string) apptest.Answer {
		return script.JSON("POST", "/bots", fmt.Sprintf(`{"token":%q%s}`, telegram.Token(), rest))
	}
	assert.Equal(t, http.StatusUnprocessableEntity, connect(``).Status)
	assert.Equal(t, http.StatusUnprocessableEntity, connect(`,"updates":"off","sandbox":true`).Status)
	assert.Equal(t, http.StatusConflict, connect(`,"updates":"poll"`).Status)
	path := fmt.Sprint("/bots/", apptest.Decode[bot.Bot](connect(`,"updates":"off"`), http.StatusCreated).ID)
	assert.Equal(t, http.StatusConflict, connect(`,"updates":"off"`).Status)

	apptest.Decode[bot.Bot](script.JSON("PUT", path+"/update-mode", `{"updates":"poll","take_over":true}`), http.StatusOK)
	apptest.Decode[bot.Bot](script.JSON("PATCH", path, `{"paid":true,"rate":200}`), http.StatusOK)
	replaced := script.JSON("PUT", path+"/token", fmt.Sprintf(`{"token":%q}`, telegram.IssueToken()))
	assert.NotContains(t, replaced.Body, telegram.Token())
	assert.JSONEq(t, `{"stars":9}`, script.JSON("GET", path+"/stars", "").Body)
	assert.True(t, apptest.Decode[bot.Diagnosis](script.JSON("GET", path+"/diagnosis", ""), http.StatusOK).Healthy)

	got := apptest.Decode[struct {
		bot.Bot
		Gate lane.Gate
	}](app.Token(account.Support, 0).JSON("GET", path, ""), http.StatusOK)
	assert.Equal(t, bot.UpdatesPoll, got.Updates)
	assert.Equal(t, lane.GateOpen, got.Gate.State)
	assert.InEpsilon(t, 200, got.Gate.Pace, 0.05)
}

func TestTopicsArePagedLikeAnyList(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	script := app.Token(account.Admin, 0)
	connected := script.JSON("POST", "/bots", fmt.Sprintf(`{"token":%q,"updates":"off"}`, app.Telegram.AddBot(simulator.BotConfig{}).Token()))
	path := fmt.Sprintf("/bots/%d/topics", apptest.Decode[bot.Bot](connected, http.StatusCreated).ID)
	for _, key := range []string{"a", "b", "c", "d", "e"} {
		require.Equal(t, http.StatusCreated, script.JSON("POST", path, fmt.Sprintf(`{"key":%q,"name":%[1]q}`, key)).Status)
	}
	require.Equal(t, http.StatusOK, script.JSON("PATCH", path+"/c", `{"name":"C"}`).Status)

	var walked strings.Builder
	for page := (models.Page[bot.Topic]{Next: "0"}); page.Next != ""; walked.WriteString("|") {
		page = apptest.Decode[models.Page[bot.Topic]](script.JSON("GET", path+"?limit=2&after="+page.Next, ""), http.StatusOK)
		for _, topic := range page.Items {
			walked.WriteString(topic.Name)
		}
	}
	assert.Equal(t, "ab|Cd|e|", walked.String())
	assert.JSONEq(t, `{"items":[],"next":""}`, script.JSON("GET", path+"?after=99", "").Body)
}
