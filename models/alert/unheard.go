package alert

import (
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

// faultPatience is how long a fault that may pass by itself goes untold.
const faultPatience = time.Minute

// unheardBot is a cause of IntakeFailing.
type unheardBot struct {
	BotID int64 `json:"bot_id"`
	// Episode tells a hold that needs a choice from a fault, so that each is told.
	Episode bot.HoldCause `json:"episode"`
	Summary string        `json:"summary"`
}

func (s *Store) unheardBots(tx *gorm.DB) ([]unheardBot, error) {
	troubles, err := bot.TroublesOf(tx, account.AllBots())
	unheard := []unheardBot{}
	for _, t := range troubles {
		if t.Hold != nil && t.Hold.Cause.NeedsChoice() {
			unheard = append(unheard, unheardBot{t.BotID, t.Hold.Cause, t.Hold.Reason + " Broadcasts wait until an admin chooses to go on."})
		}
		if !s.worthTelling(t) {
			continue
		}
		summary := t.Fault.Kind.Explain()
		if t.Hold != nil && !t.Hold.Cause.NeedsChoice() {
			summary += " Broadcasts wait until that is mended, or an admin chooses to go on."
		}
		unheard = append(unheard, unheardBot{BotID: t.BotID, Summary: summary})
	}
	return unheard, err
}

func (s *Store) worthTelling(t bot.Trouble) bool {
	switch {
	case t.Fault == nil:
		return false
	case t.Fault.Kind == bot.FaultNoListener && time.Since(s.startedAt) < faultPatience:
		// After any downtime there is a moment before the listener starts.
		return false
	case t.Fault.Kind.MayPass(), t.Fault.Kind == bot.FaultTokenRefused: // LaneHeld tells of the token at once.
		return t.FaultAge >= faultPatience
	}
	return true
}
