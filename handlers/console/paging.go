package console

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
)

// rowsPerPage is how long a table of broadcasts or of copies is, unless the address gives a limit.
const rowsPerPage = 25

// tablePage is route.Page for such a table.
func tablePage(c echo.Context) (models.PageRequest, error) {
	page, err := route.Page(c)
	page.Limit = cmp.Or(page.Limit, rowsPerPage)
	return page, err
}

// filteredTablePage is route.Filtered for such a table.
func filteredTablePage[Filter any](c echo.Context) (Filter, models.PageRequest, error) {
	filter, page, err := route.Filtered[Filter](c)
	page.Limit = cmp.Or(page.Limit, rowsPerPage)
	return filter, page, err
}
