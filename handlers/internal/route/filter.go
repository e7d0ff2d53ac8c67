package route

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
)

// Filtered reads the request for a page of a list, and the list's filter from
// the query, by the "query" tags of Filter.
func Filtered[Filter any](c echo.Context) (filter Filter, page models.PageRequest, err error) {
	if err := new(echo.DefaultBinder).BindQueryParams(c, &filter); err != nil {
		return filter, page, models.Invalid("", "A filter has a value of the wrong kind: ids are whole numbers, and switches are true or false.")
	}
	page, err = Page(c)
	return filter, page, err
}
