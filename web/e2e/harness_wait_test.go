package e2e

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"
)

// waitFor polls until done. Unlike require.Eventually it stays on the test's
// goroutine, so done may itself fail the test.
func waitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	waitUpTo(t, patience, what, done)
}

func waitUpTo(t testing.TB, limit time.Duration, what string, done func() bool) {
	t.Helper()
	if !comesTrue(limit, done) {
		t.Fatalf("waited %s for %s", limit, what)
	}
}

func comesTrue(limit time.Duration, done func() bool) bool {
	deadline := time.Now().Add(limit)
	for pause := 5 * time.Millisecond; !done(); pause = min(2*pause, 50*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

var namesTaken atomic.Int64

func unique(prefix string) string { return fmt.Sprintf("%s-%d", prefix, namesTaken.Add(1)) }
