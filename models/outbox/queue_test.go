package outbox

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var someMoment = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

func TestCursorNeverPassesAWaitingRow(t *testing.T) {
	now, horizon := someMoment, someMoment.Add(-commitLag)
	old := []*candidate{{ID: 1, DueAt: now.Add(-time.Hour)}, {ID: 2, DueAt: now.Add(-time.Hour)}}
	tests := []struct {
		name      string
		queue     queue
		rewoundAt time.Time
		dueAt     time.Time
		id        int64
	}{
		{"StopsAtTheFirstRowNotTaken", queue{rows: old, size: 2, taken: 1}, now, old[1].DueAt, 2},
		{"StopsAtTheLastRowOfACutOffRead", queue{rows: old, size: 2, taken: 2}, now, old[1].DueAt, 2},
		{"StaysBehindUncommittedRows", queue{rows: old, size: 3, taken: 2}, now, horizon, 0},
		{"DoesNotJumpToAFutureRow", queue{rows: []*candidate{{ID: 9, DueAt: now.Add(time.Hour)}}, size: 2}, now, horizon, 0},
		{"RewindsWhenIdle", queue{size: 2}, now.Add(-time.Minute), time.Time{}, 0},
		{"DoesNotRewindWhenBusy", queue{rows: old, size: 2, taken: 1}, now.Add(-time.Minute), old[1].DueAt, 2},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.queue.cursor.rewoundAt = test.rewoundAt
			next := test.queue.advanced(now)
			require.Equal(t, test.dueAt, next.dueAt)
			require.Equal(t, test.id, next.id)
		})
	}
}
