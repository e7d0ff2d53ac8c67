package models_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

var seriesDraft = broadcast.NewDraft{BotID: 1, Plan: broadcast.Plan{Name: "A made-up notice", Audience: audience.Definition{Topic: "news"}}}

// launchAndWrite makes a draft, saves, previews and launches it, and sends a direct message.
func launchAndWrite(ctx context.Context, t *testing.T, w *sendtest.World) {
	t.Helper()
	id := w.Must(w.Broadcasts.Create(ctx, sendtest.Operator, "once", seriesDraft)).ID
	w.Must(w.Broadcasts.Save(ctx, sendtest.Operator, id, sendtest.Text("Hello"), nil))
	w.Must(w.Broadcasts.Preview(ctx, sendtest.Operator, id, 0))
	grants, err := w.Outbox.NewClaimer().Claim(ctx, []outbox.WorkRequest{{BotID: w.BotID}})
	require.NoError(t, err)
	require.Len(t, grants, 1)
	require.Len(t, grants[0].Jobs, 1)
	preview := grants[0].Jobs[0]
	require.NoError(t, w.Outbox.Settle(ctx, []outbox.Result{{Job: preview, Outcome: sendtest.Delivered, TokenRevision: preview.TokenRevision}}))
	w.Must(w.Broadcasts.Launch(ctx, sendtest.Operator, id, broadcast.Confirmation{Version: 1, Recipients: 1}))
	_, err = w.Outbox.SendDirect(ctx, sendtest.Operator, w.BotID, "receipt", outbox.Direct{ChatID: 1, Single: content.Single{Text: "A made-up receipt"}})
	require.NoError(t, err)
}

func column(t *testing.T, tx *gorm.DB, query string) (values []string) {
	t.Helper()
	require.NoError(t, tx.Raw(query).Scan(&values).Error)
	return values
}

// listen returns a function that tells which signals have been sent since.
func listen(t *testing.T, w *sendtest.World) func() []string {
	t.Helper()
	conn, err := w.DB.HoldSession(t.Context(), 0)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	_, err = conn.Exec(t.Context(), `LISTEN sluice`)
	require.NoError(t, err)
	return func() (signals []string) {
		// Signals arrive in the order of their commits, so this one is the last.
		w.Exec(`NOTIFY sluice, 'end'`)
		for {
			signal, err := conn.WaitForNotification(t.Context())
			require.NoError(t, err)
			if signal.Payload == "end" {
				return signals
			}
			signals = append(signals, signal.Payload)
		}
	}
}

func TestUseCasesWithinATransactionCommitTogetherOrLeaveNothing(t *testing.T) {
	w := sendtest.New(t, 1)
	outside, heard := w.DB.With(t.Context()), listen(t, w)
	const traces = `
		SELECT status FROM broadcasts UNION SELECT kind FROM deliveries UNION SELECT action FROM audit_entries
		UNION SELECT 'version' FROM content_versions UNION SELECT 'meter' FROM meters`

	changedMind := errors.New("changed its mind")
	require.ErrorIs(t, w.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		launchAndWrite(models.Within(tx), t, w)
		return changedMind
	}), changedMind)
	assert.Empty(t, column(t, outside, traces))
	assert.Empty(t, heard())

	require.NoError(t, w.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		launchAndWrite(models.Within(tx), t, w)
		assert.Empty(t, column(t, outside, traces))
		assert.Equal(t, []string{"on"}, column(t, tx, `SHOW enable_seqscan`), "the claim's planner options end with the claim")
		return nil
	}))
	assert.Subset(t, column(t, outside, traces), []string{"running", "direct", "broadcast.launch", "version", "meter"})
	assert.Contains(t, heard(), "lane 1")
}

func TestAFailedUseCaseUndoesOnlyItsOwnPart(t *testing.T) {
	w := sendtest.New(t, 1)
	require.NoError(t, w.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		ctx := models.Within(tx)
		w.Must(w.Broadcasts.Create(ctx, sendtest.Operator, "", seriesDraft))

		// The content is refused after the draft's row is written.
		malformed := seriesDraft
		malformed.Content = new(sendtest.Text("<b>unclosed"))
		_, err := w.Broadcasts.Create(ctx, sendtest.Operator, "", malformed)
		assert.Equal(t, models.CodeInvalid, models.CodeOf(err))

		require.Error(t, w.DB.Tx(ctx, func(tx *gorm.DB) error { return tx.Exec(`SELECT 1 / 0`).Error }))

		brief, giveUp := context.WithCancel(ctx)
		defer giveUp()
		require.ErrorIs(t, w.DB.Tx(brief, func(tx *gorm.DB) error {
			w.Must(w.Broadcasts.Create(models.Within(tx), sendtest.Operator, "", seriesDraft))
			giveUp()
			return brief.Err()
		}), context.Canceled)
		return nil
	}))
	assert.Equal(t, []string{"broadcast.create"}, column(t, w.DB.With(t.Context()), `SELECT action FROM audit_entries`))
	assert.Equal(t, []string{"draft"}, column(t, w.DB.With(t.Context()), `SELECT status FROM broadcasts`))
}
