package bot

import "example.com/sluice/models/i18n"

// TakesCallbacksSQL is true of a bot, b, that has no WhyNoCallbacks.
const TakesCallbacksSQL = `(b.updates = 'off' OR b.sandbox)`

// WhyNoCallbacks says why the bot's messages can have no callback button, or nothing if they can.
// The sandbox stands in for a team's program, so that such a button can be tried.
func (b Bot) WhyNoCallbacks() i18n.Text {
	if b.Updates == UpdatesOff || b.Sandbox {
		return i18n.Text{}
	}
	return i18n.T("Sluice takes the updates of %s, so nobody would answer a callback button. Use a link button, or turn the bot's updates off and let your own program take them.", b.Handle())
}

// WhyAnswersMayBeLost says why taps on answer buttons may never reach Sluice, or nothing if they will.
// It refuses nothing: a program that forwards only those taps has had none to forward before the first message.
func (b Bot) WhyAnswersMayBeLost() i18n.Text {
	if b.Updates != UpdatesOff || b.Forwards {
		return i18n.Text{}
	}
	return i18n.T("The updates of %s are off, and your program has never forwarded one, so taps on the answer buttons may not be counted. Have it forward them, and tap a preview to check.", b.Handle())
}
