package e2e

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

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
	t := v.server.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, v.server.url+path, strings.NewReader(form.Encode()))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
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
