package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/outbox"
)

func (h *Handler) listReviewGroups(c echo.Context) error {
	filter, _, err := route.Filtered[struct {
		Decided bool `query:"decided"`
	}](c)
	if err != nil {
		return err
	}
	list := h.Outbox.ReviewGroups
	if filter.Decided {
		list = h.Outbox.DecidedGroups
	}
	groups, err := list(ctx(c), actor(c))
	return answerShortList(c, groups, err)
}

func (h *Handler) listCases(c echo.Context) error {
	selection, page, err := route.Filtered[outbox.Selection](c)
	if err != nil {
		return err
	}
	cases, err := h.Outbox.Cases(ctx(c), actor(c), selection, page)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, cases)
}

func (h *Handler) decide(c echo.Context) error {
	request, err := decode[outbox.DecisionRequest](c)
	if err != nil {
		return err
	}
	decided, err := h.Outbox.Decide(ctx(c), actor(c), request)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, decided)
}
