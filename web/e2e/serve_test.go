package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

func TestServersMayStartTogetherOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	servers := newSiteOn(t, dbtest.EmptyURL(t)).serveTogether(4)
	var links []int
	for _, server := range servers {
		fetch(t, http.MethodGet, server.url+"/readyz", nil).ok()
		fetch(t, http.MethodHead, server.url+"/readyz", nil).ok()
		links = append(links, fetch(t, http.MethodGet, server.setupLink(), nil).status)
	}
	require.ElementsMatch(t, []int{200, 404, 404, 404}, links)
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

func TestInstallationUsedByAPIAloneOffersNoSetupLink(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	status := func(path string) int { return fetch(t, http.MethodGet, server.url+path, nil).status }
	first := strings.TrimPrefix(server.setupLink(), server.url)
	server.restart()
	second := strings.TrimPrefix(server.setupLink(), server.url)
	require.Equal(t, []int{404, 200}, []int{status(first), status(second)})

	site.token("support")
	require.Equal(t, http.StatusNotFound, status(second))
	server.restart()
	server.awaitOutput("sluice user create")
	require.NotContains(t, server.log(), "/setup/")
	require.Contains(t, string(fetch(t, http.MethodGet, server.url+"/sign-in", nil).body), "sluice user create")
}
