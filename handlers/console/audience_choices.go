package console

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/views/parts"
)

// listRuleChoices fills the list of one rule, whose fields begin with the side that it is on.
func (h *Handler) listRuleChoices(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	var rule audience.Rule
	if rules := audienceio.Rules(c.QueryParams(), c.QueryParam("side")); len(rules) > 0 {
		rule = rules[0]
	}
	choices, err := h.Audience.ValueOptions(ctx(c), actor(c), botID, rule)
	// A rule that is not whole yet has nothing to pick from.
	if err != nil && models.CodeOf(err) != models.CodeInvalid {
		return err
	}
	return h.render(c, parts.AudienceChoices(choices))
}

// showSegmentFields draws a saved segment's topic, languages and rules, to stand in place of a form's.
func (h *Handler) showSegmentFields(c echo.Context) error {
	botID, err := route.ID(c, "bot")
	if err != nil {
		return err
	}
	id := audienceio.ChosenID(c.QueryParam("audience.segment_id"))
	if id == 0 {
		return c.NoContent(http.StatusNoContent)
	}
	segment, err := h.Audience.Segment(ctx(c), actor(c), botID, id)
	if err != nil {
		return err
	}
	fields, err := h.audienceFields(c, botID, segment.Definition)
	if err != nil {
		return err
	}
	fields.CopiedSegmentID = id
	return h.render(c, parts.AudienceDefinition(fields))
}
