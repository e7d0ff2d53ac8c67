package console

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/subscribers"
)

func (h *Handler) listSegments(c echo.Context) error {
	scope, err := h.audienceScope(c)
	if err != nil {
		return err
	}
	request, err := route.Page(c)
	if err != nil {
		return err
	}
	page, err := h.Audience.Segments(ctx(c), actor(c), scope.Bot.ID, request)
	if err != nil {
		return err
	}
	return h.render(c, subscribers.Segments(scope, page))
}

// pathSegment returns the segment of the path, or a blank one of its bot if it names none.
func (h *Handler) pathSegment(c echo.Context) (audience.Segment, error) {
	if c.Param("id") == "" {
		botID, err := route.ID(c, "bot")
		return audience.Segment{BotID: botID}, err
	}
	botID, id, err := audienceio.Segment(c)
	if err != nil {
		return audience.Segment{}, err
	}
	return h.Audience.Segment(ctx(c), actor(c), botID, id)
}

func (h *Handler) showSegment(c echo.Context) error {
	segment, err := h.pathSegment(c)
	if err != nil {
		return err
	}
	// A new one may start from a filtered list.
	var list audience.Selection
	if segment.ID == 0 {
		list = audienceio.Selection(c)
		segment.Definition = list.Definition()
	}
	fields, err := h.audienceFields(c, segment.BotID, segment.Definition)
	if err != nil {
		return err
	}
	return h.render(c, subscribers.Segment(segment, fields, list.Filter))
}

func (h *Handler) saveSegment(c echo.Context) error {
	segment, err := h.pathSegment(c)
	if err != nil {
		return err
	}
	if _, err := h.Audience.SaveSegment(ctx(c), actor(c), segment.BotID, segment.ID, c.FormValue("name"), audienceFromForm(c)); err != nil {
		return h.refuse(c, err, h.showSegment)
	}
	return h.redirect(c, fmt.Sprintf("/bots/%d/segments", segment.BotID), i18n.T("The segment is saved."))
}

func (h *Handler) deleteSegment(c echo.Context) error {
	botID, id, err := audienceio.Segment(c)
	if err != nil {
		return err
	}
	if err := h.Audience.DeleteSegment(ctx(c), actor(c), botID, id); err != nil {
		return h.refuse(c, err, h.showSegment)
	}
	return h.redirect(c, fmt.Sprintf("/bots/%d/segments", botID), i18n.T("The segment is deleted."))
}
