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
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		asked := time.Now()
		if done() {
			return true
		}
		if time.Now().After(deadline) {
			return false
		}
		// A costly question is asked less often, or asking would take the processor from the work awaited.
		time.Sleep(pause + min(8*time.Since(asked), 200*time.Millisecond))
	}
}

var namesTaken atomic.Int64

func unique(prefix string) string { return fmt.Sprintf("%s-%d", prefix, namesTaken.Add(1)) }
