package api

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/audienceio"
	"example.com/sluice/models/audience"
)

func (h *Handler) listAttributeNames(c echo.Context, botID int64) error {
	names, err := h.Audience.AttributeNames(ctx(c), actor(c), botID)
	return answerShortList(c, names, err)
}

func (h *Handler) listRuleChoices(c echo.Context, botID int64) error {
	rule := audience.Rule{Kind: audience.RuleKind(c.QueryParam("kind")), Attribute: c.QueryParam("attribute"), BroadcastID: audienceio.ChosenID(c.QueryParam("broadcast_id"))}
	choices, err := h.Audience.ValueOptions(ctx(c), actor(c), botID, rule)
	return answerShortList(c, choices, err)
}
