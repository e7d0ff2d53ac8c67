package sandbox

import (
	"context"
	"net/http"
	"slices"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/sender/simulator"
)

// Trouble is a fault that the sandbox's Telegram has until it is given another.
type Trouble string

// The troubles.
const (
	NoTrouble      Trouble = "none"
	ServerErrors   Trouble = "server_errors"
	ProxyRefuses   Trouble = "proxy_refuses"
	UnclearFlood   Trouble = "unclear_flood"
	LongFlood      Trouble = "long_flood"
	LowerLimit     Trouble = "lower_limit"
	SlowAnswers    Trouble = "slow_answers"
	OddRefusals    Trouble = "odd_refusals"
	MutedChats     Trouble = "muted_chats"
	PaymentRefused Trouble = "payment_refused"
	Frozen         Trouble = "frozen"
)

// Troubles are all of them, in the order in which they are offered.
var Troubles = []Trouble{NoTrouble, ServerErrors, ProxyRefuses, UnclearFlood, LongFlood, LowerLimit, SlowAnswers, OddRefusals, MutedChats, PaymentRefused, Frozen}

var troubleLabels = map[Trouble]i18n.Text{
	NoTrouble:      i18n.T("Nothing more"),
	ServerErrors:   i18n.T("Telegram has an outage"),
	ProxyRefuses:   i18n.T("A proxy turns every message away"),
	UnclearFlood:   i18n.T("Telegram says to slow down, but not for how long"),
	LongFlood:      i18n.T("Telegram says to wait an hour, which an admin can end"),
	LowerLimit:     i18n.T("Telegram allows only 20 messages a second"),
	SlowAnswers:    i18n.T("Telegram takes three seconds to answer"),
	OddRefusals:    i18n.T("Telegram refuses every message for an unknown reason"),
	MutedChats:     i18n.T("One chat in 25 does not let the bot post"),
	PaymentRefused: i18n.T("Telegram refuses paid broadcasts"),
	Frozen:         i18n.T("Telegram freezes the bot"),
}

// Label says what goes wrong.
func (t Trouble) Label() i18n.Text { return troubleLabels[t] }

const (
	mutedEvery       = 25
	longFloodSeconds = 3600
	lowerLimit       = 20
	slowAnswer       = 3 * time.Second
)

// fault is what the trouble does to a delivery, if anything.
func (t Trouble) fault(chatID int64) (fault simulator.Fault, applies bool) {
	switch t { //nolint:exhaustive // The others change the bot's standing or limits instead.
	case ServerErrors:
		return simulator.BadGateway().AfterDelivering(), true
	case ProxyRefuses:
		return simulator.ProxyPage(http.StatusForbidden), true
	case UnclearFlood:
		return simulator.FloodAs400(), true
	case LongFlood:
		return simulator.Flood(longFloodSeconds), true
	case SlowAnswers:
		return fault.Delayed(slowAnswer), true
	case OddRefusals:
		return simulator.Reject(http.StatusBadRequest, "Bad Request: MADE_UP_ERROR"), true
	case MutedChats:
		return simulator.Reject(http.StatusBadRequest, "Bad Request: CHAT_RESTRICTED"), chatID%mutedEvery == 0
	}
	return fault, false
}

func (t Trouble) standing() simulator.Standing {
	switch t { //nolint:exhaustive // The others fail single deliveries instead.
	case PaymentRefused:
		return simulator.FreeOnly
	case Frozen:
		return simulator.Frozen
	}
	return simulator.InGoodStanding
}

func (t Trouble) limits() simulator.Limits {
	limits := simulator.TelegramLimits()
	if t == LowerLimit {
		limits.Free, limits.SitOut = simulator.PerSecond(lowerLimit), 0
	}
	return limits
}

// SetTrouble replaces the trouble. One that it does not know is CodeInvalid.
func (s *Sandbox) SetTrouble(ctx context.Context, actor account.Actor, trouble Trouble) error {
	b, err := s.Bot(ctx, actor)
	if err != nil {
		return err
	}
	if !slices.Contains(Troubles, trouble) {
		return models.Invalid("trouble", "The trouble must be one of %v.", Troubles)
	}
	s.phone.Lock()
	liftsHold := trouble == NoTrouble || s.trouble == Frozen && trouble != Frozen
	if trouble == LowerLimit || s.trouble == LowerLimit {
		s.telegram.SetLimits(trouble.limits())
	}
	s.trouble = trouble
	s.telegram.SetStanding(trouble.standing())
	s.telegram.SetHook(trouble.faultFor)
	s.phone.Unlock()
	if !liftsHold {
		return nil
	}
	// A hold on a bot ends when its token is saved again, and no admin knows the sandbox's token.
	_, err = s.bots.ReplaceToken(ctx, account.Sluice(), b.ID, token)
	return err
}
