package broadcast

import (
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// minBalance is the Stars that Telegram wants a bot to hold before it sends paid broadcasts.
const minBalance = 10_000

// WhyPaidIsNoFaster says why paying would not speed the broadcast up, or nothing if it would.
func (b Broadcast) WhyPaidIsNoFaster() i18n.Text {
	switch {
	case !b.BotPaid:
		return i18n.T("Paid broadcasts are not enabled for this bot.")
	case b.BotRate <= bot.FreeRate:
		return i18n.T("Paid is no faster than free while the bot's rate is %d a second. An admin must raise the rate above %d, in the bot's settings.", b.BotRate, bot.FreeRate)
	case b.TopSpeed > 0 && b.TopSpeed <= bot.FreeRate:
		return i18n.T("Paid is no faster than free at this broadcast's top speed of %d a second. Raise or remove the top speed.", b.TopSpeed)
	}
	return i18n.Text{}
}

// MostStars is what paid sending can spend before the cap stops it.
func (o Options) MostStars(paid Cost) int64 {
	if o.StarsCap > 0 {
		return min(o.StarsCap, paid.Stars)
	}
	return paid.Stars
}

// BalanceWarning says why a bot's balance may not do for paid sending, or nothing.
func (o Options) BalanceWarning(paid Cost, balance int64) i18n.Text {
	switch most := o.MostStars(paid); {
	case balance < minBalance:
		return i18n.T("The bot's Star balance is %d. Telegram refuses paid broadcasts below a minimum of %d Stars. Top it up, or send for free.", i18n.Count(balance), i18n.Count(minBalance))
	case balance < most:
		return i18n.T("The bot has %d Stars, and paid sending can cost %d. Top it up, set a cap, or send for free.", i18n.Count(balance), i18n.Count(most))
	}
	return i18n.Text{}
}
