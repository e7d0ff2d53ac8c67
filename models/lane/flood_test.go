package lane_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/lane"
)

func TestNoPermitInsideAWaitThatAnotherProcessStored(t *testing.T) {
	first, second := setup(t)
	require.NoError(t, first.lanes.StoreFloodWait(t.Context(), first.permit(1), time.Hour))
	require.False(t, second.mayCall(2))

	first.exec(`UPDATE lanes SET not_before = now()`)
	require.True(t, second.mayCall(2))
}

func TestTheLaterDeadlineWins(t *testing.T) {
	for name, waits := range map[string][2]time.Duration{"LongerLast": {time.Minute, time.Hour}, "ShorterLast": {time.Hour, time.Minute}} {
		t.Run(name, func(t *testing.T) {
			first, second := setup(t)
			one, another := first.permit(1), second.permit(2)
			require.NoError(t, first.lanes.StoreFloodWait(t.Context(), one, waits[0]))
			require.NoError(t, second.lanes.StoreFloodWait(t.Context(), another, waits[1]))

			gate := first.gate()
			require.Equal(t, lane.GateWaiting, gate.State)
			require.WithinDuration(t, time.Now().Add(time.Hour), *gate.NotBefore, time.Minute)
		})
	}
}

func TestAReportedFloodClosesTheGate(t *testing.T) {
	p, _ := setup(t)
	_, err := p.lanes.ReportFlood(t.Context(), account.Shell(), botID, 86401)
	require.Equal(t, models.CodeInvalid, models.CodeOf(err))

	reported, err := p.lanes.ReportFlood(t.Context(), account.Shell(), botID, 86400)
	require.NoError(t, err)
	require.Equal(t, lane.GateWaiting, reported.State)
	require.False(t, p.mayCall(1))
}

func TestFloodsThatNameNoWaitDoubleIt(t *testing.T) {
	p, _ := setup(t)
	flood := func(chatID int64) (seconds float64) {
		p.exec(`UPDATE lanes SET not_before = 'epoch'`)
		p.record(p.permit(chatID), lane.Answer{Kind: lane.FloodedUnclearly})
		require.NoError(t, p.db.With(t.Context()).Raw(`SELECT date_part('epoch', not_before - unclear_flood_at) FROM lanes`).Scan(&seconds).Error)
		return seconds
	}
	require.Equal(t, []float64{5, 10, 20}, []float64{flood(1), flood(2), flood(3)})

	p.exec(`UPDATE lanes SET not_before = 'epoch'`)
	p.record(p.permit(4), lane.Answer{Kind: lane.Accepted})
	require.InDelta(t, 5, flood(5), 0)
}

// learnALimit has the lane meet a wait after twenty messages in quick succession.
func (p process) learnALimit() {
	p.t.Helper()
	_, ok := p.take(lane.Request{Chat: lane.Chat{ID: 1}, Messages: 20})
	require.True(p.t, ok)
	// However slowly the test runs, the stretch is half a second long.
	p.exec(`UPDATE lanes SET pacing = json_build_object('full', pacing->'full', 'free',
		json_build_object('messages', 20, 'began', now() - interval '0.5 s', 'busy_until', now() + interval '1 min'))`)
	require.NoError(p.t, p.lanes.StoreFloodWait(p.t.Context(), p.permit(2), time.Hour))
	require.True(p.t, p.gate().Slowed)
}

func TestALearnedLimitIsSharedUntilTheRateChanges(t *testing.T) {
	first, second := setup(t)
	first.learnALimit()
	require.True(t, second.gate().Slowed)

	first.exec(`UPDATE bots SET rate = 25`)
	require.InDelta(t, 24.75, second.gate().Pace, 1e-9)
	require.False(t, second.mayCall(3))
	first.exec(`UPDATE bots SET rate = 30`)
	require.False(t, second.gate().Slowed, "the old rate does not bring it back")
}

func TestEndingAWaitDropsTheLearnedLimit(t *testing.T) {
	p, _ := setup(t)
	p.learnALimit()
	gate, err := p.lanes.EndFloodWait(t.Context(), account.Shell(), botID)
	require.NoError(t, err)
	require.False(t, gate.Slowed)
}
