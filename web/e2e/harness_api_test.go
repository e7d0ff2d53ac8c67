package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

// apiClient calls the JSON API of one server, and follows it through restarts.
// Its types are written apart from Sluice's, so that a renamed field fails a test.
type apiClient struct {
	t      testing.TB
	server *server
	token  string
}

type answer struct {
	t      testing.TB
	status int
	header http.Header
	body   []byte
}

// object is a JSON body with no type of its own.
type object map[string]any

var httpClient = &http.Client{Timeout: patience}

// api returns a client that calls the server with a token.
func (s *server) api(token string) apiClient { return apiClient{t: s.t, server: s, token: token} }

// call sends a request below /api/v1 and returns the answer, whatever its status.
// An io.Reader goes as it is, and any other body as JSON. Headers are names and values in turn.
func (c apiClient) call(method, path string, body any, headers ...string) answer {
	c.t.Helper()
	content, raw := body.(io.Reader)
	if !raw && body != nil {
		encoded, err := json.Marshal(body)
		require.NoError(c.t, err)
		content = bytes.NewReader(encoded)
		headers = append([]string{"Content-Type", "application/json"}, headers...)
	}
	return fetch(c.t, method, c.server.url+"/api/v1"+path, content, append([]string{"Authorization", "Bearer " + c.token}, headers...)...)
}

func (c apiClient) get(path string) answer {
	c.t.Helper()
	return c.call(http.MethodGet, path, nil)
}

func (c apiClient) post(path string, body any) answer {
	c.t.Helper()
	return c.call(http.MethodPost, path, body)
}

func (c apiClient) put(path string, body any) answer {
	c.t.Helper()
	return c.call(http.MethodPut, path, body)
}

func fetch(t testing.TB, method, url string, body io.Reader, headers ...string) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, body)
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := httpClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return answer{t: t, status: response.StatusCode, header: response.Header, body: content}
}

// ok requires any 2xx.
func (a answer) ok() {
	a.t.Helper()
	require.Equal(a.t, 2, a.status/100, "status %d: %s", a.status, a.body)
}

// refused requires a problem document with the status, and returns its detail.
func (a answer) refused(status int) string {
	a.t.Helper()
	require.Equal(a.t, status, a.status, "%s", a.body)
	require.Contains(a.t, a.header.Get("Content-Type"), "application/problem+json")
	var problem struct {
		Detail string `json:"detail"`
	}
	require.NoError(a.t, json.Unmarshal(a.body, &problem))
	return problem.Detail
}

// decode requires any 2xx, and reads the body.
func decode[T any](a answer) T {
	a.t.Helper()
	a.ok()
	var value T
	require.NoError(a.t, json.Unmarshal(a.body, &value), "%s", a.body)
	return value
}
