package e2e

import (
	"flag"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// These tests mostly wait, so Go's default of one at a time on each core would
// leave the machine idle. The cap keeps them within the database's connections.
const testsPerCore, mostTestsAtOnce = 3, 8

var (
	// patience is generous, since only a failing test uses it up.
	patience   = 90 * time.Second
	otherBuild string
)

func TestMain(m *testing.M) {
	flag.DurationVar(&patience, "patience", patience, "how long any one wait may take")
	flag.StringVar(&otherBuild, "binary", "", "test the sluice at this absolute `path`, such as a release, in place of this code")
	// This changes only the default: -parallel is read afterwards, and wins.
	if err := flag.Set("test.parallel", strconv.Itoa(min(testsPerCore*runtime.GOMAXPROCS(0), mostTestsAtOnce))); err != nil {
		panic(err)
	}
	// Under nohup, every sluice that a test starts would ignore SIGHUP too. Catching it here stops that being passed on.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	os.Exit(m.Run())
}
