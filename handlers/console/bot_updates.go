package console

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/bots"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/ui"
)

const failedUpdatesShown = 10

func (h *Handler) showBotUpdates(c echo.Context) error {
	b, err := h.botInPath(c)
	if err != nil {
		return err
	}
	failed, err := h.Subscribers.FailedUpdates(ctx(c), actor(c), b.ID, models.PageRequest{Limit: failedUpdatesShown})
	if err != nil {
		return err
	}
	props := bots.UpdatesProps{Bot: b, Mode: h.modeProps(c, b.Updates), Failed: failed.Items}
	if props.Queued, err = h.Outbox.Queued(ctx(c), actor(c), b.ID); err != nil {
		return err
	}
	if fromHTMX(c) {
		if props.Diagnosis, props.DiagnosisRefusal, err = orRefusal(h.Bots.Diagnose(ctx(c), actor(c), b.ID)); err != nil {
			return err
		}
	}
	return h.render(c, bots.Updates(props))
}

// orRefusal returns the message of a refusal in place of the value, so that the rest of a page can still be shown.
func orRefusal[T any](value T, err error) (*T, i18n.Text, error) {
	if models.CodeOf(err) != "" {
		return nil, models.MessageOf(err), nil
	}
	return &value, i18n.Text{}, err
}

func (h *Handler) modeProps(c echo.Context, mode bot.UpdateMode) bots.ModeProps {
	refused, _ := c.Get(refusedKey).(*ui.Refused)
	return bots.ModeProps{
		Mode:            mode,
		WebhookObstacle: h.Bots.WebhookObstacle(),
		AskTakeOver:     refused != nil && refused.Refusal.Field == bot.TakeOverField,
	}
}

func updateChoice(c echo.Context) bot.UpdateChoice {
	return bot.UpdateChoice{Updates: bot.UpdateMode(c.FormValue("updates")), TakeOver: c.FormValue(bot.TakeOverField) == "true"}
}

func (h *Handler) setUpdateMode(c echo.Context, botID int64) error {
	if _, err := h.Bots.SetUpdates(ctx(c), actor(c), botID, updateChoice(c)); err != nil {
		return h.refuse(c, err, h.showBotUpdates)
	}
	return h.redirect(c, parts.BotURL(botID, "/updates"), i18n.T("The mode is saved."))
}

func (h *Handler) publishMenu(c echo.Context, botID int64) error {
	if err := h.Bots.PublishMenus(ctx(c), actor(c), botID); err != nil {
		return h.refuse(c, err, h.showBotUpdates)
	}
	return h.redirect(c, parts.BotURL(botID, "/updates"), i18n.T("The command menu is published."))
}
