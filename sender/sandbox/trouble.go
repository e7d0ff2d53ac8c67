package sandbox

import (
	"context"
	"net/http"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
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
	OddRefusals    Trouble = "odd_refusals"
	MutedChats     Trouble = "muted_chats"
	PaymentRefused Trouble = "payment_refused"
	Frozen         Trouble = "frozen"
)

var troubles = []Trouble{NoTrouble, ServerErrors, ProxyRefuses, UnclearFlood, LongFlood, OddRefusals, MutedChats, PaymentRefused, Frozen}

const (
	mutedEvery       = 25
	longFloodSeconds = 3600
)

// fault is what the trouble does to a delivery, if anything.
func (t Trouble) fault(chatID int64) (fault simulator.Fault, strikes bool) {
	switch t { //nolint:exhaustive // The others are a standing.
	case ServerErrors:
		return simulator.BadGateway().AfterDelivering(), true
	case ProxyRefuses:
		return simulator.ProxyPage(http.StatusForbidden), true
	case UnclearFlood:
		return simulator.FloodAs400(), true
	case LongFlood:
		return simulator.Flood(longFloodSeconds), true
	case OddRefusals:
		return simulator.Reject(http.StatusBadRequest, "Bad Request: MADE_UP_ERROR"), true
	case MutedChats:
		return simulator.Reject(http.StatusBadRequest, "Bad Request: CHAT_RESTRICTED"), chatID%mutedEvery == 0
	}
	return fault, false
}

func (t Trouble) standing() simulator.Standing {
	switch t { //nolint:exhaustive // The others are a fault.
	case PaymentRefused:
		return simulator.FreeOnly
	case Frozen:
		return simulator.Frozen
	}
	return simulator.InGoodStanding
}

// SetTrouble replaces the trouble. One that it does not know is CodeInvalid.
func (s *Sandbox) SetTrouble(ctx context.Context, actor account.Actor, trouble Trouble) error {
	b, err := s.Bot(ctx, actor)
	if err != nil {
		return err
	}
	if !slices.Contains(troubles, trouble) {
		return models.Invalid("trouble", "The trouble must be one of %v.", troubles)
	}
	s.phone.Lock()
	thaws := trouble == NoTrouble || s.trouble == Frozen && trouble != Frozen
	s.trouble = trouble
	s.telegram.SetStanding(trouble.standing())
	s.telegram.SetHook(trouble.mishap)
	s.phone.Unlock()
	if !thaws {
		return nil
	}
	// That ends the hold of a frozen bot, and nobody else has this one's token at hand.
	_, err = s.bots.ReplaceToken(ctx, account.Sluice(), b.ID, token)
	return err
}
