package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

// These figures come from /proc, so the benchmarks need Linux.

// megabytes reads a field of a process's status: VmRSS now, or VmHWM at its peak.
func megabytes(b *testing.B, pid int, field string) int {
	b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(b, err)
	kilobytes, err := strconv.Atoi(regexp.MustCompile(field + `:\s+(\d+)`).FindStringSubmatch(string(status))[1])
	require.NoError(b, err)
	return kilobytes * 1024 / 1e6
}

// judgePeakMemory adds a row for the most memory that a server has held since it started.
func (s *scoreboard) judgePeakMemory(b *testing.B, work string, server *server) {
	b.Helper()
	peak := megabytes(b, server.pid(), "VmHWM")
	s.judge(work, "< 100 MB", peak < 100, "%d MB", peak)
}

// cpuSeconds is zero for a process that has gone.
func cpuSeconds(pid int) (seconds float64) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, afterName, _ := strings.Cut(string(stat), ") ")
	if fields := strings.Fields(afterName); len(fields) > 12 {
		for _, userOrSystem := range fields[11:13] {
			hundredths, _ := strconv.ParseFloat(userOrSystem, 64)
			seconds += hundredths / 100
		}
	}
	return seconds
}

// cpuUse is in per cent of one core.
type cpuUse struct{ sluice, postgres, simulator float64 }

// measureCPU returns a function that tells the use since this call.
func measureCPU(b *testing.B, site site, server *server) func() cpuUse {
	b.Helper()
	var backends []int
	require.NoError(b, dbtest.Open(b, site.databaseURL).With(b.Context()).Raw(`SELECT pid FROM pg_stat_activity`).Scan(&backends).Error)
	began, before := time.Now(), map[int]float64{}
	for _, pid := range append([]int{server.pid(), os.Getpid()}, backends...) {
		before[pid] = cpuSeconds(pid)
	}
	percent := func(pids ...int) (sum float64) {
		for _, pid := range pids {
			sum += max(cpuSeconds(pid)-before[pid], 0)
		}
		return 100 * sum / time.Since(began).Seconds()
	}
	return func() cpuUse { return cpuUse{percent(server.pid()), percent(backends...), percent(os.Getpid())} }
}

// benchIdle watches a process with one polled bot, after a broadcast.
func benchIdle(b *testing.B, table *scoreboard) {
	const window = 30 * time.Second
	postgres := dbtest.NewServer(b)
	require.NoError(b, dbtest.Open(b, postgres.URL()).With(b.Context()).Exec(`ALTER SYSTEM SET shared_preload_libraries = 'pg_stat_statements'`).Error)
	postgres.Crash()
	postgres.Restart()
	site, spec := newSiteOn(b, postgres.URL()), atLimits(30, false)
	spec.settings.Updates = "poll"
	server := site.serve()
	site.openChannel(server, spec).send(b, "Idle")

	db := dbtest.Open(b, site.databaseURL).With(b.Context())
	require.NoError(b, db.Exec(`CREATE EXTENSION pg_stat_statements`).Error)
	cpu := measureCPU(b, site, server)
	require.NoError(b, db.Exec(`SELECT pg_stat_statements_reset()`).Error)
	time.Sleep(window)
	var statements float64
	require.NoError(b, db.Raw(`SELECT sum(calls)::float8 FROM pg_stat_statements`).Scan(&statements).Error)

	used, perSecond, memory := cpu(), statements/window.Seconds(), megabytes(b, server.pid(), "VmRSS")
	table.judge("Idle, one polled bot", "< 1% of a core, a few queries a second", used.sluice < 1 && perSecond < 10,
		"%.2f%% (PostgreSQL %.2f%%), %.1f statements a second", used.sluice, used.postgres, perSecond)
	table.judge("… its memory", "< 50 MB", memory < 50, "%d MB", memory)
}
