package e2e

import (
	"flag"
	"os"
	"runtime"
	"strconv"
	"testing"
)

// These tests mostly wait, so Go's default of one at a time on each core would
// leave the machine idle. The cap keeps them within the database's connections.
const testsPerCore, mostTestsAtOnce = 3, 8

// TestMain changes only the default: -parallel is read afterwards, and wins.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", strconv.Itoa(min(testsPerCore*runtime.GOMAXPROCS(0), mostTestsAtOnce))); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
