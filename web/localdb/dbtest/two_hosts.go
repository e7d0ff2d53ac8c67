package dbtest

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// TwoHosts returns an address that names a database twice, and the proxy that is its first host.
func TwoHosts(t testing.TB, databaseURL string) (address string, first *Proxy) {
	t.Helper()
	first = NewProxy(t, databaseURL, 0)
	second, err := url.Parse(NewProxy(t, databaseURL, 0).URL())
	require.NoError(t, err)
	user, hostAndRest, _ := strings.Cut(first.URL(), "@")
	return user + "@" + strings.Replace(hostAndRest, "/", ","+second.Host+"/", 1), first
}
