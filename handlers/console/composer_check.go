package console

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views"
)

// readersOffered is how many subscribers the bubble's list holds. A search finds the rest.
const readersOffered = 10

func (h *Handler) checkComposer(c echo.Context, id int64) error {
	work, err := readWork(c)
	if err != nil {
		return err
	}
	p, err := h.composerProps(c, id, &work)
	if err != nil {
		return err
	}
	return h.render(c, views.ComposerCheck(p))
}

// fillIn inspects the work as the chosen subscriber would get it.
func (h *Handler) fillIn(c echo.Context, p *views.ComposerProps) error {
	b := p.Broadcast
	sender, err := h.Bots.Get(ctx(c), actor(c), b.BotID)
	if err != nil {
		return err
	}
	found, err := h.Audience.Subscribers(ctx(c), actor(c), b.BotID, audience.Filter{Search: c.FormValue("reader_search")}, models.PageRequest{Limit: readersOffered})
	if err != nil {
		return err
	}
	p.Readers = found.Items
	if chosen := c.FormValue("reader"); chosen != views.ComposerNobody && len(p.Readers) > 0 {
		at := slices.IndexFunc(p.Readers, func(s audience.Subscriber) bool { return strconv.FormatInt(s.ChatID, 10) == chosen })
		p.Reader = p.Readers[max(at, 0)]
	}
	p.Draft = p.Work.Inspect(p.Work.Showing, content.Values{
		FirstName: p.Reader.FirstName, LastName: p.Reader.LastName, Username: p.Reader.Username, Attributes: p.Reader.Attributes,
		NoticeNumber:    b.ID,
		NoticeDate:      cmp.Or(b.LaunchedAt, b.StartsAt, new(time.Now())).In(outbox.ZoneOf("", sender.Timezone)),
		UnsubscribeData: audience.LeaveData(b.TopicID),
	})
	return nil
}
