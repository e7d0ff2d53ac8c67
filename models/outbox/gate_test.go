package outbox_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

var unwritten = outbox.Outcome{Kind: outbox.NeverWritten, Reason: outbox.ReasonNoConnection}

func flood(wait time.Duration) outbox.Outcome {
	return outbox.Outcome{Kind: outbox.Flooded, Reason: outbox.ReasonFloodWait, Wait: wait}
}

func gate(t *testing.T, w *sendtest.World) lane.Gate {
	t.Helper()
	gate, err := w.Lanes.Gate(t.Context(), sendtest.Operator, w.BotID)
	require.NoError(t, err)
	return gate
}

func TestAFloodWaitStopsEvenReplies(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	w.Launch(plain)
	w.Settle(w.Next(), flood(time.Hour))
	reply(t, w, 50, "hello")
	require.Empty(t, w.Claim().Jobs)
}

func TestAChatThatKeepsFloodingIsHeldAndDoesNotSlowTheLane(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	for range 20 {
		w.Settle(w.Next(), flood(0))
		w.SkipWaits()
	}
	require.Equal(t, outbox.Held, w.Copy(id, 1).Status)
	require.False(t, gate(t, w).Slowed)
}

func TestARefusedTokenHoldsTheLaneUntilItIsReplaced(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Launch(plain)
	refused := outbox.Outcome{Kind: outbox.TokenRefused, Reason: outbox.ReasonTokenRefused}
	first, second := w.Next(), w.Next()
	w.Settle(first, refused)
	w.SkipWaits()
	require.Equal(t, lane.GateHeld, gate(t, w).State)
	require.Empty(t, w.Claim().Jobs)

	w.Exec(`UPDATE bots SET token_revision = token_revision + 1`)
	w.Settle(second, refused)
	require.Equal(t, lane.GateOpen, gate(t, w).State, "a late refusal of the old token")
	w.Drain()
	require.EqualValues(t, 2, w.Get(id).Counts.Sent)
}

func TestTheBreakerStopsProbesAndReopens(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(10)...)
	w.Launch(plain)
	for _, job := range []outbox.Job{w.Next(), w.Next(), w.Next()} {
		w.Settle(job, unwritten)
	}
	probe := func(outcome outbox.Outcome) {
		w.SkipWaits()
		grant := w.Claim()
		require.True(t, grant.Probe)
		require.Empty(t, grant.Jobs)
		require.False(t, w.Claim().Probe, "one probe at a time")
		require.NoError(t, w.Lanes.SettleProbe(t.Context(), w.BotID, outcome.Answer(1)))
	}
	for range 6 {
		probe(unwritten)
	}
	require.WithinDuration(t, time.Now().Add(25*time.Second), *gate(t, w).NotBefore, 5*time.Second, "the pause has doubled to 30 s")

	probe(sendtest.Delivered)
	trial := w.Next()
	require.EqualValues(t, 4, trial.Call.ChatID, "a fresh row")
	require.Empty(t, w.Claim().Jobs, "one trial at a time")
	w.Settle(trial, unwritten)
	require.Empty(t, w.Claim().Jobs)

	probe(sendtest.Delivered)
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
	require.Equal(t, lane.GateOpen, gate(t, w).State)
	require.Len(t, w.Drain(), 9)
}

// trial passes a probe, and returns the delivery that follows it.
func trial(t *testing.T, w *sendtest.World) outbox.Job {
	t.Helper()
	w.SkipWaits()
	require.True(t, w.Claim().Probe)
	require.NoError(t, w.Lanes.SettleProbe(t.Context(), w.BotID, sendtest.Delivered.Answer(1)))
	return w.Next()
}

func TestOnlyTrialsThatEndUnknownGrowRare(t *testing.T) {
	serverFailed := outbox.Outcome{Kind: outbox.ServerFailed, Reason: outbox.ReasonServerError}
	for strict, want := range map[bool]time.Duration{true: 256 * time.Second, false: 30 * time.Second} {
		t.Run(fmt.Sprint("Strict=", strict), func(t *testing.T) {
			w := sendtest.New(t, sendtest.Chats(12)...)
			w.Launch(broadcast.Options{Strict: strict})
			for _, job := range []outbox.Job{w.Next(), w.Next(), w.Next()} {
				w.Settle(job, serverFailed)
			}
			for range 8 {
				w.Settle(trial(t, w), serverFailed)
			}
			require.WithinDuration(t, time.Now().Add(want), *gate(t, w).NotBefore, 15*time.Second)
		})
	}
}

func TestTrialsAreNeverFarApartWhateverTheProbesShow(t *testing.T) {
	serverFailed := outbox.Outcome{Kind: outbox.ServerFailed, Reason: outbox.ReasonServerError}
	w := sendtest.New(t, sendtest.Chats(20)...)
	w.Launch(broadcast.Options{Strict: true})
	for _, job := range []outbox.Job{w.Next(), w.Next(), w.Next()} {
		w.Settle(job, serverFailed)
	}
	for range 11 {
		w.Settle(trial(t, w), serverFailed)
	}
	require.WithinDuration(t, time.Now().Add(5*time.Minute), *gate(t, w).NotBefore, 15*time.Second)

	probe := func(outcome outbox.Outcome) (bySend bool) {
		w.Exec(`UPDATE lanes SET probe_at = now(), next_slot = now(), next_free_slot = now()`)
		grant := w.Claim()
		require.True(t, grant.Probe)
		require.NoError(t, w.Lanes.SettleProbe(t.Context(), w.BotID, outcome.Answer(1)))
		return grant.ProbeBySend
	}
	require.True(t, probe(sendtest.Delivered))
	require.Empty(t, w.Claim().Jobs, "a probe that never failed is no news")
	require.True(t, probe(serverFailed))
	require.True(t, probe(sendtest.Delivered))
	w.Settle(w.Next(), serverFailed)

	require.True(t, probe(serverFailed))
	w.Exec(`UPDATE lanes SET trial_at = trial_at - interval '1 hour'`)
	require.False(t, probe(sendtest.Delivered), "after an hour of failed probes by send, getMe decides")
	w.Next()
}

func TestOneMessageThatAProxyRefusesDoesNotKeepTheBotStopped(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Launch(plain)
	reply(t, w, 50, "a firewall dislikes these words")
	for range 3 {
		w.SkipWaits()
		w.Settle(w.Next(), outbox.Outcome{Kind: outbox.Intercepted, Reason: outbox.ReasonIntercepted})
	}
	require.Equal(t, outbox.KindCopy, trial(t, w).Call.Kind)
}

func TestARealAnswerResetsTheStrikes(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(6)...)
	w.Launch(plain)
	jobs := []outbox.Job{w.Next(), w.Next(), w.Next(), w.Next(), w.Next()}
	for i, outcome := range []outbox.Outcome{unwritten, unwritten, sendtest.Delivered, unwritten, unwritten} {
		w.Settle(jobs[i], outcome)
	}
	require.Len(t, w.Claim().Jobs, 1)
}
