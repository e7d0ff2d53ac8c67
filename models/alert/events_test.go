package alert_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/alert"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/event"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

func (w watch) recordFinish(tx *gorm.DB, name string) error {
	return event.Record(tx, event.Subject{BotID: w.BotID, BroadcastID: 1}, broadcast.Finished{Name: name})
}

func TestAnEventThatCommitsLateIsStillTold(t *testing.T) {
	w := newWatch(t)
	require.NoError(t, w.DB.Tx(t.Context(), func(slow *gorm.DB) error {
		require.NoError(t, w.recordFinish(slow, "Slow"))
		require.NoError(t, w.recordFinish(w.DB.With(t.Context()), "Quick"))
		w.expectOnce("“Quick” is complete")
		return nil
	}))
	w.expectOnce("“Slow” is complete")
}

func TestAnEventWaitsAgainIfItsReaderFails(t *testing.T) {
	w := newWatch(t)
	require.NoError(t, w.recordFinish(w.DB.With(t.Context()), "Made up"))
	fault := errors.New("made-up fault")
	require.ErrorIs(t, w.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		taken, err := event.Alerts.Take(tx)
		require.NoError(t, err)
		require.Len(t, taken, 1)
		return fault
	}), fault)
	w.expectOnce("“Made up” is complete")
}

func TestAnEventIsNotToldAfterADayNorToALaterRule(t *testing.T) {
	w := newWatch(t)
	require.NoError(t, w.recordFinish(w.DB.With(t.Context()), "Stale"))
	w.Exec(`UPDATE pending_events SET at = at - interval '2 hours'`)
	require.NoError(t, w.recordFinish(w.DB.With(t.Context()), "Fresh"))
	w.Exec(`UPDATE pending_events SET at = at - interval '23 hours'`)
	w.expectOnce("“Fresh” is complete")

	w.add(alert.Settings{ChatID: 11, ViaBotID: watchBot, Triggers: alert.Triggers()})
	assert.Empty(t, w.told(11))
}

func TestAHaltedCorrectionIsTold(t *testing.T) {
	w := newWatch(t)
	id := w.Launch(broadcast.Options{})
	w.Drain()
	w.Get(id)
	w.expectOnce("finished")
	w.Revise(id, sendtest.Text("second"))
	w.Must(w.Broadcasts.Correct(t.Context(), sendtest.Operator, id, 2))
	w.Get(id)
	w.EndSpacing()
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.ContentRefused, Reason: outbox.ReasonBadMarkup})
	w.expectOnce(`halted</b>.*The correction of “A made-up notice” to version 2 was halted\. \w[^\n]*\w\.\n`)
}
