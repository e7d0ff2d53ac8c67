package apptest

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/account"
)

// Client keeps cookies and follows no redirects.
type Client struct {
	// Header goes with every request.
	Header http.Header
	// User is who App.SignIn signed in.
	User account.User
	app  *App
	http *http.Client
}

// Stranger returns a client that is not signed in.
func (a *App) Stranger() *Client {
	jar, err := cookiejar.New(nil)
	require.NoError(a.t, err)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{Header: http.Header{}, app: a, http: &http.Client{Jar: jar, CheckRedirect: stay}}
}

// Get asks for a path.
func (c *Client) Get(path string) Answer { return c.Do(http.MethodGet, path, "", nil) }

// Post submits a form.
func (c *Client) Post(path string, form url.Values) Answer {
	return c.Do(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

// JSON calls the API. The path is without /api/v1.
func (c *Client) JSON(method, path, body string) Answer {
	return c.Do(method, "/api/v1"+path, "application/json", strings.NewReader(body))
}

// Do makes any request. One to the API is held to the OpenAPI document.
func (c *Client) Do(method, path, contentType string, body io.Reader) Answer {
	t := c.app.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, c.app.URL+path, body)
	require.NoError(t, err)
	request.Header.Set("Content-Type", contentType)
	maps.Copy(request.Header, c.Header)
	var sent bytes.Buffer
	if body != nil && contentType == "application/json" {
		_, err = sent.ReadFrom(body)
		require.NoError(t, err)
		request.Body = io.NopCloser(bytes.NewReader(sent.Bytes()))
	}
	response, err := c.http.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	answer := Answer{Status: response.StatusCode, Header: response.Header, Body: string(text), t: t}
	assert.NoError(t, c.app.conforms(request, sent.Bytes(), answer), "%s %s differs from the OpenAPI document", method, path)
	return answer
}

// Answer is a response, read to its end.
type Answer struct {
	Status int
	Header http.Header
	Body   string
	t      *testing.T
}

// Location is where a redirect leads.
func (a Answer) Location() string { return a.Header.Get("Location") }

// Find queries a page.
func (a Answer) Find(selector string) *goquery.Selection {
	page, err := goquery.NewDocumentFromReader(strings.NewReader(a.Body))
	require.NoError(a.t, err)
	return page.Find(selector)
}

// Text returns the words that selector finds, with single spaces between them.
func (a Answer) Text(selector string) string {
	return strings.Join(strings.Fields(a.Find(selector).Text()), " ")
}

// Refusal returns the message with which a page refuses.
func (a Answer) Refusal() string { return a.Text("[data-refusal]") }

// Decode reads a JSON answer that must have the given status.
func Decode[T any](a Answer, status int) (value T) {
	a.t.Helper()
	require.Equal(a.t, status, a.Status, a.Body)
	require.NoError(a.t, json.Unmarshal([]byte(a.Body), &value))
	return value
}
