package console

import (
	"errors"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/composer"
	"example.com/sluice/views/parts"
)

// readersOffered is how many subscribers the bubble's list holds. A search finds the rest.
const readersOffered = 10

func (h *Handler) checkComposer(c echo.Context, id int64) error {
	work, err := readWork(c.Request().PostForm)
	if err != nil {
		return err
	}
	p, err := h.composerProps(c, id, &work)
	if err != nil {
		return err
	}
	if err := h.fillInFromRow(c, &p); err != nil {
		return err
	}
	p.SheetChanged = c.FormValue("sheet_mark") != p.SheetMark()
	return h.render(c, composer.Check(p))
}

// fillIn inspects the work as the chosen subscriber would get it.
func (h *Handler) fillIn(c echo.Context, p *composer.Props) error {
	b := p.Broadcast
	if b.HasSheetRows() {
		p.Row = &parts.ShownRow{Asked: c.FormValue("line"), Unread: true}
	} else if err := h.chooseReader(c, p); err != nil {
		return err
	}
	values, err := h.Broadcasts.ValuesFor(ctx(c), actor(c), b.ID, p.Reader)
	if err != nil {
		return err
	}
	p.Inspection = p.Work.Inspect(p.Work.Showing, values)
	return h.inspectCallbacks(c, p)
}

func (h *Handler) chooseReader(c echo.Context, p *composer.Props) error {
	found, err := h.Subscribers.List(ctx(c), actor(c), p.Broadcast.BotID, subscriber.Filter{Search: c.FormValue("reader_search")}, models.PageRequest{Limit: readersOffered})
	if err != nil {
		return err
	}
	p.Readers = found.Items
	if chosen := c.FormValue("reader"); chosen != composer.Nobody && len(p.Readers) > 0 {
		at := slices.IndexFunc(p.Readers, func(s subscriber.Subscriber) bool { return strconv.FormatInt(s.ChatID, 10) == chosen })
		p.Reader = p.Readers[max(at, 0)]
	}
	return nil
}

// fillInFromRow puts the chosen row of a sheet into the bubble. The rows of a
// large one wait in the queue for heavy reads, so a save does without them.
func (h *Handler) fillInFromRow(c echo.Context, p *composer.Props) error {
	if p.Row == nil {
		return nil
	}
	row, err := h.shownRow(c, p.Broadcast.ID)
	if errors.Is(err, heavy.ErrBusy) {
		return nil
	}
	if p.Row = &row; row.Line != 0 && c.FormValue("fallbacks") != "true" {
		problem := p.Inspection.Problem
		p.Inspection = p.Work.Inspect(p.Work.Showing, row.Filling)
		p.Inspection.Problem = problem
	}
	return err
}

// inspectCallbacks adds what only the bot can tell: whether anyone would answer a callback button.
func (h *Handler) inspectCallbacks(c echo.Context, p *composer.Props) error {
	sender, err := h.Bots.Get(ctx(c), actor(c), p.Broadcast.BotID)
	if err != nil {
		return err
	}
	p.TakesCallbacks = sender.WhyNoCallbacks().IsZero()
	if refusal, refused := errors.AsType[*models.Error](p.Work.CheckCallbacks(sender.WhyNoCallbacks())); refused {
		p.Inspection.Problem = refusal
	}
	return h.inspectAnswers(c, p, sender)
}
