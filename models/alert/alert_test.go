package alert_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/alert"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

const (
	reader   int64 = 7_654_321
	team     int64 = -100
	watchBot int64 = 2
)

var admin = account.Shell()

// watch is a World with a second bot, through which a team's chat is told everything.
type watch struct {
	*sendtest.World
	alerts *alert.Store
	t      *testing.T
}

func newWatch(t *testing.T) watch {
	t.Helper()
	world := sendtest.New(t, reader, reader+1)
	world.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (2, 'watch_bot', '', 'off')`)
	w := watch{world, alert.NewStore(world.DB, "https://sluice.example/"), t}
	w.add(alert.Settings{ChatID: team, ViaBotID: watchBot, Triggers: alert.Triggers()})
	return w
}

func (w watch) add(settings alert.Settings) {
	w.t.Helper()
	_, err := w.alerts.Add(w.t.Context(), admin, settings)
	require.NoError(w.t, err)
}

// told checks as four replicas would, and takes a chat's alerts out of the
// queue, so that their keys cannot be what keeps them from being repeated.
// It empties the audit log first, to show that no alert comes from there.
func (w watch) told(chatID int64) (texts []string) {
	w.t.Helper()
	w.Exec(`DELETE FROM audit_entries`)
	var replicas errgroup.Group
	for range 4 {
		replicas.Go(func() error { return alert.NewStore(w.DB, "https://sluice.example/").Check(w.t.Context()) })
	}
	require.NoError(w.t, replicas.Wait())
	require.NoError(w.t, w.DB.With(w.t.Context()).Raw(`
		DELETE FROM deliveries WHERE kind = 'alert' AND bot_id = ? AND chat_id = ? RETURNING message->>'text'`, watchBot, chatID).Scan(&texts).Error)
	return texts
}

func (w watch) expectOnce(pattern string) {
	w.t.Helper()
	texts := w.told(team)
	require.Len(w.t, texts, 1)
	assert.Regexp(w.t, "(?s)"+pattern, texts[0])
	assert.NotContains(w.t, texts[0], "765432", "an alert names no subscriber")
	require.NoError(w.t, content.Message{Text: texts[0]}.Validate())
	require.Empty(w.t, w.told(team))
}

func TestEachEventIsToldOnce(t *testing.T) {
	tests := []struct {
		name    string
		happens func(w watch)
		want    string
	}{
		{"Finished", func(w watch) {
			id := w.Launch(broadcast.Options{})
			w.Exec(`UPDATE broadcasts SET name = 'R&D <b>'`)
			w.Settle(w.Next(), outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
			w.Drain()
			w.Get(id)
		}, `finished</b> · @made_up_bot.*R&amp;D &lt;b&gt;.*1 of 2 sent, 1 failed\.\nhttps://sluice.example/broadcasts/1$`},
		{"Halted", func(w watch) {
			w.Launch(broadcast.Options{})
			w.Settle(w.Next(), outbox.Outcome{Kind: outbox.ContentRefused, Reason: outbox.ReasonBadMarkup})
		}, `halted</b>.*refused the message`},
		{"PausedItself", func(w watch) {
			id := w.Launch(broadcast.Options{CanaryCount: 1})
			w.Drain()
			w.Get(id)
		}, `paused itself</b>.*canary`},
		{"AwaitsApproval", func(w watch) {
			w.Exec(`UPDATE bots SET approval_above = 0`)
			id := w.Draft(broadcast.Options{}).ID
			w.Preview(id)
			w.Must(w.Broadcasts.RequestApproval(w.t.Context(), sendtest.Operator, id))
		}, `Approval needed.*\nAsked for approval of “A made-up notice”, version 1, to an audience of 2 in “\w+”, for free; strict off\.\n`},
		{"NeedsReview", func(w watch) {
			w.Launch(broadcast.Options{})
			w.Next()
			w.Reap()
		}, `Review needed.*A made-up notice.*1 so far.*/review$`},
		{"LaneHeld", func(w watch) {
			w.Launch(broadcast.Options{})
			w.Settle(w.Next(), outbox.Outcome{Kind: outbox.TokenRefused, Reason: outbox.ReasonTokenRefused})
		}, `held</b> · @made_up_bot.*/bots/1$`},
		{"BotFrozen", func(w watch) {
			w.Launch(broadcast.Options{})
			w.Settle(w.Next(), outbox.Outcome{Kind: outbox.BotFrozen, Reason: outbox.ReasonBotFrozen})
		}, `has frozen the bot`},
		{"LongFloodWait", func(w watch) {
			w.flood(30)
			require.Empty(w.t, w.told(team), "a short wait is routine")
			w.flood(600)
		}, `Long wait.*wait 1\dm`},
		{"TelegramSilent", func(w watch) { w.Exec(`UPDATE lanes SET strikes = 3, probes = 6 WHERE bot_id = 1`) }, `stopped answering`},
		{"IntakeFailing", func(w watch) {
			w.Exec(`UPDATE bots SET intake_fault = 'other_poller', intake_since = now() - interval '2 minutes' WHERE id = 1`)
		}, `Another program is polling`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			w := newWatch(t)
			require.Empty(t, w.told(team))
			test.happens(w)
			w.expectOnce(test.want)
		})
	}
}

func (w watch) flood(seconds int64) {
	w.t.Helper()
	_, err := w.Lanes.ReportFlood(w.t.Context(), sendtest.Operator, w.BotID, seconds)
	require.NoError(w.t, err)
}

func TestReviewIsToldAgainOnlyAfterTheQueueWasEmptied(t *testing.T) {
	w := newWatch(t)
	w.Subscribe(1, 2)
	id := w.Launch(broadcast.Options{})
	lose := func() { w.Next(); w.Reap() }
	lose()
	w.expectOnce("Review needed")
	lose()
	require.Empty(t, w.told(team))

	_, err := w.Outbox.Decide(t.Context(), sendtest.Operator, outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id}, Decision: outbox.GiveUp})
	require.NoError(t, err)
	require.Empty(t, w.told(team))
	lose()
	w.expectOnce("Review needed")
}

func TestARuleHearsOnlyItsBotItsEventsAndTheFuture(t *testing.T) {
	w := newWatch(t)
	w.add(alert.Settings{ChatID: team, ViaBotID: watchBot, AboutBotID: w.BotID, Triggers: alert.Triggers()})
	w.add(alert.Settings{ChatID: 11, ViaBotID: watchBot, AboutBotID: watchBot, Triggers: alert.Triggers()})
	w.add(alert.Settings{ChatID: 12, ViaBotID: watchBot, Triggers: []alert.Trigger{alert.Finished}})
	w.flood(int64(time.Hour.Seconds()))
	w.expectOnce("Long wait")
	w.add(alert.Settings{ChatID: 13, ViaBotID: watchBot, Triggers: alert.Triggers()})
	w.flood(int64(2 * time.Hour.Seconds()))
	for _, chatID := range []int64{team, 11, 12, 13} {
		assert.Empty(t, w.told(chatID), "chat %d", chatID)
	}
}

func TestBadRulesAreRefusedByField(t *testing.T) {
	w := newWatch(t)
	all := alert.Triggers()
	for _, test := range []struct {
		field    string
		settings alert.Settings
	}{
		{"chat_id", alert.Settings{ViaBotID: 1, Triggers: all}},
		{"chat_id", alert.Settings{ChatID: team, ViaBotID: watchBot, Triggers: all}},
		{"via_bot_id", alert.Settings{ChatID: 5, ViaBotID: 9, Triggers: all}},
		{"about_bot_id", alert.Settings{ChatID: 5, ViaBotID: 1, AboutBotID: 9, Triggers: all}},
		{"events", alert.Settings{ChatID: 5, ViaBotID: 1}},
		{"events", alert.Settings{ChatID: 5, ViaBotID: 1, Triggers: []alert.Trigger{"sunrise"}}},
	} {
		_, err := w.alerts.Add(t.Context(), admin, test.settings)
		var refusal *models.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, test.field, refusal.Field)
	}
	_, err := w.alerts.Test(t.Context(), sendtest.Operator, 1)
	assert.Equal(t, models.CodeForbidden, models.CodeOf(err))
	_, err = w.alerts.Remove(t.Context(), admin, 0)
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
}
