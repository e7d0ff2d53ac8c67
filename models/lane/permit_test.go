package lane_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/lane"
)

func TestPermitsComeAtThePace(t *testing.T) {
	p, _ := setup(t)
	permit, ok := p.take(lane.Request{Chat: lane.Chat{ID: 1}, Messages: 1})
	require.True(t, ok)
	require.False(t, permit.Trial)

	// 2,970 messages spend 100 s of the pace, so that even a slow machine finds it spent.
	p.earn()
	var gap time.Duration
	p.withLane(func(_ *gorm.DB, l *lane.Lane, now time.Time) {
		require.Equal(t, 1, l.Permits(false), "an idle lane has nothing saved up")
		_, ok := l.Take(lane.Request{Chat: lane.Chat{ID: 2}, Messages: 2970})
		require.True(t, ok)
		gap = l.NextPermitAt(false).Sub(now)
	})
	require.InDelta(t, 100, gap.Seconds(), 0.001)
	_, ok = p.take(lane.Request{Chat: lane.Chat{ID: 3}, Messages: 1})
	require.False(t, ok, "the next transaction finds the pace spent")
}

func TestUnpaidCallsOfAPaidBotKeepToTheFreePace(t *testing.T) {
	p, _ := setup(t)
	p.exec(`UPDATE bots SET paid = true, rate = 1000`)
	_, ok := p.take(lane.Request{Chat: lane.Chat{ID: 1}, Messages: 2970})
	require.True(t, ok)

	p.exec(`UPDATE lanes SET next_slot = 'epoch'`)
	_, ok = p.take(lane.Request{Chat: lane.Chat{ID: 2}, Messages: 1})
	require.False(t, ok)
	_, ok = p.take(lane.Request{Chat: lane.Chat{ID: 2}, Messages: 1, Paid: true})
	require.True(t, ok)
}

func TestAChatKeepsItsSpacingWhileOthersGoOn(t *testing.T) {
	first, second := setup(t)
	for chatID, want := range map[int64]time.Duration{50: 105 * time.Second, -60: 305 * time.Second} {
		first.earn()
		first.withLane(func(_ *gorm.DB, l *lane.Lane, now time.Time) {
			_, ok := l.Take(lane.Request{Chat: lane.Chat{ID: chatID}, Messages: 100})
			require.True(t, ok)
			require.Equal(t, want, l.ChatFreeAt(lane.Chat{ID: chatID}).Sub(now))
		})
		require.NoError(t, first.lanes.PruneSpacing(t.Context()))
		require.False(t, second.mayCall(chatID))
	}
	require.True(t, second.mayCall(70))

	first.exec(`UPDATE chat_rests SET until = now() - interval '1 second'`)
	require.True(t, second.mayCall(50))
}

func TestAnUnusedPermitStoresNothingOfItsChat(t *testing.T) {
	p, _ := setup(t)
	require.NoError(t, p.db.Pipelined(t.Context(), func(tx *gorm.DB) error {
		locked, err := lane.TryLock(tx, []int64{botID})()
		require.NoError(t, err)
		l := locked.Lanes[0]
		l.ReserveAhead(time.Second)
		for _, chatID := range []int64{-50, -60} {
			_, ok := l.Take(lane.Request{Chat: lane.Chat{ID: chatID}, Messages: 10})
			require.True(t, ok)
		}
		return lane.SaveUsed(tx, locked.Lanes, gorm.Expr(`SELECT 1, -60`))
	}))
	require.True(t, p.mayCall(-50))
	require.False(t, p.mayCall(-60))
}

func TestPermitsReservedAheadAreEvenlySpacedAndSpaceTheirChatsFromTheirStart(t *testing.T) {
	p, _ := setup(t)
	p.withLane(func(_ *gorm.DB, l *lane.Lane, now time.Time) {
		l.ReserveAhead(time.Hour)
		require.Equal(t, 30, l.Permits(false), "a second of the pace at most")
		var first time.Time
		for i := range int64(30) {
			permit, ok := l.Take(lane.Request{Chat: lane.Chat{ID: i + 1}, Messages: 1})
			require.True(t, ok)
			if i == 0 {
				first = permit.StartAt()
			}
			after := float64(i) / 29.7
			require.InDelta(t, after, permit.StartAt().Sub(first).Seconds(), 0.001)
			require.InDelta(t, 1+after+1.05, l.ChatFreeAt(lane.Chat{ID: i + 1}).Sub(now).Seconds(), 0.001)
		}
		require.Zero(t, l.Permits(false))
	})
}

func TestNothingIsReservedBeforeAFloodWaitHasEnded(t *testing.T) {
	p, _ := setup(t)
	p.exec(`UPDATE lanes SET not_before = now() + interval '1 hour'`)
	p.withLane(func(_ *gorm.DB, l *lane.Lane, now time.Time) {
		l.ReserveAhead(time.Second)
		require.Zero(t, l.Permits(false))
		require.Greater(t, l.OpensAt().Sub(now), 59*time.Minute)
	})
}

func TestAPermitIsValidOnlyBrieflyAndOnceConfirmed(t *testing.T) {
	p, _ := setup(t)
	var permit lane.Permit
	confirmInTime := func() bool {
		p.earn()
		l := p.withLane(func(_ *gorm.DB, l *lane.Lane, _ time.Time) {
			permit, _ = l.Take(lane.Request{Chat: lane.Chat{ID: 1}, Messages: 1})
		})
		require.True(t, permit.Expired(), "not confirmed yet")
		l.Confirm(&permit)
		return !permit.Expired()
	}
	// On a busy machine the commit alone can outlast a permit.
	for tries := 1; !confirmInTime(); tries++ {
		require.Less(t, tries, 20)
	}
	require.Eventually(t, permit.Expired, 20*time.Second, 10*time.Millisecond)
}

func TestALockedLaneGivesNoPermitElsewhere(t *testing.T) {
	first, second := setup(t)
	first.withLane(func(*gorm.DB, *lane.Lane, time.Time) {
		locked, err := lane.TryLock(second.db.With(t.Context()), []int64{botID})()
		require.NoError(t, err)
		require.Empty(t, locked.Lanes)
	})
}
