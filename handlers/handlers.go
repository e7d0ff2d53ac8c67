// Package handlers is Sluice's HTTP side. It mounts the console, the API and
// the routes that belong to neither from one table.
package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"example.com/sluice/handlers/api"
	"example.com/sluice/handlers/console"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/usecases"
	"example.com/sluice/models"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/pool"
	"example.com/sluice/static"
)

// Config is what the handlers call.
type Config struct {
	DB *models.DB
	usecases.Stores
	// HeavyReads is where counts, reports and exports wait for their turn.
	HeavyReads *heavy.Queue
	// FlushJournal returns once the journal has every change so far.
	FlushJournal func(context.Context)
	// Metrics is served to callers with MetricsToken, and to nobody if that is empty.
	Metrics      http.Handler
	MetricsToken string
	// PublicURL is how browsers and Telegram reach Sluice. It may be empty.
	PublicURL string
	// TrustedProxies may say, as loopback may, whom they forward a request for.
	TrustedProxies []netip.Prefix
	Log            *slog.Logger
}

type server struct {
	Config
	console *console.Handler
	api     *api.Handler
}

func newServer(config Config) *server {
	return &server{
		Config:  config,
		console: &console.Handler{Stores: config.Stores, PublicURL: config.PublicURL, WriteOutage: config.DB.WriteOutage},
		api:     &api.Handler{Stores: config.Stores},
	}
}

// New returns the handler of every route.
func New(config Config) http.Handler {
	s := newServer(config)
	e := echo.New()
	e.IPExtractor = clientAddress(config.TrustedProxies, config.Log)
	e.Use(s.observe, secureHeaders, refuseCrossOrigin(config.PublicURL), journalFirst(config.FlushJournal))
	for _, r := range s.routes() {
		r.Handle = queued(config.HeavyReads, r.Handle)
		authenticate := s.console.Authenticate
		if strings.HasPrefix(r.Path, api.Prefix) {
			authenticate = s.api.Authenticate
		}
		e.Add(r.Method, r.Path, r.Guarded(authenticate))
	}
	return e
}

// queued has a request's heavy reads wait for their turn, in the name of its actor.
func queued(queue *heavy.Queue, handle echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.SetRequest(c.Request().WithContext(queue.For(c.Request().Context(), route.Actor(c).Name)))
		return handle(c)
	}
}

// routes is the route table.
func (s *server) routes() []route.Route {
	return slices.Concat(s.console.Routes(), s.api.Routes(), []route.Route{
		route.Post("/webhooks/:bot", route.Anyone, s.webhook).Using(pool.Intake),
		route.Get("/metrics", route.Anyone, s.metrics),
		route.Get("/healthz", route.Anyone, alive),
		route.Get("/readyz", route.Anyone, s.ready).Within(readyTimeout).Using(pool.Readiness),
		route.New(http.MethodHead, "/healthz", route.Anyone, alive),
		route.New(http.MethodHead, "/readyz", route.Anyone, s.ready).Within(readyTimeout).Using(pool.Readiness),
		route.Get(static.Prefix+"*", route.Anyone, middleware.Gzip()(echo.WrapHandler(http.HandlerFunc(static.Serve)))),
	})
}

// fail answers people with a page, and programs with a problem document.
func (s *server) fail(c echo.Context, problem route.Problem) error {
	for _, prefix := range []string{"/api/", "/webhooks/", "/metrics"} {
		if strings.HasPrefix(c.Request().URL.Path, prefix) {
			return api.Fail(c, problem)
		}
	}
	return s.console.Fail(c, problem)
}
