package console

import (
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/labstack/echo/v4"
)

// pageBehind returns the nearest page above an address that only takes forms. A
// refused form leaves such an address in the browser, and a sign-in, a bookmark
// or the history then asks for it as a page.
func pageBehind(c echo.Context) string {
	address := url.URL{Path: c.Request().URL.Path, RawQuery: c.Request().URL.RawQuery}
	routes := c.Echo().Routes()
	for pattern := c.Path(); address.Path != "/"; pattern = path.Dir(pattern) {
		if slices.ContainsFunc(routes, func(r *echo.Route) bool { return r.Method == http.MethodGet && r.Path == pattern }) {
			break
		}
		address.Path = path.Dir(address.Path)
	}
	return localAddress(address.String())
}
