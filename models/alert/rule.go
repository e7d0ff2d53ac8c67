package alert

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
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

// Settings say which chat is told what.
type Settings struct {
	ChatID int64 `json:"chat_id"`
	// ViaBotID sends the alerts. AboutBotID is whom they concern; zero means every bot.
	ViaBotID   int64     `json:"via_bot_id"`
	AboutBotID int64     `json:"about_bot_id"`
	Triggers   []Trigger `json:"events" gorm:"column:events;serializer:json"`
}

// Rule is stored Settings.
type Rule struct {
	ID int64 `json:"id"`
	Settings
	// The rule's last alert. LastAt is nil if there was none; LastStatus is empty if retention has removed it.
	LastStatus outbox.Status `json:"last_status"`
	LastReason outbox.Reason `json:"last_reason"`
	LastAt     *time.Time    `json:"last_at"`
}

// Covers reports whether the rule is about a bot.
func (s Settings) Covers(botID int64) bool { return s.AboutBotID == 0 || s.AboutBotID == botID }

// The facts that are picked out by name.
var (
	factBots   = i18n.T("bots")
	factEvents = i18n.T("events")
)

// Facts are the settings. They hold a chat's id, so they must stay out of the audit log's words.
func (s Settings) Facts() models.Facts {
	about := i18n.T("all bots")
	if s.AboutBotID != 0 {
		about = i18n.T("bot %d", s.AboutBotID)
	}
	return models.Facts{
		models.LongFact(i18n.T("chat"), fmt.Sprint(s.ChatID)),
		models.LongFact(factBots, fmt.Sprint(s.ViaBotID, s.AboutBotID)).Worded(i18n.T("through bot %d, about %s", s.ViaBotID, about)),
		{Name: factEvents, Value: strings.Trim(fmt.Sprint(s.Triggers), "[]")},
	}
}

// checked returns the settings with each trigger once, in the usual order.
func (s Settings) checked(tx *gorm.DB) (Settings, error) {
	if err := models.CheckChatID("chat_id", s.ChatID); err != nil {
		return s, err
	}
	if err := asChoice("via_bot_id", bot.RequireConnected(tx, s.ViaBotID)); err != nil {
		return s, err
	}
	if s.AboutBotID != 0 {
		if _, err := bot.Find(tx, s.AboutBotID); err != nil {
			return s, asChoice("about_bot_id", err)
		}
	}
	if len(s.Triggers) == 0 {
		return s, models.Invalid("events", "Choose at least one event.")
	}
	if slices.ContainsFunc(s.Triggers, func(t Trigger) bool { return !slices.Contains(Triggers(), t) }) {
		return s, models.Invalid("events", "Each event must be one of %v.", Triggers())
	}
	s.Triggers = slices.DeleteFunc(Triggers(), func(t Trigger) bool { return !slices.Contains(s.Triggers, t) })
	return s, nil
}

// asChoice makes the refusal of a bot that of the field which chose it.
func asChoice(field string, err error) error {
	if models.CodeOf(err) != "" {
		return models.Invalid(field, "Choose a connected bot.")
	}
	return err
}

// readRules reads one rule, or all if id is zero.
func readRules(tx *gorm.DB, id int64) ([]Rule, error) {
	rules := []Rule{}
	err := tx.Raw(`
		SELECT r.*, d.status AS last_status, d.reason AS last_reason, COALESCE(d.changed_at, r.last_queued_at) AS last_at
		FROM alert_rules r LEFT JOIN LATERAL (SELECT * FROM deliveries WHERE id = r.last_delivery_id LIMIT 1) d ON true
		WHERE ?::bigint IN (0, r.id) ORDER BY r.id`, id).Scan(&rules).Error
	if err != nil {
		return nil, fmt.Errorf("read alert rules: %w", err)
	}
	return rules, nil
}

func findRule(tx *gorm.DB, id int64) (Rule, error) {
	rules, err := readRules(tx, id)
	if err != nil {
		return Rule{}, err
	}
	if len(rules) == 0 || rules[0].ID != id {
		return Rule{}, models.NotFound("There is no such alert rule.")
	}
	return rules[0], nil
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
	return readRules(s.db.With(ctx), 0)
}

// Add makes a rule. A second one for the same chat and bots is CodeConflict.
func (s *Store) Add(ctx context.Context, actor account.Actor, settings Settings) (Rule, error) {
	return s.change(ctx, actor, account.Deed{Action: "alert.add", Summary: i18n.T("Added a chat to the alerts")}, func(tx *gorm.DB, _ *account.Deed) (Rule, error) {
		settings, err := settings.checked(tx)
		if err != nil {
			return Rule{}, err
		}
		var id int64
		err = tx.Raw(`
			INSERT INTO alert_rules (chat_id, via_bot_id, about_bot_id, events)
			SELECT ?, ?, NULLIF(?::bigint, 0), ? WHERE (SELECT count(*) FROM alert_rules) < ? RETURNING id`,
			settings.ChatID, settings.ViaBotID, settings.AboutBotID, models.JSON(settings.Triggers), maxRules).Scan(&id).Error
		if err != nil {
			return Rule{}, storeFault(err)
		}
		if id == 0 {
			return Rule{}, models.Conflict("There can be %d alert rules. Remove one first, or use a group chat.", maxRules)
		}
		return findRule(tx, id)
	})
}

// Replace gives a rule new settings.
func (s *Store) Replace(ctx context.Context, actor account.Actor, id int64, settings Settings) (Rule, error) {
	return s.change(ctx, actor, account.Deed{Action: "alert.change", Summary: i18n.T("Changed the alerts of a chat")}, func(tx *gorm.DB, deed *account.Deed) (Rule, error) {
		was, err := lockRule(tx, actor, id)
		if err != nil {
			return Rule{}, err
		}
		if was.ChatID != settings.ChatID || was.ViaBotID != settings.ViaBotID {
			// How an alert fared on another way says nothing of this one.
			if err := tx.Exec(`UPDATE alert_rules SET last_delivery_id = NULL, last_queued_at = NULL WHERE id = ?`, id).Error; err != nil {
				return Rule{}, storeFault(err)
			}
		}
		settings, err := settings.checked(tx)
		if err != nil {
			return Rule{}, err
		}
		err = tx.Exec(`UPDATE alert_rules SET chat_id = ?, via_bot_id = ?, about_bot_id = NULLIF(?::bigint, 0), events = ? WHERE id = ?`,
			settings.ChatID, settings.ViaBotID, settings.AboutBotID, models.JSON(settings.Triggers), id).Error
		if err != nil {
			return Rule{}, storeFault(err)
		}
		deed.Summary = settings.withChanges(deed.Summary, was.Settings)
		return findRule(tx, id)
	})
}

// withChanges adds what changed to a summary for the audit log, whose words must not name the chat.
func (s Settings) withChanges(summary i18n.Text, was Settings) i18n.Text {
	if changes := s.Facts().Only(factBots, factEvents).ChangesSince(was.Facts()); !changes.IsZero() {
		summary = i18n.T("%s: %s", summary, changes)
	}
	if s.ChatID != was.ChatID {
		summary = i18n.T("%s. They went to another chat before", summary)
	}
	return summary
}

func storeFault(err error) error {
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
		if err := tx.Exec(`DELETE FROM alert_rules WHERE id = ?`, id).Error; err != nil {
			return rule, fmt.Errorf("remove alert rule %d: %w", id, err)
		}
		return rule, nil
	})
}

// Test queues a message that takes the way of a rule's alerts. The rule's LastStatus follows it.
func (s *Store) Test(ctx context.Context, actor account.Actor, id int64) (Rule, error) {
	return s.change(ctx, actor, account.Deed{Action: "alert.test", Summary: i18n.T("Sent a test alert")}, func(tx *gorm.DB, _ *account.Deed) (Rule, error) {
		rule, err := lockRule(tx, actor, id)
		if err != nil {
			return rule, err
		}
		if err := bot.RequireConnected(tx, rule.ViaBotID); err != nil {
			return rule, err
		}
		if err := rule.send(tx, "test:"+rand.Text(), "<b>Test alert</b>\nSluice can reach this chat."); err != nil {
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
