package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/sender/telegram"
)

// desk is an operator at a console with one bot, one topic and a sender behind it.
type desk struct {
	*apptest.App
	t        *testing.T
	operator *apptest.Client
	botID    int64
	telegram *simulator.Bot
}

const firstReader = 864200

func newDesk(t *testing.T, subscribers int) *desk {
	t.Helper()
	const patience = time.Minute
	app := apptest.Start(t, func(c *handlers.Config) {
		c.Outbox = outbox.NewStore(c.DB, installation.ChatKey{}, outbox.Limits{SendTimeout: patience, MaxAttempts: 8, MaxRetryAge: time.Hour})
	})
	d := &desk{App: app, t: t, operator: app.SignIn(account.Operator), telegram: app.Telegram.AddBot(simulator.BotConfig{})}
	d.botID = apptest.Decode[bot.Bot](app.Token(account.Admin, 0).JSON("POST", "/bots", fmt.Sprintf(`{"token": %q, "updates": "off"}`, d.telegram.Token())), http.StatusCreated).ID
	_, err := app.Bots.AddTopic(t.Context(), account.Shell(), d.botID, bot.NewTopic{Key: "news", TopicText: bot.TopicText{Name: new("News")}})
	require.NoError(t, err)
	require.NoError(t, app.Bots.AddTestAccount(t.Context(), account.Shell(), d.botID, 42))
	d.subscribe(firstReader, subscribers)

	sending := sender.New(sender.Config{
		Taggings: app.Taggings,
		DB:       app.DB, Bots: app.Bots, Connections: app.Connections,
		Imports: app.Imports, Outbox: app.Outbox, Lanes: app.Lanes, Broadcasts: app.Broadcasts, Log: app.Log,
		Client: telegram.NewClient(telegram.Config{APIURL: app.Telegram.URL, SendTimeout: patience}),
	})
	var running sync.WaitGroup
	running.Go(func() { sending.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return d
}

func (d *desk) subscribe(first, n int) {
	d.t.Helper()
	api := d.Token(account.Operator, 0)
	for chat := first; chat < first+n; chat++ {
		answer := api.JSON("PUT", fmt.Sprintf("/bots/%d/subscribers/%d", d.botID, chat), `{"topics": ["news"], "consent": "made up"}`)
		require.Less(d.t, answer.Status, 300, answer.Body)
	}
}

// draft makes an unwritten draft through the form, and returns its address.
func (d *desk) draft(name string) string {
	d.t.Helper()
	return strings.TrimSuffix(d.accepted("/broadcasts/new", url.Values{"name": {name}, "audience.topic": {fmt.Sprintf("%d/news", d.botID)}}), "/write")
}

func (d *desk) write(page, text string) {
	d.t.Helper()
	body := fmt.Sprintf(`{"default_language": "en", "variants": {"en": {"text": %q}}}`, text)
	apptest.Decode[broadcast.Broadcast](d.Token(account.Operator, 0).JSON("PUT", page+"/content", body), http.StatusOK)
}

func (d *desk) preview(page string) {
	d.t.Helper()
	d.accepted(page+"/preview", nil)
	d.await(page+"/preview", "has arrived")
}

// ready makes a draft that needs only confirming.
func (d *desk) ready(name string) string {
	d.t.Helper()
	page := d.draft(name)
	d.write(page, "Hello")
	d.preview(page)
	return page
}

// accepted posts a form that must succeed, and returns where it leads.
func (d *desk) accepted(path string, form url.Values) string {
	d.t.Helper()
	answer := d.operator.Post(path, form)
	require.Equal(d.t, http.StatusSeeOther, answer.Status, answer.Refusal())
	return answer.Location()
}

func (d *desk) await(path, text string) {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(d.operator.Get(path).Text("main"), text); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("%s never showed %q: %s", path, text, d.operator.Get(path).Text("main"))
		}
	}
}

// confirmScreen is the part of the confirm screen that htmx loads.
func confirmScreen(client *apptest.Client, page string) apptest.Answer {
	client.Header.Set("HX-Request", "true")
	defer client.Header.Del("HX-Request")
	return client.Get(page + "/confirm")
}

// confirmation is the confirm screen's form, with a count typed into it.
func (d *desk) confirmation(page, typed string) url.Values {
	screen, form := confirmScreen(d.operator, page), url.Values{"count": {typed}}
	for _, name := range []string{"version", "recipients", "seen"} {
		form.Set(name, screen.Find(".launch-form [name="+name+"]").AttrOr("value", ""))
	}
	return form
}

func optionsForm(pairs ...string) url.Values {
	form := url.Values{"name": {"With options"}, "timing": {"now"}}
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	return form
}
