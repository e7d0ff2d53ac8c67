package bot_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
)

func (f fixture) exec(statement string, args ...any) {
	f.t.Helper()
	require.NoError(f.t, f.db.With(f.t.Context()).Exec(statement, args...).Error)
}

func (f fixture) listenedBot() bot.ListenedBot {
	f.t.Helper()
	return must(f.ListenedBots(f.t.Context()))(f.t)[0]
}

// hold is that of the first bot, and empty if its copies go.
func (f fixture) hold() bot.Hold {
	f.t.Helper()
	if hold := must(lane.GateOf(f.db.With(f.t.Context()), 1))(f.t).CopiesWait; hold != nil {
		return *hold
	}
	return bot.Hold{}
}

func (f fixture) goOn(cause bot.HoldCause) {
	f.t.Helper()
	hold := f.hold()
	require.Equal(f.t, cause, hold.Cause)
	must(f.GoOn(f.t.Context(), admin, 1, cause))(f.t)
}

func (f fixture) hear() { require.NoError(f.t, f.RecordHearing(f.t.Context(), f.listenedBot())) }

func (f fixture) fail() {
	require.NoError(f.t, f.RecordFault(f.t.Context(), f.listenedBot(), bot.FaultOtherPoller, "Conflict"))
}

func TestChoiceToGoOnCoversOneFaultForADay(t *testing.T) {
	f := setup(t)
	f.connect(bot.UpdatesPoll)
	f.goOn(bot.HoldCatchingUp)
	assert.Empty(t, f.hold().Cause)

	f.fail()
	first := f.hold()
	f.goOn(bot.HoldFailing)
	f.fail()
	assert.Empty(t, f.hold().Cause, "the same fault goes on")

	f.hear()
	f.fail()
	stale := admin
	stale.Seen = first.Facts().Seen()
	requireRefusal(t, errOf(f.GoOn(t.Context(), stale, 1, first.Cause)), models.CodeConflict, "")
	f.goOn(bot.HoldFailing)

	f.exec(`UPDATE bots SET heard_at = now() - interval '25 hours', went_on_at = now() - interval '25 hours'`)
	f.goOn(bot.HoldUpdatesLost)
	assert.Empty(t, f.hold().Cause)
	f.hear()
	assert.Empty(t, f.hold().Cause, "the gap was accepted")
}

func TestLongGapOutlastsItsRepairButTimeWithUpdatesOffIsNone(t *testing.T) {
	f := setup(t)
	f.connect(bot.UpdatesPoll)
	choose := func(mode bot.UpdateMode) {
		must(f.SetUpdates(t.Context(), admin, 1, bot.UpdateChoice{Updates: mode}))(t)
	}
	f.exec(`UPDATE bots SET heard_at = now() - interval '25 hours', catching_up_since = NULL`)
	require.NoError(t, f.KeepHearing(t.Context(), []int64{1}))
	choose(bot.UpdatesWebhook)
	f.hear()
	assert.Equal(t, bot.HoldUpdatesLost, f.hold().Cause)

	choose(bot.UpdatesOff)
	f.exec(`UPDATE bots SET heard_at = now() - interval '1 year'`)
	assert.Empty(t, f.hold().Cause)
	choose(bot.UpdatesPoll)
	f.hear()
	assert.Empty(t, f.hold().Cause)
}

func TestNoListenerIsAFault(t *testing.T) {
	f := setup(t)
	f.connect(bot.UpdatesPoll)
	f.exec(`UPDATE bots SET heard_at = now() - interval '5 minutes', catching_up_since = now() - interval '5 minutes'`)
	assert.Equal(t, bot.FaultNoListener, f.hold().Fault)
}

func TestRestoredBotWaitsForItsOwnReleaseInEveryMode(t *testing.T) {
	for mode, next := range map[bot.UpdateMode]bot.HoldCause{bot.UpdatesOff: "", bot.UpdatesPoll: bot.HoldCatchingUp} {
		t.Run(string(mode), func(t *testing.T) {
			f := setup(t)
			f.connect(mode)
			f.exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates, sandbox) VALUES (2, 'other_bot', '', 'off', false), (3, 'sandbox_bot', '', 'off', true)`)
			f.exec(`UPDATE bots SET heard_at = now() - interval '3 days'`)
			require.NoError(t, bot.HoldAfterRestore(f.db.With(t.Context()), time.Date(2026, 3, 4, 5, 6, 0, 0, time.UTC)))
			assert.Contains(t, f.hold().Reason.String(), "4 March 2026, 05:06 UTC")

			f.goOn(bot.HoldRestored)
			assert.Equal(t, next, f.hold().Cause, "what waits at Telegram is still read first")
			troubles := must(f.Troubles(t.Context(), admin))(t)
			require.Len(t, troubles, 1)
			assert.Equal(t, "other_bot", troubles[0].Username)
		})
	}
}

func TestWebhookErrorCountsOnlyIfItIsNewAndNothingCameSince(t *testing.T) {
	f := setup(t)
	f.connect(bot.UpdatesWebhook)
	l, failedAt := f.listenedBot(), time.Now().Add(-time.Minute)
	fault := func(errorsSince time.Time) bot.FaultKind {
		return must(f.CheckWebhook(t.Context(), l, bot.Webhook{URL: l.WebhookURL, PendingUpdates: 1, LastErrorAt: &failedAt}, errorsSince))(t).Fault
	}
	assert.Equal(t, bot.FaultWebhookFailing, fault(time.Time{}))
	assert.Empty(t, fault(time.Now()), "it failed while Sluice was down")
	f.exec(`INSERT INTO updates (bot_id, update_id, chat_id, sent_at) VALUES (1, 1, 1, now())`)
	assert.Empty(t, fault(time.Time{}))
	assert.Equal(t, bot.FaultWebhookRemoved, must(f.CheckWebhook(t.Context(), l, bot.Webhook{}, time.Time{}))(t).Fault)
}
