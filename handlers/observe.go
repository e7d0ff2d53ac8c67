package handlers

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/heavy"
)

// A proxy's request id is kept if it is harmless in a log and a page.
var plainRequestID = regexp.MustCompile(`^[\w-]{8,64}$`)

// observe gives a request its id, answers its error and logs it.
func (s *server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		started := time.Now()
		id := c.Request().Header.Get(echo.HeaderXRequestID)
		if !plainRequestID.MatchString(id) {
			id = rand.Text()[:16]
		}
		c.Response().Header().Set(echo.HeaderXRequestID, id)
		// This ends when the client leaves; the route's own context, with the route.
		connection := c.Request().Context()

		err := recovered(next, c)
		cutShort := err != nil && c.Response().Committed
		if err != nil && !cutShort {
			if errors.Is(err, heavy.ErrBusy) {
				c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(int(heavy.RetryAfter.Seconds())))
			}
			err = errors.Join(err, s.fail(c, route.Explain(c, err)))
		}

		status, level := c.Response().Status, slog.LevelInfo
		attrs := []slog.Attr{
			slog.String("request_id", id), slog.String("method", c.Request().Method),
			// The pattern, not the address: that can hold a set-up token, a chat id or a search.
			slog.String("route", c.Path()),
			slog.Int("status", status), slog.Duration("took", time.Since(started)),
			slog.String("actor", route.Actor(c).Name),
		}
		for _, name := range []string{"id", "bot"} {
			if number, err := strconv.ParseInt(c.Param(name), 10, 64); err == nil {
				attrs = append(attrs, slog.Int64(name, number))
			}
		}
		switch {
		case errors.Is(err, heavy.ErrBusy):
			level, attrs = slog.LevelWarn, append(attrs, slog.String("error", "the queue of heavy reads is full"))
		case err != nil && (cutShort || status >= http.StatusInternalServerError) && connection.Err() == nil:
			level, attrs = slog.LevelError, append(attrs, slog.String("error", err.Error()))
		case c.Request().Method == http.MethodGet && status < http.StatusBadRequest:
			// Open pages refresh every second, and would bury the rest.
			level = slog.LevelDebug
		}
		s.Log.LogAttrs(connection, level, "request", attrs...)

		if cutShort {
			// Breaking the connection keeps half an export from passing for a whole one.
			panic(http.ErrAbortHandler)
		}
		return nil
	}
}

func recovered(handle echo.HandlerFunc, c echo.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return handle(c)
}
