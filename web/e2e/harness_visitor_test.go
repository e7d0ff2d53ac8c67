package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"
)

// visitor posts the console's forms and keeps its cookies, at less cost than a browser.
type visitor struct {
	server *server
	client *http.Client
	// forwardedFor is what a proxy on loopback would say of the visitor.
	forwardedFor string
}

func (s *server) visitor() visitor {
	s.t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(s.t, err)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return visitor{server: s, client: &http.Client{Jar: jar, Timeout: patience, CheckRedirect: stay}}
}

func (v visitor) from(forwardedFor string) visitor {
	v.forwardedFor = forwardedFor
	return v
}

func (v visitor) submit(path string, form url.Values) answer {
	v.server.t.Helper()
	return v.request(http.MethodPost, path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func (v visitor) get(path string, headers ...string) answer {
	v.server.t.Helper()
	return v.request(http.MethodGet, path, "", headers...)
}

// page returns what a path shows, past any redirects.
func (v visitor) page(path string, headers ...string) *goquery.Document {
	v.server.t.Helper()
	got := v.get(path, headers...)
	if next := got.header.Get("Location"); next != "" {
		return v.page(next, headers...)
	}
	return got.page()
}

func (a answer) page() *goquery.Document {
	a.t.Helper()
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(a.body))
	require.NoError(a.t, err)
	return page
}

// formFields returns what a browser would send for a form that nobody has touched.
func formFields(form *goquery.Selection) url.Values {
	fields := url.Values{}
	for _, field := range form.Find("input[name], textarea[name], select[name]").Not("[type=checkbox]:not([checked]), [type=radio]:not([checked])").EachIter() {
		value := field.AttrOr("value", field.Text())
		if field.Is("select") {
			value = field.Find("option[selected]").AttrOr("value", field.Find("option").AttrOr("value", ""))
		}
		fields.Add(field.AttrOr("name", ""), value)
	}
	return fields
}

// request takes its headers as names and values in turn.
func (v visitor) request(method, path, sent string, headers ...string) answer {
	t := v.server.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, v.server.url+path, strings.NewReader(sent))
	require.NoError(t, err)
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	if v.forwardedFor != "" {
		request.Header.Set("X-Forwarded-For", v.forwardedFor)
	}
	response, err := v.client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return answer{t: t, status: response.StatusCode, header: response.Header, body: body}
}

// tryPassword returns the status of a sign-in, which is 303 if it succeeded.
func (v visitor) tryPassword(username, password string) int {
	v.server.t.Helper()
	return v.submit("/sign-in", url.Values{"username": {username}, "password": {password}}).status
}

// newAdmin creates an admin and signs them in.
func (s *server) newAdmin(username string) visitor {
	s.t.Helper()
	s.shell.typing(testPassword).output("user", "create", "--username", username, "--role", "admin")
	admin := s.visitor()
	require.Equal(s.t, http.StatusSeeOther, admin.tryPassword(username, testPassword))
	return admin
}
