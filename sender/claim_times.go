package sender

import (
	"log/slog"
	"slices"
	"time"

	"example.com/sluice/models/outbox"
)

const (
	// quickClaim is short enough for a lane to make up for, so that nothing need be reserved ahead.
	quickClaim = 15 * time.Millisecond
	// Beyond slowClaim a pool spends so long waiting for the database that it cannot keep the pace.
	slowClaim = 300 * time.Millisecond
	// claimsRemembered is enough that a stall or two changes nothing.
	claimsRemembered = 9
	// timedJobs is the most jobs whose share of a claim's time counts. Reserving further ahead makes a claim larger,
	// and so slower: a process that cannot keep up would go on until it held thousands of jobs, and gave half of them back.
	timedJobs = 250
)

// claimTimes is how long this process's latest claims took. It is the dispatcher's alone.
type claimTimes struct {
	log *slog.Logger
	// whole has the claims' times, and timed the part of each that is for timedJobs.
	whole, timed latestTimes
	warnedAt     time.Time
}

// note takes the time of a claim, and logs if claims are too slow for the work that there is.
func (c *claimTimes) note(took time.Duration, grants []outbox.Grant) {
	// A claim that got no lane ended early, and one with a fault was tried again in parts.
	if len(grants) == 0 || slices.ContainsFunc(grants, func(grant outbox.Grant) bool { return grant.Fault != nil }) {
		return
	}
	jobs := countJobs(grants)
	c.whole = c.whole.with(took)
	c.timed = c.timed.with(took * timedJobs / time.Duration(max(jobs, timedJobs)))

	if usual := c.whole.usual(); jobs > 0 && usual > slowClaim && time.Since(c.warnedAt) > repeatFaultEvery {
		c.log.Warn("sending is slow because the database is slow to answer; it is far away or overloaded", "claim_time", usual.Round(time.Millisecond))
		c.warnedAt = time.Now()
	}
}

// expected is the time to reserve ahead for, or zero if claims are quick.
func (c *claimTimes) expected() time.Duration {
	if usual := c.timed.usual(); usual > quickClaim {
		return usual
	}
	return 0
}

// latestTimes has a time for each of the last few claims, the oldest first.
type latestTimes []time.Duration

func (t latestTimes) with(took time.Duration) latestTimes {
	t = append(t, took)
	return t[max(len(t)-claimsRemembered, 0):]
}

// usual is a time that most claims keep to.
func (t latestTimes) usual() time.Duration {
	if len(t) == 0 {
		return 0
	}
	// One quick claim shows that a slow spell is over.
	return min(slices.Sorted(slices.Values(t))[len(t)*2/3], 2*t[len(t)-1])
}

func countJobs(grants []outbox.Grant) (jobs int) {
	for _, grant := range grants {
		jobs += len(grant.Jobs)
	}
	return jobs
}
