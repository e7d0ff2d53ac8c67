package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views/broadcasts"
	"example.com/sluice/views/parts"
)

func (h *Handler) draftAudiencePage(c echo.Context) error {
	b, err := h.pathBroadcast(c)
	if err != nil {
		return err
	}
	if b.Status != outbox.BroadcastDraft {
		return h.leaveDraft(c, b)
	}
	fields, err := h.audienceFields(c, b.BotID, b.Audience)
	if err != nil {
		return err
	}
	if fields.Segments, err = h.savedSegments(c, b.BotID); err != nil {
		return err
	}
	return h.render(c, broadcasts.Audience(b, fields))
}

func (h *Handler) saveDraftAudience(c echo.Context) error {
	return h.revise(c, h.draftAudiencePage, parts.BroadcastHomePage, func(plan *broadcast.Plan) error {
		plan.Audience = audienceFromForm(c)
		return nil
	})
}
