package lane

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

const actionFloodEnded account.Action = "gate.open"

// Facts are what an admin saw when ending a flood wait. If the deadline has moved
// since, Telegram may have asked for a new wait, which must stand.
func (g Gate) Facts() models.Facts { return waitFacts(g.FloodUntil) }

func waitFacts(until time.Time) models.Facts {
	fact := models.Fact{Name: i18n.T("end of the flood wait")}
	if !until.IsZero() {
		fact.Value = until.UTC().Format("2 January 2006, 15:04:05 MST")
	}
	return models.Facts{fact}
}

// EndFloodWait lets a bot send again at once, and at its full pace, for an admin who knows
// that its wait is a mistake. With no wait it changes nothing. A held bot stays held.
func (s *Store) EndFloodWait(ctx context.Context, actor account.Actor, botID int64) (Gate, error) {
	if err := actor.RequireOnBot(account.ManageBots, botID); err != nil {
		return Gate{}, err
	}
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		return change(tx, botID, func(l *Lane) error {
			if !l.state.NotBefore.After(l.now) {
				return nil
			}
			if err := actor.Seen.Require(waitFacts(l.state.NotBefore)); err != nil {
				return err
			}
			summary := i18n.T("Ended a flood wait of @%s that had %s left", l.Username, l.state.NotBefore.Sub(l.now).Round(time.Second))
			l.state.NotBefore, l.state.UnclearFloods = l.now, 0
			l.state.Pacing.JudgedUntil = l.now
			l.forgetLimits()
			// Reports show the time that was really waited.
			err := tx.Table("flood_waits").Where("bot_id = ? AND ends_at > ?", botID, l.now).Update("ends_at", l.now).Error
			if err != nil {
				return fmt.Errorf("end the flood wait of bot %d: %w", botID, err)
			}
			return account.Audit(tx, actor, account.Deed{Action: actionFloodEnded, Summary: summary, BotID: botID})
		})
	})
	if err != nil {
		return Gate{}, err
	}
	return s.Gate(ctx, actor, botID)
}
