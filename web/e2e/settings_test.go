package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBadSettingStopsTheStartWithItsNameAndTheFix(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))

	tests := []struct{ name, value, fix string }{
		{"SLUICE_LISTEN", "8080", "a host and a port"},
		{"SLUICE_LISTEN", strings.TrimPrefix(site.telegram.URL, "http://"), "a free port"},
		{"SLUICE_PUBLIC_URL", "sluice.example.com", "http or https"},
		{"SLUICE_PUBLIC_URL", "https://example.com/sluice", "no path"},
		{"SLUICE_TRUSTED_PROXIES", "10.0.0.0/8,proxy.example", "addresses or ranges"},
		{"SLUICE_SECRET_KEY", "hunter2", "32 or more"},
		{"SLUICE_TELEGRAM_API_URL", "127.0.0.1:8081", "http or https"},
		{"SLUICE_SEND_TIMEOUT", "70", "duration"},
		{"SLUICE_SEND_TIMEOUT", "0s", "from 100ms to 10m"},
		{"SLUICE_MAX_ATTEMPTS", "0", "from 1 to 100"},
		{"SLUICE_MAX_RETRY_AGE", "-1h", "from 1s to 720h"},
		{"SLUICE_RETENTION_DAYS", "2", "from 3 to 3650"},
		{"SLUICE_METRICS_TOKEN", "hunter2", "16 or more"},
		{"SLUICE_LOG_LEVEL", "loud", "debug, info"},
		{"SLUICE_LOG_FORMAT", "xml", "text or json"},
		{"SLUICE_DATABASE_URL", "postgres://sluice:hunter2@127.0.0.1:port/sluice", "postgres://user:password@host"},
		{"SLUICE_DATABASE_URL", "postgres://sluice:hunter2@/sluice?host=" + filepath.Dir(file), "correct it"},
	}
	for _, test := range tests {
		got := site.with(test.name + "=" + test.value).run("serve")
		require.NotZero(t, got.exitCode, test)
		require.Contains(t, got.stderr, test.name)
		require.Contains(t, got.stderr, test.fix)
		require.NotContains(t, got.stderr, "hunter2")
		require.Empty(t, got.stdout)
	}

	got := site.with("SLUICE_DATABASE_URL=").run("serve", "--data-dir", file)
	require.NotZero(t, got.exitCode)
	require.Contains(t, got.stderr, "SLUICE_DATA_DIR (--data-dir)")
}

func TestFlagWinsOverItsVariableAndAnEmptyVariableIsUnset(t *testing.T) {
	t.Parallel()
	site := newSite(t, "SLUICE_LOG_FORMAT=xml", "SLUICE_SEND_TIMEOUT=")
	server := site.spawn("serve", "--log-format", "json", "--public-url", "https://sluice.example.com/")

	server.awaitOutput(`https://sluice\.example\.com/setup/\S+`)
	server.stop()
	require.Contains(t, server.stderr.String(), `"level":"INFO"`)
}
