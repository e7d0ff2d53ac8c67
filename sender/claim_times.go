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
	log      *slog.Logger
	latest   []time.Duration
	warnedAt time.Time
}

// note takes the time of a claim, and logs if claims are too slow for the work that there is.
func (c *claimTimes) note(took time.Duration, grants []outbox.Grant) {
	// A claim that got no lane ended early, and one with a fault was tried again in parts.
	if len(grants) == 0 || slices.ContainsFunc(grants, func(grant outbox.Grant) bool { return grant.Fault != nil }) {
		return
	}
	jobs := countJobs(grants)
	c.latest = append(c.latest, took*timedJobs/time.Duration(max(jobs, timedJobs)))
	c.latest = c.latest[max(len(c.latest)-claimsRemembered, 0):]

	if expected := c.expected(); jobs > 0 && expected > slowClaim && time.Since(c.warnedAt) > repeatFaultEvery {
		c.log.Warn("sending is slow because the database is slow to answer; it is far away or overloaded", "claim_time", expected.Round(time.Millisecond))
		c.warnedAt = time.Now()
	}
}

// expected is a time that most claims keep to, or zero if they are quick.
func (c *claimTimes) expected() time.Duration {
	if len(c.latest) == 0 {
		return 0
	}
	usual := slices.Sorted(slices.Values(c.latest))[len(c.latest)*2/3]
	// One quick claim shows that a slow spell is over.
	if expected := min(usual, 2*c.latest[len(c.latest)-1]); expected > quickClaim {
		return expected
	}
	return 0
}

func countJobs(grants []outbox.Grant) (jobs int) {
	for _, grant := range grants {
		jobs += len(grant.Jobs)
	}
	return jobs
}
