package console

import (
	"slices"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/lane"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/settings"
	"example.com/sluice/views/ui"
)

// A network that is down fails every bot at once, and the page must still show.
const maxBanners = 3

// banners returns the warnings to show on every page of a signed-in user.
func (h *Handler) banners(c echo.Context) ([]ui.Banner, error) {
	// The other warnings then follow from this one, or are out of date.
	if outage := h.WriteOutage(); outage != "" {
		if refused, ok := c.Get(refusedKey).(*ui.Refused); ok && refused.Refusal.Message.Is(refusedForOutage(outage)) {
			return nil, nil
		}
		return []ui.Banner{{Tone: ui.Danger, Text: outage.Explain()}}, nil
	}
	standby, err := h.Standby.Current(ctx(c))
	switch {
	case err != nil:
		return nil, err
	case standby == nil:
		return h.botBanners(c)
	case c.Path() == settings.StandbyURL:
		return nil, nil
	}
	// On standby the bots' warnings are out of date, so only this one shows.
	banner := ui.Banner{Tone: ui.Danger, Text: i18n.T("This installation is on standby: it sends and hears nothing until an admin declares it the live one. %s", standby.Cause.Explain())}
	if actor(c).Can(account.ManageInstallation) {
		banner.Remedy = ui.Remedy{Label: i18n.T("Go live"), URL: settings.StandbyURL}
	}
	return []ui.Banner{banner}, nil
}

func (h *Handler) botBanners(c echo.Context) ([]ui.Banner, error) {
	holds, err := h.Lanes.Holds(ctx(c), actor(c))
	if err != nil {
		return nil, err
	}
	troubles, err := h.Bots.Troubles(ctx(c), actor(c))
	if err != nil {
		return nil, err
	}
	var banners []ui.Banner
	add := func(tone ui.Tone, text i18n.Text, permission account.Permission, remedy ui.Remedy) {
		if !actor(c).Can(permission) {
			remedy = ui.Remedy{}
		}
		banners = append(banners, ui.Banner{Tone: tone, Text: text, Remedy: remedy})
	}
	for _, hold := range holds {
		if hold.Reason == lane.HoldBotFrozen {
			add(ui.Danger, i18n.T("@%s is held: Telegram has frozen it. %s", hold.Username, hold.Reason.Next()),
				account.ManageBots, ui.Remedy{Label: i18n.T("Save the token again"), URL: parts.BotURL(hold.BotID, "/settings#replace-token")})
			continue
		}
		add(ui.Danger, i18n.T("@%s is held: Telegram refused its token, and nothing goes out until an admin replaces it.", hold.Username),
			account.ManageBots, ui.Remedy{Label: i18n.T("Replace the token"), URL: parts.BotURL(hold.BotID, "/settings#replace-token")})
	}
	for _, trouble := range troubles {
		open := ui.Remedy{Label: i18n.T("Open the bot"), URL: parts.BotURL(trouble.BotID, "")}
		refused := trouble.Fault != nil && trouble.Fault.Kind == bot.FaultTokenRefused
		switch {
		case refused && slices.ContainsFunc(holds, func(l lane.Hold) bool { return l.BotID == trouble.BotID }):
			// That is told above.
		case trouble.Hold == nil:
			add(ui.Warning, i18n.T("@%s may be missing subscribes and unsubscribes. %s", trouble.Username, trouble.Fault.Kind.Explain()), account.InspectBots, open)
		case c.Request().URL.Path != open.URL: // The bot's page has a notice of its own.
			add(ui.Warning, i18n.T("@%s is holding its broadcasts back. %s", trouble.Username, trouble.Hold.Reason), account.InspectBots, open)
		}
	}
	if len(banners) > maxBanners {
		hidden := len(banners) - (maxBanners - 1)
		banners = banners[:maxBanners-1]
		add(ui.Warning, i18n.N(hidden, "There is %d more warning about bots.", "There are %d more warnings about bots."), account.InspectBots, ui.Remedy{Label: i18n.T("See the bots"), URL: string(ui.SectionBots)})
	}
	return banners, nil
}
