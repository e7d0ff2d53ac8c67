package outbox

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var someMoment = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

func TestCursorNeverPassesAWaitingRow(t *testing.T) {
	now, horizon := someMoment, position{dueAt: someMoment.Add(-commitLag)}
	future := &candidate{ID: 9, DueAt: now.Add(time.Hour)}
	old := []*candidate{{ID: 1, DueAt: now.Add(-time.Hour)}, {ID: 2, DueAt: now.Add(-time.Hour)}}
	copies := &run{ID: 1}
	tests := []struct {
		name        string
		queue       queue
		rewoundAt   time.Time
		first, from position
	}{
		{"StaysAtTheFirstRow", queue{first: old[0], rows: old, size: 2, taken: 1}, now, old[0].position(), old[0].position()},
		{"ALapGoesOnFromTheFirstRowNotTaken", queue{run: copies, first: old[0], rows: old, size: 2, taken: 1}, now, old[0].position(), old[1].position()},
		{"ALapGoesOnFromTheLastRowOfACutOffRead", queue{run: copies, first: old[0], rows: old, size: 2, taken: 2}, now, old[0].position(), old[1].position()},
		{"ALapThatEndsReturnsToWhatItSkipped", queue{run: copies, first: old[0], rows: old[1:], size: 2, taken: 1}, now, old[0].position(), old[0].position()},
		{"StaysBehindUncommittedRows", queue{size: 3}, now, horizon, horizon},
		{"DoesNotJumpToAFutureRow", queue{run: copies, first: future, rows: []*candidate{future}, size: 2}, now, horizon, horizon},
		{"RewindsWhenIdle", queue{size: 2}, now.Add(-time.Minute), position{}, position{}},
		{"DoesNotRewindWhenBusy", queue{first: old[0], rows: old, size: 2, taken: 1}, now.Add(-time.Minute), old[0].position(), old[0].position()},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.queue.cursor.rewoundAt = test.rewoundAt
			next := test.queue.advanced(now)
			require.Equal(t, test.first, next.first)
			require.Equal(t, test.from, next.from())
		})
	}
}
