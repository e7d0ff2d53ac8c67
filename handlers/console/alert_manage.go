package console

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/alert"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/settings"
)

func (h *Handler) listAlertRules(c echo.Context) (err error) {
	var props settings.AlertsProps
	if props.Rules, err = h.Alerts.Rules(ctx(c), actor(c)); err != nil {
		return err
	}
	if props.Bots, err = h.Bots.List(ctx(c), actor(c)); err != nil {
		return err
	}
	return h.render(c, settings.Alerts(props))
}

func alertSettingsFromForm(c echo.Context) (alert.Settings, error) {
	chatID, chatErr := route.ChatID(c, "chat_id")
	via, viaErr := route.Int(c, "via_bot_id")
	about, aboutErr := route.Int(c, "about_bot_id")
	rule := alert.Settings{ChatID: chatID, ViaBotID: via, AboutBotID: about}
	for _, trigger := range c.Request().PostForm["events"] {
		rule.Triggers = append(rule.Triggers, alert.Trigger(trigger))
	}
	return rule, cmp.Or(chatErr, viaErr, aboutErr)
}

func (h *Handler) afterAlertChange(c echo.Context, err error, flash i18n.Text) error {
	if err != nil {
		return h.refuse(c, err, h.listAlertRules)
	}
	return h.redirect(c, settings.AlertsURL, flash)
}

func (h *Handler) addAlertRule(c echo.Context) error {
	rule, err := alertSettingsFromForm(c)
	if err == nil {
		_, err = h.Alerts.Add(ctx(c), actor(c), rule)
	}
	return h.afterAlertChange(c, err, i18n.T("The chat is added. Send it a test to be sure that the bot can write there."))
}

func (h *Handler) replaceAlertRule(c echo.Context, id int64) error {
	rule, err := alertSettingsFromForm(c)
	if err == nil {
		_, err = h.Alerts.Replace(ctx(c), actor(c), id, rule)
	}
	return h.afterAlertChange(c, err, i18n.T("Saved."))
}

func (h *Handler) testAlertRule(c echo.Context, id int64) error {
	_, err := h.Alerts.Test(ctx(c), actor(c), id)
	return h.afterAlertChange(c, err, i18n.T("The test is queued. Its result shows under “Last alert”."))
}

func (h *Handler) removeAlertRule(c echo.Context, id int64) error {
	_, err := h.Alerts.Remove(ctx(c), actor(c), id)
	return h.afterAlertChange(c, err, i18n.T("The chat is removed."))
}
