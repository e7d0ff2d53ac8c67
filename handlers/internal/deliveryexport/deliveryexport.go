// Package deliveryexport serves a broadcast's deliveries as CSV, to the console and the API alike.
package deliveryexport

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/internal/sheet"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// Route streams the copies, or those whose status the query names.
func Route(broadcasts *broadcast.Store) route.Route {
	return route.Get("/broadcasts/:id/deliveries.csv", account.ExportSubscribers, route.WithID("id", func(c echo.Context, id int64) error {
		return sheet.Download[outbox.Delivery]{
			Filename: fmt.Sprintf("broadcast-%d-deliveries.csv", id),
			Headings: []string{"chat_id", "status", "reason", "explanation", "detail", "attempts", "version", "language", "message_id", "may_have_arrived", "changed_at", "values", "amendment", "corrected_version"},
			Read: func(ctx context.Context, page models.PageRequest) (models.Page[outbox.Delivery], error) {
				return broadcasts.ExportDeliveries(ctx, route.Actor(c), id, outbox.Status(c.QueryParam("status")), page)
			},
			Row: row,
		}.Send(c.Request().Context(), c.Response())
	})).Within(30 * time.Minute)
}

func row(d outbox.Delivery) []string {
	chat := strconv.FormatInt(d.ChatID, 10)
	if subscriber.Erased(d.ChatID) {
		chat = "erased"
	}
	var corrected string
	if d.CorrectedVersion > 0 {
		corrected = strconv.Itoa(d.CorrectedVersion)
	}
	return []string{
		chat, string(d.Status), string(d.Reason), d.Explain().What.String(), d.Detail, strconv.Itoa(d.Attempts), strconv.Itoa(d.Version),
		d.Language, sheet.OptionalID(d.MessageID), strconv.FormatBool(d.MayHaveArrived), sheet.Time(d.ChangedAt), valuesCell(d.Values),
		string(d.AmendmentResult), corrected,
	}
}

// valuesCell is a JSON object, or empty for a copy that showed no value.
func valuesCell(values content.StoredValues) string {
	if len(values) == 0 {
		return ""
	}
	var cell strings.Builder
	encoder := json.NewEncoder(&cell)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(values) // Strings always encode.
	return strings.TrimSpace(cell.String())
}
