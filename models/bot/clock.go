package bot

import "cmp"

// Clock is what decides at which hours a chat is written to.
type Clock struct {
	Timezone   string
	QuietHours QuietHours
}

// Clock is the clock of the bot's chats that have set none.
func (b Bot) Clock() Clock { return Clock{b.Timezone, b.QuietHours} }

// Or fills in what a chat has not set.
func (c Clock) Or(fallback Clock) Clock {
	return Clock{cmp.Or(c.Timezone, fallback.Timezone), cmp.Or(c.QuietHours, fallback.QuietHours)}
}
