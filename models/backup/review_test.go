package backup_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/standby"
)

func TestNothingIsQueuedAgainOnStandby(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(broadcast.Options{})
	w.Next()
	w.Reap()
	require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)
	moveToRestored(t, w)

	all := outbox.Selection{BroadcastID: id}
	_, err := w.Outbox.Decide(t.Context(), sendtest.Operator, outbox.DecisionRequest{Selection: all, Decision: outbox.SendAgain, AcceptDuplicates: true})
	require.ErrorContains(t, err, "standby")
	cases, err := w.Outbox.Cases(t.Context(), sendtest.Operator, all, models.PageRequest{})
	require.NoError(t, err)
	require.Contains(t, cases.Obstacle.String(), "standby")
}

func TestAFailureThatTheOldInstallationMayHaveRetriedIsInDoubt(t *testing.T) {
	ctx := t.Context()
	w := sendtest.New(t, 1, 2)
	id := w.Launch(broadcast.Options{})
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.Refused, Reason: outbox.ReasonUnrecognised})
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
	require.NoError(t, outbox.StopBroadcast(w.DB.With(ctx), id, outbox.Stop{Cause: outbox.StopManyRefusals}))
	moveToRestored(t, w)
	_, err := standby.NewStore(w.DB, installation.ChatKey{}, t.TempDir()).GoLive(ctx, account.Shell(), standby.Answer{})
	require.NoError(t, err)
	w.Exec(`UPDATE bots SET restored_as_of = NULL`)

	require.Zero(t, w.Get(id).Refused(), "Resume offers no retry")
	w.Must(w.Broadcasts.Resume(ctx, sendtest.Operator, id, 0))
	w.SkipWaits()
	require.Empty(t, w.Drain(), "the old installation may have resumed, and taken the refused along")
	retry := outbox.Selection{BroadcastID: id, Status: outbox.Failed, Reason: outbox.ReasonUnrecognised}
	_, err = w.Outbox.Decide(ctx, sendtest.Operator, outbox.DecisionRequest{Selection: retry, Decision: outbox.SendAgain})
	require.ErrorContains(t, err, "may have arrived")
	reach, err := w.Broadcasts.EstimateRecall(ctx, sendtest.Operator, id)
	require.NoError(t, err)
	require.EqualValues(t, 1, reach.WithoutMessageID)
}
