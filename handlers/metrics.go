package handlers

import (
	"crypto/subtle"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
)

// metrics has a token of its own: it opens nothing else, and can be checked
// while the database is down.
func (s *server) metrics(c echo.Context) error {
	sent := c.Request().Header.Get(echo.HeaderAuthorization)
	if s.MetricsToken == "" || subtle.ConstantTimeCompare([]byte(sent), []byte("Bearer "+s.MetricsToken)) != 1 {
		return models.Refuse(models.CodeUnauthorized, `Set SLUICE_METRICS_TOKEN on the server, and send it in the header "Authorization: Bearer TOKEN".`)
	}
	s.Metrics.ServeHTTP(c.Response(), c.Request())
	return nil
}
