package route

import (
	"cmp"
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

// ChatID reads a chat's id from the path, the form or the query. An empty one is zero.
func ChatID(c echo.Context, name string) (int64, error) {
	if text := c.Param(name); text != "" {
		if _, err := ID(c, name); err != nil {
			return 0, err
		}
		return models.ReadChatID("chat_id", text)
	}
	if text := field(c, name); text != "" {
		return models.ReadChatID(name, text)
	}
	return 0, nil
}

func field(c echo.Context, name string) string {
	return cmp.Or(strings.TrimSpace(c.Request().PostForm.Get(name)), strings.TrimSpace(c.QueryParam(name)))
}

// Int reads a whole number from the form or the query. An empty one is zero.
func Int(c echo.Context, name string) (int64, error) {
	text := field(c, name)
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
