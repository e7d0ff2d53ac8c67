package bot

import (
	"time"

	"example.com/sluice/models/i18n"
)

// FaultKind is why a bot's updates do not arrive.
type FaultKind string

// The kinds. The values are stored, and appear in the API.
const (
	FaultOtherPoller  FaultKind = "other_poller"
	FaultWebhookSet   FaultKind = "webhook_set"
	FaultTokenRefused FaultKind = "token_refused"
	FaultOther        FaultKind = "other"

	FaultWebhookReplaced FaultKind = "webhook_replaced"
	FaultWebhookRemoved  FaultKind = "webhook_removed"
	FaultWebhookFailing  FaultKind = "webhook_failing"

	// FaultNoListener is never stored. It is inferred when no listener has reported for a while.
	FaultNoListener FaultKind = "no_listener"
)

// Explain says what is wrong, and the way out.
func (k FaultKind) Explain() i18n.Text {
	switch k {
	case FaultOtherPoller:
		return i18n.T("Another program is polling this bot too, and each gets only some of the updates. Stop that program, or turn Sluice's updates off and have the program forward them.")
	case FaultWebhookSet:
		return i18n.T("Another program has set a webhook, so Telegram refuses Sluice's polling. Turn Sluice's updates off and have that program forward them, or choose polling again and take over.")
	case FaultTokenRefused:
		return i18n.T("Telegram no longer accepts the token. Get a new one from @BotFather and replace it on the bot's page.")
	case FaultWebhookReplaced:
		return i18n.T("Another program has set a webhook, so Sluice hears no commands and no opt-outs. Turn Sluice's updates off and have that program forward them, or save the mode again and take over.")
	case FaultWebhookRemoved:
		return i18n.T("The webhook has been removed, so Sluice hears no commands and no opt-outs. Save the mode again to restore it.")
	case FaultWebhookFailing:
		return i18n.T("Telegram cannot deliver to Sluice's webhook and keeps trying. Check that its address is reachable over HTTPS with a valid certificate, or switch to polling.")
	case FaultNoListener:
		return i18n.T("No Sluice server is reading the bot's updates. Telegram holds them for 24 hours. The servers' logs say why.")
	default:
		return i18n.T("Sluice cannot fetch the bot's updates and keeps trying. Telegram holds them for 24 hours. Check that this server can reach Telegram.")
	}
}

// MayPass reports whether a fault of this kind often ends with nobody's help.
func (k FaultKind) MayPass() bool {
	return k == FaultOther || k == FaultWebhookFailing || k == FaultNoListener
}

// IntakeFault is a failure of a bot's updates.
type IntakeFault struct {
	Kind FaultKind `json:"kind"`
	// Detail is Telegram's words, or the network's.
	Detail string    `json:"detail"`
	Since  time.Time `json:"since"`
}
