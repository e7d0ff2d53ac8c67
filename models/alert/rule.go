package alert

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// Alerts go ahead of broadcasts, so they must stay few.
const maxRules = 100

// Rule is stored Settings.
type Rule struct {
	ID int64 `json:"id"`
	Settings
	// The rule's last alert. LastAt is nil if there was none; LastStatus is empty if retention has removed it.
	LastStatus outbox.Status `json:"last_status"`
	LastReason outbox.Reason `json:"last_reason"`
	LastAt     *time.Time    `json:"last_at"`
}

// selectRules joins each rule, as r, with its last alert.
func selectRules(tx *gorm.DB) *gorm.DB {
	return tx.Table("alert_rules r").
		Select("r.*, d.status AS last_status, d.reason AS last_reason, COALESCE(d.changed_at, r.last_queued_at) AS last_at").
		Joins("LEFT JOIN LATERAL (SELECT * FROM deliveries WHERE id = r.last_delivery_id LIMIT 1) d ON true")
}

func readRules(tx *gorm.DB) ([]Rule, error) {
	rules := []Rule{}
	if err := selectRules(tx).Order("r.id").Find(&rules).Error; err != nil {
		return nil, fmt.Errorf("read alert rules: %w", err)
	}
	return rules, nil
}

func findRule(tx *gorm.DB, id int64) (Rule, error) {
	rule, found, err := models.ReadOne[Rule](selectRules(tx).Where("r.id = ?", id))
	if err != nil {
		return Rule{}, fmt.Errorf("read alert rule %d: %w", id, err)
	}
	if !found {
		return Rule{}, models.NotFound("There is no such alert rule.")
	}
	return rule, nil
}

// lockRule refuses a rule that is no longer as the actor saw it.
func lockRule(tx *gorm.DB, actor account.Actor, id int64) (Rule, error) {
	if err := tx.Exec(`SELECT FROM alert_rules WHERE id = ? FOR UPDATE`, id).Error; err != nil {
		return Rule{}, fmt.Errorf("lock alert rule %d: %w", id, err)
	}
	rule, err := findRule(tx, id)
	if err != nil {
		return Rule{}, err
	}
	return rule, actor.Seen.Require(rule.Facts())
}

// Rules lists every rule, oldest first.
func (s *Store) Rules(ctx context.Context, actor account.Actor) ([]Rule, error) {
	if err := actor.RequireOnInstallation(account.ManageAlerts); err != nil {
		return nil, err
	}
	return readRules(s.db.With(ctx))
}

// Add makes a rule. A second one for the same chat and bots is CodeConflict.
func (s *Store) Add(ctx context.Context, actor account.Actor, settings Settings) (Rule, error) {
	return s.change(ctx, actor, account.Deed{Action: "alert.add", Summary: i18n.T("Added a chat to the alerts")}, func(tx *gorm.DB, _ *account.Deed) (Rule, error) {
		settings, err := settings.checked(tx)
		if err != nil {
			return Rule{}, err
		}
		id, added, err := models.ReadOne[int64](tx.Raw(`
			INSERT INTO alert_rules (chat_id, via_bot_id, about_bot_id, events)
			SELECT ?, ?, NULLIF(?::bigint, 0), ? WHERE (SELECT count(*) FROM alert_rules) < ? RETURNING id`,
			settings.ChatID, settings.ViaBotID, settings.AboutBotID, models.JSON(settings.Triggers), maxRules))
		if err != nil {
			return Rule{}, explainWriteError(err)
		}
		if !added {
			return Rule{}, models.Conflict("There can be %d alert rules. Remove one first, or use a group chat.", maxRules)
		}
		return findRule(tx, id)
	})
}

// Replace gives a rule new settings.
func (s *Store) Replace(ctx context.Context, actor account.Actor, id int64, settings Settings) (Rule, error) {
	return s.change(ctx, actor, account.Deed{Action: "alert.change"}, func(tx *gorm.DB, deed *account.Deed) (Rule, error) {
		was, err := lockRule(tx, actor, id)
		if err != nil {
			return Rule{}, err
		}
		if was.ChatID != settings.ChatID || was.ViaBotID != settings.ViaBotID {
			// The last alert's result says nothing about another chat or bot.
			err := tx.Table("alert_rules").Where("id = ?", id).Updates(map[string]any{"last_delivery_id": nil, "last_queued_at": nil}).Error
			if err != nil {
				return Rule{}, explainWriteError(err)
			}
		}
		settings, err := settings.checked(tx)
		if err != nil {
			return Rule{}, err
		}
		err = tx.Table("alert_rules").Where("id = ?", id).Updates(map[string]any{
			"chat_id":      settings.ChatID,
			"via_bot_id":   settings.ViaBotID,
			"about_bot_id": sql.NullInt64{Int64: settings.AboutBotID, Valid: settings.AboutBotID != 0},
			"events":       models.JSON(settings.Triggers),
		}).Error
		if err != nil {
			return Rule{}, explainWriteError(err)
		}
		deed.Summary = settings.changeSummary(was.Settings)
		return findRule(tx, id)
	})
}

func explainWriteError(err error) error {
	if models.Violates(err, "alert_rules_once") {
		return &models.Error{Code: models.CodeConflict, Field: "chat_id", Message: i18n.T("This chat has a rule for these bots already. Edit that one.")}
	}
	return fmt.Errorf("store an alert rule: %w", err)
}

// Remove deletes a rule, and returns it as it was.
func (s *Store) Remove(ctx context.Context, actor account.Actor, id int64) (Rule, error) {
	return s.change(ctx, actor, account.Deed{Action: "alert.remove", Summary: i18n.T("Removed a chat from the alerts")}, func(tx *gorm.DB, _ *account.Deed) (Rule, error) {
		rule, err := lockRule(tx, actor, id)
		if err != nil {
			return rule, err
		}
		if err := tx.Table("alert_rules").Where("id = ?", id).Delete(nil).Error; err != nil {
			return rule, fmt.Errorf("remove alert rule %d: %w", id, err)
		}
		return rule, nil
	})
}

// Test queues a message through a rule's bot to its chat. The rule's LastStatus follows it.
func (s *Store) Test(ctx context.Context, actor account.Actor, id int64) (Rule, error) {
	return s.change(ctx, actor, account.Deed{Action: "alert.test", Summary: i18n.T("Sent a test alert")}, func(tx *gorm.DB, _ *account.Deed) (Rule, error) {
		rule, err := lockRule(tx, actor, id)
		if err != nil {
			return rule, err
		}
		if err := bot.RequireConnected(tx, rule.ViaBotID); err != nil {
			return rule, err
		}
		if err := rule.send(tx, "test:"+rand.Text(), composeTest()); err != nil {
			return rule, err
		}
		return findRule(tx, id)
	})
}

// change runs an admin's work on one rule, and audits the deed, which work may add to.
func (s *Store) change(ctx context.Context, actor account.Actor, deed account.Deed, work func(*gorm.DB, *account.Deed) (Rule, error)) (rule Rule, err error) {
	if err := actor.RequireOnInstallation(account.ManageAlerts); err != nil {
		return rule, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		if rule, err = work(tx, &deed); err != nil {
			return err
		}
		deed.BotID, deed.ChatID = rule.ViaBotID, rule.ChatID
		return account.Audit(tx, actor, deed)
	})
	return rule, err
}
