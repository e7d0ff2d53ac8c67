package sender

import (
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/outbox"
)

func TestPermitsAreReservedAheadOnlyWhileClaimsAreSlow(t *testing.T) {
	for name, test := range map[string]struct {
		milliseconds []int
		want         int
	}{
		"NoClaimYet":       {nil, 0},
		"NearDatabase":     {[]int{3, 4, 12, 3}, 0},
		"TwoStalls":        {[]int{3, 3, 3, 3, 3, 3, 3, 900, 900}, 0},
		"FarDatabase":      {[]int{62, 900, 63, 64, 61, 65, 60, 66, 61}, 65},
		"SlowSpellIsOver":  {[]int{900, 900, 900, 900, 3}, 0},
		"OldOnesForgotten": {[]int{900, 900, 900, 900, 900, 20, 20, 20, 20, 20, 20, 20}, 20},
	} {
		times := claimTimes{}
		for _, took := range test.milliseconds {
			times.note(time.Duration(took)*time.Millisecond, []outbox.Grant{{}})
		}
		want := time.Duration(test.want) * time.Millisecond
		assert.Equal(t, want, times.expected(), name)
	}
}

func TestClaimThatIsSlowForItsSizeDoesNotMakeTheNextOneLarger(t *testing.T) {
	log := &logBuffer{}
	times := claimTimes{log: slog.New(slog.NewTextHandler(log, nil))}
	times.note(400*time.Millisecond, []outbox.Grant{{Jobs: jobs(2 * timedJobs)}, {Jobs: jobs(2 * timedJobs)}})
	assert.Equal(t, 100*time.Millisecond, times.expected())
	assert.True(t, log.contains("claim_time=400ms"), "it is slow all the same")
}

func TestSlowDatabaseIsLoggedOnceItSlowsSending(t *testing.T) {
	const warning = "the database is slow to answer"
	log := &logBuffer{}
	times := claimTimes{log: slog.New(slog.NewTextHandler(log, nil))}
	times.note(time.Second, []outbox.Grant{{}})
	assert.False(t, log.contains(warning))
	times.note(time.Second, []outbox.Grant{{Jobs: jobs(1)}})
	assert.True(t, log.contains(warning))
}
