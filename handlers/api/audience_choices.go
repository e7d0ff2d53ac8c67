package api

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models/audience"
)

func (h *Handler) listAttributeNames(c echo.Context, botID int64) error {
	names, err := h.Audience.AttributeNames(ctx(c), actor(c), botID)
	return answerShortList(c, names, err)
}

func (h *Handler) listRuleChoices(c echo.Context, botID int64) error {
	choices, err := h.Audience.ValueOptions(ctx(c), actor(c), botID, audience.RuleKind(c.QueryParam("kind")), c.QueryParam("attribute"))
	return answerShortList(c, choices, err)
}
