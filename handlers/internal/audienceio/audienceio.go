// Package audienceio holds the filter and the downloads that the console and
// the API both offer for subscribers and imports.
package audienceio

import (
	"cmp"
	"context"
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/internal/sheet"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/subscriber"
)

// Chat reads the bot and the chat from the path.
func Chat(c echo.Context) (botID, chatID int64, err error) {
	if botID, err = route.ID(c, "bot"); err == nil {
		chatID, err = route.ChatID(c, "chat")
	}
	return botID, chatID, err
}

// SendSubscribers answers with the filtered list, as CSV or with format=xlsx as a workbook.
func SendSubscribers(c echo.Context, store *subscriber.Store, audiences *audience.Store, sel audience.Selection) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	filter, err := audiences.ListFilter(c.Request().Context(), route.Actor(c), botID, sel)
	if err != nil {
		return err
	}
	file, err := importer.NewListFile(c.Request().Context(), store, route.Actor(c), botID, filter)
	if err != nil {
		return err
	}
	download := sheet.Download[subscriber.Subscriber]{
		Filename: fmt.Sprintf("subscribers-of-bot-%d.", botID),
		Headings: file.Headings(),
		Read: func(ctx context.Context, page models.PageRequest) (models.Page[subscriber.Subscriber], error) {
			return store.ExportList(ctx, route.Actor(c), botID, filter, page)
		},
		Row: file.Row,
	}
	switch format := c.QueryParam("format"); format {
	case "", "csv":
		download.Filename += "csv"
		return download.Send(c.Request().Context(), c.Response())
	case "xlsx":
		download.Filename += "xlsx"
		return download.SendWorkbook(c.Request().Context(), c.Response())
	default:
		return models.Invalid("format", "%.20q is not a format. Use csv or xlsx.", format)
	}
}

// RemarkKind reads from the query which of an import's rows are wanted.
func RemarkKind(c echo.Context) importer.RemarkKind {
	return cmp.Or(importer.RemarkKind(c.QueryParam("kind")), importer.RowRejected)
}

// SendRejections answers with the rejected rows of an import, or those of another kind, as CSV.
func SendRejections(c echo.Context, store *importer.Store) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	ctx, actor, kind := c.Request().Context(), route.Actor(c), RemarkKind(c)
	file, err := store.RemarksFile(ctx, actor, id, kind)
	if err != nil {
		return err
	}
	return sheet.Download[importer.Remark]{
		Filename: fmt.Sprintf("import-%d-%s.csv", id, kind),
		Headings: file.Headings,
		Read: func(ctx context.Context, page models.PageRequest) (models.Page[importer.Remark], error) {
			return store.Remarks(ctx, actor, id, kind, page)
		},
		Row: file.Row,
	}.Send(ctx, c.Response())
}

// Segment reads the bot and the segment from the path.
func Segment(c echo.Context) (botID, id int64, err error) {
	if botID, err = route.ID(c, "bot"); err == nil {
		id, err = route.ID(c, "id")
	}
	if err == nil && id == 0 {
		err = models.NotFound("There is no such segment.") // To SaveSegment, zero would mean a new one.
	}
	return botID, id, err
}
