package e2e

import (
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

// twin is another installation with a site's data and Telegram, and a data directory of its own.
type twin struct {
	site
	// calls counts what its processes have asked of Telegram.
	calls *atomic.Int64
}

func (s site) twinOn(databaseURL string) twin {
	s.t.Helper()
	target, err := url.Parse(s.telegram.URL)
	require.NoError(s.t, err)
	proxy, calls := httputil.NewSingleHostReverseProxy(target), new(atomic.Int64)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	s.shell = s.behind(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		proxy.ServeHTTP(w, r)
	}).with("SLUICE_DATABASE_URL="+databaseURL, "SLUICE_DATA_DIR="+s.t.TempDir())
	s.databaseURL = databaseURL
	return twin{site: s, calls: calls}
}

func (s site) backUp() (file string) {
	s.t.Helper()
	file = filepath.Join(s.t.TempDir(), "sluice.zip")
	s.output("backup", file)
	return file
}

func (s site) restoredTwin(file string, env ...string) twin {
	s.t.Helper()
	restored := s.twinOn(dbtest.EmptyURL(s.t))
	restored.shell = restored.with(env...)
	restored.output("restore", file)
	return restored
}

// standbyCause is empty for a live installation.
func (c apiClient) standbyCause() string {
	c.t.Helper()
	return decode[struct {
		Standby struct{ Cause string }
	}](c.get("/standby")).Standby.Cause
}

// requireNoDuplicate looks only at Telegram, whichever installation sent.
func (c channel) requireNoDuplicate(marker string) {
	c.api.t.Helper()
	for chat, copies := range c.ledger(marker).copies {
		require.Len(c.api.t, copies, 1, "copies in chat %d", chat)
	}
}

// resumeToEnd waits until a paused broadcast has sent all that it will.
func (c channel) resumeToEnd(id int64) apiBroadcast {
	c.api.t.Helper()
	c.api.call(http.MethodPatch, broadcastPath(id)+"/tuning", object{"top_speed": 0}).ok()
	c.api.act(id, "resume")
	return c.api.awaitStatus(id, "completed")
}

func (s shell) dataDir() (dir string) {
	for _, entry := range s.env {
		if value, found := strings.CutPrefix(entry, "SLUICE_DATA_DIR="); found {
			dir = value
		}
	}
	return dir
}
