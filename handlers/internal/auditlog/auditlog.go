// Package auditlog reads the audit log for the console and the API, which take the same query.
package auditlog

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/handlers/internal/sheet"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

// ExportTimeout is how long a download may take.
const ExportTimeout = 10 * time.Minute

// Page reads the page of entries that the query asks for.
func Page(c echo.Context, accounts *account.Store) (models.Page[account.AuditEntry], error) {
	filter, filterErr := readFilter(c)
	page, pageErr := route.Page(c)
	if err := cmp.Or(filterErr, pageErr); err != nil {
		return models.Page[account.AuditEntry]{}, err
	}
	return accounts.AuditLog(c.Request().Context(), route.Actor(c), filter, page)
}

// Export answers with every entry that the query lets through, as CSV.
func Export(accounts *account.Store) echo.HandlerFunc {
	return func(c echo.Context) error {
		filter, err := readFilter(c)
		if err != nil {
			return err
		}
		return sheet.Download[account.AuditEntry]{
			Filename: "sluice-audit.csv",
			Headings: []string{"id", "at", "actor", "via", "action", "summary", "bot_id", "broadcast_id", "chat_id"},
			Read: func(ctx context.Context, page models.PageRequest) (models.Page[account.AuditEntry], error) {
				return accounts.ExportAuditLog(ctx, route.Actor(c), filter, page)
			},
			Row: func(e account.AuditEntry) []string {
				return []string{
					strconv.FormatInt(e.ID, 10), sheet.Time(e.At), e.Actor, string(e.Via), string(e.Action), e.Summary,
					sheet.OptionalID(e.BotID), sheet.OptionalID(e.BroadcastID), sheet.OptionalID(e.ChatID),
				}
			},
		}.Send(c.Request().Context(), c.Response())
	}
}

func readFilter(c echo.Context) (account.AuditFilter, error) {
	filter := account.AuditFilter{
		Actor: c.QueryParam("actor"), Search: c.QueryParam("search"),
		Action: c.QueryParam("action"), Via: account.Via(c.QueryParam("via")),
	}
	var errs [5]error
	filter.BotID, errs[0] = route.Int(c, "bot_id")
	filter.BroadcastID, errs[1] = route.Int(c, "broadcast_id")
	filter.ChatID, errs[2] = route.ChatID(c, "chat_id")
	filter.From, errs[3] = readBound(c, "from", 0)
	filter.Until, errs[4] = readBound(c, "until", 1)
	return filter, cmp.Or(errs[:]...)
}

// readBound reads a moment. A bare date means midnight, daysLater, in the query's time zone.
func readBound(c echo.Context, name string, daysLater int) (time.Time, error) {
	text := c.QueryParam(name)
	if moment, err := time.Parse(time.RFC3339, text); err == nil || text == "" {
		return moment, nil
	}
	zone, err := bot.TypedZone(cmp.Or(c.QueryParam("timezone"), "UTC"))
	if err != nil {
		return time.Time{}, err
	}
	day, err := time.ParseInLocation(time.DateOnly, text, zone)
	if err != nil {
		return time.Time{}, models.Invalid(name, "%q must be a date such as 2030-01-31, or an RFC 3339 time.", name)
	}
	return day.AddDate(0, 0, daysLater), nil
}
