package console

import (
	"strconv"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

// leftOutShown is how many of the rows that get nothing the sheet's own page lists.
const leftOutShown = 10

func (h *Handler) sheetPage(c echo.Context) error { return h.renderSheet(c, nil) }

func (h *Handler) renderSheet(c echo.Context, question *importer.SheetQuestion) error {
	b, err := h.pathBroadcast(c)
	if err != nil {
		return err
	}
	if b.Sheet == nil && b.Status != outbox.BroadcastDraft {
		return h.leaveDraft(c, b)
	}
	sender, err := h.Bots.Get(ctx(c), actor(c), b.BotID)
	if err != nil {
		return err
	}
	return h.render(c, broadcasts.Sheet(broadcasts.SheetProps{Broadcast: b, InSandbox: sender.Sandbox, Question: question}))
}

func (h *Handler) sheetReport(c echo.Context, id int64) (err error) {
	var p broadcasts.SheetReportProps
	if p.Report, err = h.Broadcasts.SheetReport(ctx(c), actor(c), id); err != nil {
		return err
	}
	if len(p.Report.LeftOut) > 0 {
		p.SheetRowsProps, err = h.sheetRows(c, audience.RowsLeftOut, models.PageRequest{Limit: leftOutShown})
	} else {
		// Finding that no row is left out would read them all again.
		p.Broadcast, err = h.pathBroadcast(c)
	}
	if err != nil {
		return err
	}
	if p.Broadcast.AwaitsConfirmation() && p.Broadcast.Version > 0 {
		preflight, err := h.Broadcasts.Preflight(ctx(c), actor(c), id)
		if err != nil {
			return err
		}
		p.Blockers = preflight.SheetBlockers
	}
	return h.render(c, broadcasts.SheetReport(p))
}

func (h *Handler) listSheetRows(c echo.Context) error {
	page, err := tablePage(c)
	if err != nil {
		return err
	}
	p, err := h.sheetRows(c, audience.RowChoice(c.QueryParam("only")), page)
	if err != nil {
		return err
	}
	return h.render(c, broadcasts.SheetRows(p))
}

func (h *Handler) sheetRows(c echo.Context, only audience.RowChoice, page models.PageRequest) (p broadcasts.SheetRowsProps, err error) {
	if p.Broadcast, err = h.pathBroadcast(c); err != nil {
		return p, err
	}
	p.Only, p.After = only, page.After
	p.Rows, err = h.Broadcasts.SheetRows(ctx(c), actor(c), p.Broadcast.ID, only, page)
	return p, err
}

func (h *Handler) sheetBubble(c echo.Context) error {
	b, err := h.pathBroadcast(c)
	if err != nil {
		return err
	}
	if b.Sheet == nil {
		return models.NotFound("The sheet has been removed. Load the page again.")
	}
	number, err := route.Int(c, "version")
	if err != nil {
		return err
	}
	version, err := h.versionOrNone(c, b.ID, int(number))
	if err != nil {
		return err
	}
	row, err := h.shownRow(c, b.ID)
	if err != nil {
		return err
	}
	return h.render(c, broadcasts.SheetBubble(b, version, row))
}

// shownRow reads the row that a pager asks for. Its field is sent at each key, so what is no line is no error.
func (h *Handler) shownRow(c echo.Context, id int64) (row parts.ShownRow, err error) {
	row.Asked = c.FormValue("line")
	line, err := strconv.ParseUint("0"+withoutSeparators(row.Asked), 10, 31)
	if err != nil {
		return row, nil //nolint:nilerr // The row's absence is the answer.
	}
	if row.RowSample, err = h.Broadcasts.RowSample(ctx(c), actor(c), id, int64(line)); models.CodeOf(err) == models.CodeNotFound {
		return parts.ShownRow{Asked: row.Asked}, nil
	}
	return row, err
}
