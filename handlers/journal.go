package handlers

import (
	"context"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
)

// journalFirst holds back the answer to a change until the journal has it, so
// that no confirmed opt-out or revocation is lost along with the database.
// Intake does so itself for a webhook, once for all the calls that share a transaction.
func journalFirst(flush func(context.Context)) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if method := c.Request().Method; method != http.MethodGet && method != http.MethodHead && !strings.HasPrefix(c.Path(), "/webhooks/") {
				c.Response().Before(func() {
					if c.Response().Status < http.StatusBadRequest {
						flush(c.Request().Context())
					}
				})
			}
			return next(c)
		}
	}
}
