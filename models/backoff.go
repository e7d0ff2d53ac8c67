package models

import "time"

// Backoff is a pause that doubles with each failure in a row.
type Backoff struct {
	First, Longest time.Duration
}

// After returns the pause that follows a failure, when so many came before it.
func (b Backoff) After(earlierFailures int) time.Duration {
	pause := b.First
	for ; earlierFailures > 0 && pause < b.Longest; earlierFailures-- {
		pause *= 2
	}
	return min(pause, b.Longest)
}
