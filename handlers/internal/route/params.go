package route

import (
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
)

// ID reads a number from the path. Anything else there is CodeNotFound.
func ID(c echo.Context, name string) (int64, error) {
	id, err := strconv.ParseInt(c.Param(name), 10, 64)
	if err != nil {
		return 0, models.Refuse(models.CodeNotFound, "There is nothing at this address: its %s must be a number.", name)
	}
	return id, nil
}

// Int reads a whole number from the form or the query. An empty one is zero.
func Int(c echo.Context, name string) (int64, error) {
	text := strings.TrimSpace(c.Request().PostForm.Get(name))
	if text == "" {
		text = strings.TrimSpace(c.QueryParam(name))
	}
	if text == "" {
		return 0, nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, models.Invalid(name, "The %s must be a whole number.", strings.ReplaceAll(name, "_", " "))
	}
	return number, nil
}

// Page reads "limit" and "after" from the query.
func Page(c echo.Context) (models.PageRequest, error) {
	limit, err := Int(c, "limit")
	return models.PageRequest{Limit: int(limit), After: c.QueryParam("after")}, err
}
