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
			require.InDelta(t, 29.7*0.8, gate.Pace, 1e-6, "one wait slows the lane once")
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
