// Package audienceio holds the filter and the downloads that the console and
// the API both offer for subscribers and imports.
package audienceio

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/internal/sheet"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
)

// Filter reads the list's filter from the query.
func Filter(c echo.Context) audience.Filter {
	return audience.Filter{
		Search: c.QueryParam("search"), Status: audience.Status(c.QueryParam("status")),
		Topic: c.QueryParam("topic"), Language: c.QueryParam("language"),
	}
}

// Chat reads the bot and the chat from the path.
func Chat(c echo.Context) (botID, chatID int64, err error) {
	if botID, err = route.ID(c, "bot"); err == nil {
		chatID, err = route.ChatID(c, "chat")
	}
	return botID, chatID, err
}

// SendSubscribers answers with the filtered list, as CSV or with format=xlsx as a workbook.
func SendSubscribers(c echo.Context, store *audience.Store) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	download := sheet.Download[audience.Subscriber]{
		Filename: fmt.Sprintf("subscribers-of-bot-%d.", botID),
		Headings: []string{"chat_id", "status", "topics", "first_name", "last_name", "username", "language", "timezone", "quiet_hours", "chat_type", "created_at", "attributes"},
		Read:     store.ExportSubscribers(c.Request().Context(), route.Actor(c), botID, Filter(c)),
		Row:      subscriberRow,
	}
	switch format := c.QueryParam("format"); format {
	case "", "csv":
		download.Filename += "csv"
		return download.Send(c.Response())
	case "xlsx":
		download.Filename += "xlsx"
		return download.SendWorkbook(c.Response())
	default:
		return models.Invalid("format", "%.20q is not a format. Use csv or xlsx.", format)
	}
}

func subscriberRow(s audience.Subscriber) []string {
	var attributes []byte
	if len(s.Attributes) > 0 {
		attributes, _ = json.Marshal(s.Attributes) // Strings always encode.
	}
	return []string{
		strconv.FormatInt(s.ChatID, 10), string(s.Status), strings.Join(s.Topics, " "), s.FirstName, s.LastName, s.Username,
		s.Language, s.Timezone, s.QuietHours, string(s.ChatType), sheet.Time(s.CreatedAt), string(attributes),
	}
}

// SendRejections answers with the rejected rows of an import, as CSV.
func SendRejections(c echo.Context, store *audience.Store) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	return sheet.Download[audience.Rejection]{
		Filename: fmt.Sprintf("import-%d-rejected.csv", id),
		Headings: []string{"line", "value", "reason"},
		Read: func(page models.PageRequest) (models.Page[audience.Rejection], error) {
			return store.Rejections(c.Request().Context(), route.Actor(c), id, page)
		},
		Row: func(r audience.Rejection) []string { return []string{strconv.FormatInt(r.Line, 10), r.Value, r.Reason} },
	}.Send(c.Response())
}

// Segment reads the bot and the segment from the path.
func Segment(c echo.Context) (botID, id int64, err error) {
	if botID, err = route.ID(c, "bot"); err == nil {
		id, err = route.ID(c, "id")
	}
	if err == nil && id == 0 {
		err = models.NotFound("segment") // To SaveSegment, zero would mean a new one.
	}
	return botID, id, err
}
