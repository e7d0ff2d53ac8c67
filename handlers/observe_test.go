package handlers

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/route"
)

// fetch serves one route of the test's own inside the real frame, and requests it.
func fetch(t *testing.T, timeout time.Duration, handle echo.HandlerFunc) (status int, body string, err error) {
	t.Parallel()
	e := echo.New()
	e.Use(newServer(Config{Log: slog.New(slog.DiscardHandler)}).observe)
	e.GET("/", route.Get("/", route.Anyone, handle).Within(timeout).Guarded(nil))
	server := httptest.NewServer(e)
	defer server.Close()

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	require.NoError(t, err)
	response, err := server.Client().Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

func TestDownloadThatFailsHalfWayDoesNotLookWhole(t *testing.T) {
	_, _, err := fetch(t, time.Minute, func(c echo.Context) error {
		err := c.String(http.StatusOK, "the first rows\n")
		c.Response().Flush()
		return errors.Join(err, errors.New("the database went away"))
	})
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestPanicIsAnOrdinaryFault(t *testing.T) {
	status, body, err := fetch(t, time.Minute, func(echo.Context) error { panic("a private detail") })
	require.NoError(t, err)
	require.Equal(t, http.StatusInternalServerError, status)
	require.NotContains(t, body, "a private detail")
}

func TestSlowRouteIsStoppedAndSaysSo(t *testing.T) {
	status, body, err := fetch(t, time.Millisecond, func(c echo.Context) error {
		<-c.Request().Context().Done()
		return c.Request().Context().Err()
	})
	require.NoError(t, err)
	require.Equal(t, http.StatusServiceUnavailable, status)
	require.Contains(t, body, "took too long")
}
