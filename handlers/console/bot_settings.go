package console

import (
	"cmp"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/bots"
	"example.com/sluice/views/parts"
)

func (h *Handler) showBotSettings(c echo.Context) error {
	b, err := h.botInPath(c)
	if err != nil {
		return err
	}
	props := bots.SettingsProps{Bot: b}
	if props.Unfinished, err = h.Connections.Unfinished(ctx(c), actor(c), b.ID); err != nil {
		return err
	}
	if props.Queued, err = h.Outbox.Queued(ctx(c), actor(c), b.ID); err != nil {
		return err
	}
	if fromHTMX(c) {
		if props.Stars, props.StarsRefusal, err = orRefusal(h.Bots.StarBalance(ctx(c), actor(c), b.ID)); err != nil {
			return err
		}
	}
	return h.render(c, bots.Settings(props))
}

func (h *Handler) configureBot(c echo.Context, botID int64) error {
	settings, err := botSettings(c)
	if err == nil {
		err = readInboxSettings(c, &settings)
	}
	if err == nil {
		_, err = h.Bots.Configure(ctx(c), actor(c), botID, settings)
	}
	if err != nil {
		return h.refuse(c, err, h.showBotSettings)
	}
	return h.redirect(c, parts.BotURL(botID, "/settings"), i18n.T("The settings are saved."))
}

func botSettings(c echo.Context) (bot.Settings, error) {
	rate, rateErr := route.Int(c, "rate")
	reserved, reservedErr := route.Int(c, "reserved_rate")
	above, aboveErr := route.Int(c, "approval_above")
	translations, translationsErr := readTranslations(c, "welcome_translations")
	var hearForwarded *bool
	// Only a bot that takes no updates is asked.
	if c.FormValue("asked_forwarded") == "true" {
		hearForwarded = new(c.FormValue("hear_forwarded_stop_words") == "true")
	}
	return bot.Settings{
		Rate:             new(int(rate)),
		Paid:             new(c.FormValue("paid") == "true"),
		ReservedRate:     new(int(reserved)),
		Timezone:         new(c.FormValue("timezone")),
		QuietHours:       new(c.FormValue("quiet_hours")),
		ApprovalRequired: new(strings.TrimSpace(c.FormValue("approval_above")) != ""),
		ApprovalAbove:    new(int(above)),
		WelcomeText:      new(c.FormValue("welcome_text")),
		StopWords:        new(strings.Split(c.FormValue("stop_words"), "\n")),

		WelcomeTranslations:    new(translations["welcome_translations"]),
		HearForwardedStopWords: hearForwarded,
	}, cmp.Or(rateErr, reservedErr, aboveErr, translationsErr)
}

func readInboxSettings(c echo.Context, settings *bot.Settings) error {
	was := c.FormValue("inbox_was")
	if was == "" {
		return nil
	}
	// Left alone, the inbox goes on following the way in which the bot takes updates.
	if on := c.FormValue("inbox") == "true"; on != (was == "true") {
		settings.Inbox = &on
	}
	const field = "acknowledgement_translations"
	translations, err := readTranslations(c, field)
	settings.Acknowledge, settings.Acknowledgement = new(c.FormValue("acknowledge") == "true"), new(c.FormValue("acknowledgement"))
	settings.AcknowledgementTranslations = new(translations[field])
	return err
}

func (h *Handler) replaceBotToken(c echo.Context, botID int64) error {
	if _, err := h.Bots.ReplaceToken(ctx(c), actor(c), botID, c.FormValue("token")); err != nil {
		return h.refuse(c, err, h.showBotSettings)
	}
	return h.redirect(c, parts.BotURL(botID, ""), i18n.T("The token is replaced."))
}
