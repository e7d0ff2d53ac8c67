package console

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/openapi"
	"example.com/sluice/views/apidocs"
)

func showAPIReference(c echo.Context) error {
	reference, err := openapi.Reference()
	if err != nil {
		return err
	}
	return write(c, http.StatusOK, uiRequest(c), apidocs.Page(reference))
}
