package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

func TestServersMayStartTogetherOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	servers := newSiteOn(t, dbtest.EmptyURL(t)).serveTogether(4)
	for _, server := range servers {
		fetch(t, http.MethodGet, server.url+"/readyz", nil).ok()
		fetch(t, http.MethodHead, server.url+"/readyz", nil).ok()
		fetch(t, http.MethodGet, server.setupLink(), nil).ok()
	}
	for _, server := range servers {
		server.stop()
	}
}

func TestSetupLinkIsPrintedOnlyWhileNoUserExists(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	require.Contains(t, server.stdout.String(), server.url+"/setup/")
	require.NotContains(t, server.stderr.String(), "/setup/", "the link reached the log")

	site.typing(testPassword).output("user", "create", "--username", "made-up", "--role", "admin")
	server.restart()
	require.NotContains(t, server.log(), "/setup/")
}
