package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/alert"
)

func (h *Handler) listAlertRules(c echo.Context) error {
	rules, err := h.Alerts.Rules(ctx(c), actor(c))
	return answerShortList(c, rules, err)
}

func (h *Handler) addAlertRule(c echo.Context) error {
	settings, err := decode[alert.Settings](c)
	if err != nil {
		return err
	}
	rule, err := h.Alerts.Add(ctx(c), actor(c), settings)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, rule)
}
