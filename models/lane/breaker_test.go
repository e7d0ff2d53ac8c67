package lane_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/lane"
)

func TestATrippedLaneGivesAProbeAndThenOneTrial(t *testing.T) {
	p, _ := setup(t)
	for _, permit := range []lane.Permit{p.permit(1), p.permit(2), p.permit(3)} {
		p.record(permit, lane.Answer{Kind: lane.NoAnswer})
	}
	mayProbe := func() (ok bool) {
		p.earn()
		p.withLane(func(_ *gorm.DB, l *lane.Lane, _ time.Time) { _, ok = l.TakeProbe() })
		return ok
	}
	p.exec(`UPDATE lanes SET probe_at = now(), not_before = now() + interval '1 hour'`)
	require.False(t, mayProbe(), "a probe keeps the flood deadline too")
	p.exec(`UPDATE lanes SET not_before = now()`)
	require.False(t, p.mayCall(4))
	require.True(t, mayProbe())

	require.NoError(t, p.lanes.SettleProbe(t.Context(), botID, lane.Answer{Kind: lane.Accepted}))
	trial := p.permit(4)
	require.True(t, trial.Trial)
	require.False(t, p.mayCall(5), "one trial at a time")
	p.record(trial, lane.Answer{Kind: lane.Refused})
	require.False(t, p.permit(5).Trial)
}

func TestAHeldLaneGivesNoPermitUntilTheTokenIsSavedAgain(t *testing.T) {
	p, _ := setup(t)
	p.record(p.permit(1), lane.Answer{Kind: lane.Refused, Hold: lane.HoldBotFrozen, TokenRevision: 1})
	require.False(t, p.mayCall(2))
	require.Equal(t, lane.HoldBotFrozen, p.gate().Hold)

	p.exec(`UPDATE bots SET token_revision = 2`)
	require.True(t, p.mayCall(2))
}
