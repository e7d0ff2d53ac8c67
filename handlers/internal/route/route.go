// Package route holds what the console and the API share: the rows of the
// route table, the reading of parameters and the meaning of errors.
package route

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/pool"
)

// Anyone stands for the permission of a route that needs no sign-in.
const Anyone account.Permission = "anyone"

const (
	defaultMaxBody = 1 << 20
	defaultTimeout = 30 * time.Second
	// answerGrace leaves time to say that a request timed out.
	answerGrace = 5 * time.Second
	actorKey    = "actor"
)

// Route is a row of the route table.
type Route struct {
	Method, Path string
	// Permission is what a caller needs. The use case checks again, and knows about bots.
	Permission account.Permission
	Handle     echo.HandlerFunc
	MaxBody    int64
	Timeout    time.Duration
	// Share is whose connections to the database the route uses.
	Share pool.Share
	// WhyWithoutSeen is the reason that a changing route of the console carries nothing of what the person saw.
	WhyWithoutSeen string
}

// New returns a route with a body limit of 1 MiB and a timeout of 30 s.
func New(method, path string, permission account.Permission, handle echo.HandlerFunc) Route {
	return Route{Method: method, Path: path, Permission: permission, Handle: handle, MaxBody: defaultMaxBody, Timeout: defaultTimeout}
}

// Get is New for GET.
func Get(path string, permission account.Permission, handle echo.HandlerFunc) Route {
	return New(http.MethodGet, path, permission, handle)
}

// Post is New for POST.
func Post(path string, permission account.Permission, handle echo.HandlerFunc) Route {
	return New(http.MethodPost, path, permission, handle)
}

// Put is New for PUT.
func Put(path string, permission account.Permission, handle echo.HandlerFunc) Route {
	return New(http.MethodPut, path, permission, handle)
}

// Patch is New for PATCH.
func Patch(path string, permission account.Permission, handle echo.HandlerFunc) Route {
	return New(http.MethodPatch, path, permission, handle)
}

// Delete is New for DELETE.
func Delete(path string, permission account.Permission, handle echo.HandlerFunc) Route {
	return New(http.MethodDelete, path, permission, handle)
}

// Limit sets the largest body, in bytes.
func (r Route) Limit(bytes int64) Route {
	r.MaxBody = bytes
	return r
}

// Within sets how long reading, handling and answering may take together.
func (r Route) Within(timeout time.Duration) Route {
	r.Timeout = timeout
	return r
}

// Using gives the route connections that other requests cannot take.
func (r Route) Using(share pool.Share) Route {
	r.Share = share
	return r
}

// WithoutSeen excuses a changing route of the console from carrying what the person saw.
func (r Route) WithoutSeen(why string) Route {
	r.WhyWithoutSeen = why
	return r
}

// Authenticate returns who makes a request, or CodeUnauthorized.
type Authenticate func(echo.Context) (account.Actor, error)

// Guarded returns the route's handler behind its timeout, permission and body limit.
func (r Route) Guarded(authenticate Authenticate) echo.HandlerFunc {
	return func(c echo.Context) error {
		deadline := time.Now().Add(r.Timeout)
		ctx, cancel := context.WithDeadline(pool.For(c.Request().Context(), r.Share), deadline)
		defer cancel()
		request := c.Request().WithContext(ctx)
		c.SetRequest(request)
		// These fail only where there is no connection to wait for.
		connection := http.NewResponseController(c.Response().Writer)
		_ = connection.SetReadDeadline(deadline.Add(answerGrace))
		_ = connection.SetWriteDeadline(deadline.Add(2 * answerGrace))

		if r.Permission != Anyone {
			actor, err := authenticate(c)
			if err != nil {
				return err
			}
			c.Set(actorKey, actor)
			if err := actor.RequirePermission(r.Permission); err != nil {
				return err
			}
		}

		if request.ContentLength > r.MaxBody {
			return &http.MaxBytesError{Limit: r.MaxBody}
		}
		request.Body = http.MaxBytesReader(c.Response().Writer, request.Body, r.MaxBody)
		return r.Handle(c)
	}
}

// SetSeen notes what the request's actor was shown, for the use case to check.
func SetSeen(c echo.Context, seen string) {
	actor := Actor(c)
	actor.Seen = models.Seen(seen)
	c.Set(actorKey, actor)
}

// Actor returns who makes the request. It is anonymous on a route for Anyone.
func Actor(c echo.Context) account.Actor {
	actor, _ := c.Get(actorKey).(account.Actor)
	return actor
}
