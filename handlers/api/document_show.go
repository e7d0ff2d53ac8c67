package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/openapi"
	"example.com/sluice/handlers/internal/route"
)

// documentRoutes need no token: the document is the same in every installation.
func documentRoutes() []route.Route {
	return []route.Route{
		route.Get("/openapi.json", route.Anyone, showDocument(echo.MIMEApplicationJSON, openapi.JSON)),
		route.Get("/openapi.yaml", route.Anyone, showDocument("application/yaml", openapi.YAML)),
	}
}

func showDocument(contentType string, read func() ([]byte, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		document, err := read()
		if err != nil {
			return err
		}
		return c.Blob(http.StatusOK, contentType, document)
	}
}
