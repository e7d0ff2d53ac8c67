package alert

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/event"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// lifetime is how long an alert is worth sending.
const lifetime = 24 * time.Hour

// notice is an alert before it is addressed.
type notice struct {
	trigger                      Trigger
	botID, broadcastID, importID int64
	body                         i18n.Text
}

// raisedAlert records that a cause has been told.
type raisedAlert struct {
	ID    int64
	Cause string
}

// Check queues the alerts that are due. Call it every few seconds, from any
// number of processes: with nothing to tell it is two queries, and writes nothing.
func (s *Store) Check(ctx context.Context) error {
	if found, err := s.findNews(s.db.With(ctx)); err != nil || found.none() {
		return err
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtext('raise alerts'), 0)`).Error; err != nil {
			return fmt.Errorf("lock the alerts: %w", err)
		}
		rules, err := readRules(tx)
		if err != nil {
			return err
		}
		if err := s.tellEvents(tx, rules); err != nil {
			return err
		}
		return s.tellCauses(tx, rules)
	})
}

// tellEvents takes an event even if no rule wants it, so that a new rule is not told of the past.
func (s *Store) tellEvents(tx *gorm.DB, rules []Rule) error {
	events, err := event.Alerts.Take(tx)
	if err != nil {
		return err
	}
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	for _, e := range events {
		if now.Sub(e.At) >= lifetime {
			continue
		}
		n, err := noticeOf(e)
		if err != nil {
			return err
		}
		if err := s.tell(tx, fmt.Sprint("event ", e.ID), n, rules); err != nil {
			return fmt.Errorf("alert of event %d: %w", e.ID, err)
		}
	}
	return nil
}

// tellCauses records a cause even if no rule wants it, for the same reason. It
// forgets those that are over, so that one which comes back is told again.
func (s *Store) tellCauses(tx *gorm.DB, rules []Rule) error {
	// Another process may have held the lock, and told them.
	found, err := s.findNews(tx)
	if err != nil {
		return err
	}
	for _, name := range found.over {
		if err := tx.Table("alerts_raised").Where("cause = ?", name).Delete(nil).Error; err != nil {
			return fmt.Errorf("forget the alert of %s: %w", name, err)
		}
	}
	for _, c := range found.begun {
		raised := raisedAlert{Cause: c.name}
		if err := tx.Table("alerts_raised").Create(&raised).Error; err != nil {
			return fmt.Errorf("record the alert of %s: %w", c.name, err)
		}
		if err := s.tell(tx, strconv.FormatInt(raised.ID, 10), c.notice, rules); err != nil {
			return fmt.Errorf("alert of %s: %w", c.name, err)
		}
	}
	return nil
}

// tell queues a notice for the rules that want it. No two notices may share a key.
func (s *Store) tell(tx *gorm.DB, key string, n notice, rules []Rule) error {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return !r.Covers(n.botID) || !slices.Contains(r.Triggers, n.trigger) })
	if len(rules) == 0 {
		return nil
	}
	text, err := s.compose(tx, n)
	if models.CodeOf(err) == models.CodeNotFound {
		return nil // Its bot has been removed since.
	}
	if err != nil {
		return err
	}
	// Rules for the same bot and chat share a key, so the chat gets one message, even if a rule has a group's old id.
	type address struct{ botID, chatID int64 }
	keys := map[address]string{}
	for _, rule := range rules {
		if rule.ChatID, err = subscriber.CurrentChatID(tx, rule.ViaBotID, rule.ChatID); err != nil {
			return err
		}
		to := address{rule.ViaBotID, rule.ChatID}
		keys[to] = cmp.Or(keys[to], fmt.Sprintf("%s:rule %d", key, rule.ID))
		if err := rule.send(tx, keys[to], text); err != nil {
			return err
		}
	}
	return nil
}

// send queues an alert, which becomes the rule's last.
func (r Rule) send(tx *gorm.DB, key, html string) error {
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	message := outbox.SingleMessage{
		BotID: r.ViaBotID, ChatID: r.ChatID, Kind: outbox.KindAlert, Key: "alert:" + key,
		Message: content.Message{Text: html, DisableLinkPreview: true}, ExpiresAt: new(now.Add(lifetime)),
	}
	if err := outbox.Enqueue(tx, message); err != nil {
		return err
	}
	err = tx.Exec(`UPDATE alert_rules SET last_delivery_id = (SELECT id FROM deliveries WHERE bot_id = ? AND key = ?), last_queued_at = ? WHERE id = ?`,
		message.BotID, message.Key, now, r.ID).Error
	if err != nil {
		return fmt.Errorf("note the last alert of rule %d: %w", r.ID, err)
	}
	return nil
}
