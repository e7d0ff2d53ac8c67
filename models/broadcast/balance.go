package broadcast

import (
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/sluice/models/bot"
)

// minBalance is the Stars that Telegram wants a bot to hold before it sends paid broadcasts.
const minBalance = 10_000

// WhyPaidIsNoFaster says why paying would not speed the broadcast up, or nothing if it would.
func (b Broadcast) WhyPaidIsNoFaster() string {
	switch {
	case !b.BotPaid:
		return "Paid broadcasts are not enabled for this bot."
	case b.BotRate <= bot.FreeRate:
		return fmt.Sprintf("Paid is no faster than free while the bot's rate is %d a second. An admin must raise the rate above %d, in the bot's settings.", b.BotRate, bot.FreeRate)
	case b.TopSpeed > 0 && b.TopSpeed <= bot.FreeRate:
		return fmt.Sprintf("Paid is no faster than free at this broadcast's top speed of %d a second. Raise or remove the top speed.", b.TopSpeed)
	}
	return ""
}

// MostStars is what paid sending can spend before the cap stops it.
func (o Options) MostStars(paid Cost) int64 {
	if o.StarsCap > 0 {
		return min(o.StarsCap, paid.Stars)
	}
	return paid.Stars
}

// BalanceWarning says why a bot's balance may not do for paid sending, or nothing.
func (o Options) BalanceWarning(paid Cost, balance int64) string {
	printer := message.NewPrinter(language.English)
	switch most := o.MostStars(paid); {
	case balance < minBalance:
		return printer.Sprintf("The bot's Star balance is %d. Telegram refuses paid broadcasts below a minimum of %d Stars. Top it up, or send for free.", balance, minBalance)
	case balance < most:
		return printer.Sprintf("The bot has %d Stars, and paid sending can cost %d. Top it up, set a cap, or send for free.", balance, most)
	}
	return ""
}
