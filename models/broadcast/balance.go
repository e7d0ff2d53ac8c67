package broadcast

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// minBalance is the Stars that Telegram wants a bot to hold before it sends paid broadcasts.
const minBalance = 10_000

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
