// Package sheetexport serves the rows of a broadcast's sheet as CSV, to the console and the API alike.
package sheetexport

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/internal/sheet"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
)

// Route streams the rows, or those that the query's "only" picks, each with why it gets nothing.
func Route(broadcasts *broadcast.Store) route.Route {
	return route.Get("/broadcasts/:id/sheet/rows.csv", account.ExportSubscribers, route.WithID("id", func(c echo.Context, id int64) error {
		b, err := broadcasts.Get(c.Request().Context(), route.Actor(c), id)
		if err != nil {
			return err
		}
		var columns []string
		if b.Sheet != nil {
			columns = b.Sheet.Names()
		}
		headings := []string{"line", "chat_id", "included", "cause", "reason"}
		for _, column := range columns {
			headings = append(headings, content.RowPrefix+column)
		}
		return sheet.Download[audience.SheetRow]{
			Filename: fmt.Sprintf("broadcast-%d-rows.csv", id),
			Headings: headings,
			Read: func(ctx context.Context, page models.PageRequest) (models.Page[audience.SheetRow], error) {
				return broadcasts.ExportSheetRows(ctx, route.Actor(c), b, audience.RowChoice(c.QueryParam("only")), page)
			},
			Row: func(row audience.SheetRow) []string { return cells(row, columns) },
		}.Send(c.Request().Context(), c.Response())
	})).Within(30 * time.Minute)
}

func cells(row audience.SheetRow, columns []string) []string {
	reason := row.Reason
	if !row.Detail.IsZero() {
		reason = i18n.T("%s: %s", reason, row.Detail)
	}
	all := []string{strconv.FormatInt(row.Line, 10), sheet.OptionalID(row.ChatID), strconv.FormatBool(row.Included), string(row.Cause), reason.String()}
	for _, column := range columns {
		all = append(all, row.Values[column])
	}
	return all
}
