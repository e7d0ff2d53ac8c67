package e2e

import (
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"
)

var (
	numbers   = regexp.MustCompile(`-?\d+`)
	notAPage  = regexp.MustCompile(`^/(static|api|media)/|\.(csv|json|yaml)|export`)
	pageLinks = []struct{ selector, attribute string }{{"a[href]", "href"}, {"[hx-get]", "hx-get"}}
)

// benchPages follows every link of the console as an admin, and times one page
// of each kind. The parts that a page loads after it is shown are timed apart.
func benchPages(b *testing.B, table *scoreboard, site site, server *server) {
	const password = "a made-up password"
	site.typing(password).output("user", "create", "--username", "bench", "--role", "admin")
	jar, err := cookiejar.New(nil)
	require.NoError(b, err)
	client := &http.Client{Jar: jar}
	visit := func(method, address string, form url.Values) (page *goquery.Document) {
		request, err := http.NewRequestWithContext(b.Context(), method, server.url+address, strings.NewReader(form.Encode()))
		require.NoError(b, err)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := client.Do(request)
		require.NoError(b, err)
		defer response.Body.Close()
		require.Less(b, response.StatusCode, 500, address)
		require.NotEqual(b, "/sign-in", response.Request.URL.Path)
		page, err = goquery.NewDocumentFromReader(response.Body)
		require.NoError(b, err)
		return page
	}
	visit(http.MethodPost, "/sign-in", url.Values{"username": {"bench"}, "password": {password}})

	pages, parts := map[string]time.Duration{}, map[string]time.Duration{}
	seen := map[string]bool{}
	queue := []string{"/", "/bots/1/subscribers?search=reader+1005", "/bots/1/subscribers?status=blocked", "/bots/1/subscribers?language=ja"}
	for ; len(queue) > 0; queue = queue[1:] {
		address, kind := queue[0], numbers.ReplaceAllString(queue[0], "N")
		if seen[kind] || notAPage.MatchString(address) {
			continue
		}
		seen[kind] = true
		var page *goquery.Document
		took := timed(func() { page = visit(http.MethodGet, address, nil) })
		if page.Find("main").Length() > 0 {
			pages[kind] = took
		} else {
			parts[kind] = took
		}
		for _, link := range pageLinks {
			for _, element := range page.Find(link.selector).EachIter() {
				if target, _, _ := strings.Cut(element.AttrOr(link.attribute, ""), "#"); strings.HasPrefix(target, "/") {
					queue = append(queue, target)
				}
			}
		}
	}
	slowest := func(times map[string]time.Duration) string {
		return slices.MaxFunc(slices.Collect(maps.Keys(times)), func(a, b string) int { return int(times[a] - times[b]) })
	}
	page := slowest(pages)
	table.judge("… the slowest console page", "< 200 ms", pages[page] < 200*time.Millisecond, "%s (`%s`, of %d)", milliseconds(pages[page]), page, len(pages))
	if len(parts) > 0 {
		part := slowest(parts)
		table.note("… the slowest part that a page loads later", "%s (`%s`, of %d)", milliseconds(parts[part]), part, len(parts))
	}
	b.Logf("pages: %v\nparts: %v", pages, parts)
}
