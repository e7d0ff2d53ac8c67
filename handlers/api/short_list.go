package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
)

// answerShortList pages a list that is small enough to read whole, so that a
// client can walk it like any other.
func answerShortList[T any](c echo.Context, items []T, err error) error {
	if err != nil {
		return err
	}
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	page, err := models.PageOf(request, items)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}
