package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
)

// answerShortList pages a list that is small enough to read whole, so that a
// client can walk it like any other. Its keys are positions.
func answerShortList[T any](c echo.Context, items []T, err error) error {
	if err != nil {
		return err
	}
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	var end int64
	page, err := models.ReadPage(request, 0, func(T) int64 { return end }, func(after int64, limit int) ([]T, error) {
		rest := items[min(max(after, 0), int64(len(items))):]
		// ReadPage asks for one more than it returns.
		end = int64(len(items) - len(rest) + limit - 1)
		return rest[:min(limit, len(rest))], nil
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}
