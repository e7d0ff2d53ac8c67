package subscriber

import (
	"context"
	"fmt"
	"math"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
)

// Filter narrows the list of subscribers. Empty parts do not.
type Filter struct {
	// Search is a chat id, or the start of a first name, a last name or a username.
	Search   string
	Status   Status
	Topic    string
	Language string
}

// MayReadAll reports whether no index serves the filter. If few chats match,
// a page of them then takes as long as reading every subscriber.
func (f Filter) MayReadAll() bool { return f.Language != "" || f.Status == StatusUnsubscribed }

// List lists a bot's subscribers, newest first.
func (s *Store) List(ctx context.Context, actor account.Actor, botID int64, filter Filter, request models.PageRequest) (page models.Page[Subscriber], err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ListSubscribers, botID); err != nil {
		return page, err
	}
	if !filter.MayReadAll() {
		return s.list(ctx, botID, filter, request)
	}
	return heavy.Share(ctx, heavy.Scans, heavy.KeyOf("subscribers", botID, filter, request), func(ctx context.Context) (models.Page[Subscriber], error) {
		return s.list(ctx, botID, filter, request)
	})
}

func (s *Store) list(ctx context.Context, botID int64, filter Filter, request models.PageRequest) (page models.Page[Subscriber], err error) {
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		// The best query plan depends on the values: a rare name by its index, a common one by id.
		if err := forceCustomPlan(tx); err != nil {
			return err
		}
		where, err := filter.test(tx, botID)
		if err != nil {
			return err
		}
		page, err = models.ReadPage(request, math.MaxInt64, func(row Subscriber) int64 { return row.ID }, func(after int64, limit int) ([]Subscriber, error) {
			return Read(tx, `SELECT * FROM subscribers s WHERE ? AND s.id < ? ORDER BY s.id DESC LIMIT ?`, where, after, limit)
		})
		return err
	})
	return page, err
}

// ExportList is List for a download, whose first page is audited.
func (s *Store) ExportList(ctx context.Context, actor account.Actor, botID int64, filter Filter, request models.PageRequest) (models.Page[Subscriber], error) {
	page, err := s.List(ctx, actor, botID, filter, request)
	if err != nil || request.After != "" {
		return page, err
	}
	return page, account.Audit(s.db.With(ctx), actor, account.Deed{Action: "subscriber.export_list", Summary: i18n.T("Exported a list of subscribers"), BotID: botID})
}

// CommonAttributes names the attributes that the subscribers of a filter have, the most used first.
func (s *Store) CommonAttributes(ctx context.Context, actor account.Actor, botID int64, filter Filter, limit int) ([]string, error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ListSubscribers, botID); err != nil {
		return nil, err
	}
	return heavy.Share(ctx, heavy.Exports, heavy.KeyOf("common attributes", botID, filter, limit), func(ctx context.Context) ([]string, error) {
		return s.commonAttributes(ctx, botID, filter, limit)
	})
}

func (s *Store) commonAttributes(ctx context.Context, botID int64, filter Filter, limit int) (names []string, err error) {
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		where, err := filter.test(tx, botID)
		if err == nil {
			err = forceCustomPlan(tx)
		}
		if err != nil {
			return err
		}
		return tx.Raw(`
			SELECT name FROM (SELECT jsonb_object_keys(s.attributes) AS name FROM subscribers s WHERE ? AND s.attributes <> '{}') used
			GROUP BY name ORDER BY count(*) DESC, name LIMIT ?`, where, limit).Scan(&names).Error
	})
	if err != nil {
		return nil, fmt.Errorf("list the attributes to export: %w", err)
	}
	return names, nil
}

func (f Filter) test(tx *gorm.DB, botID int64) (clause.Expr, error) {
	where := gorm.Expr(`s.bot_id = ?`, botID)
	and := func(test clause.Expr) { where = gorm.Expr(`? AND (?)`, where, test) }

	search, err := models.OptionalText("search", i18n.T("search"), f.Search, MaxNameLength)
	if err != nil {
		return where, err
	}
	if search != "" {
		and(matches(search))
	}
	if f.Language != "" {
		code, err := models.ParseLanguage("language", f.Language)
		if err != nil {
			return where, err
		}
		and(Speaks([]string{code}))
	}
	topics := gorm.Expr(`ARRAY(SELECT id FROM topics WHERE bot_id = ?)`, botID)
	if f.Topic != "" {
		topic, err := ChosenTopic(tx, botID, "topic", f.Topic)
		if err != nil {
			return where, err
		}
		// With a topic, "unsubscribed" means those who left that topic.
		and(gorm.Expr(`EXISTS (SELECT FROM subscriptions WHERE topic_id = ? AND subscriber_id = s.id AND active = ?)`, topic.ID, f.Status != StatusUnsubscribed))
	}
	hasTopic := gorm.Expr(`EXISTS (SELECT FROM subscriptions WHERE topic_id = ANY(?) AND subscriber_id = s.id AND active)`, topics)
	switch {
	case f.Status == "":
	case f.Status == StatusBlocked, f.Status == StatusUnreachable:
		and(gorm.Expr(`s.reach = ?`, string(f.Status)))
	case f.Status != StatusActive && f.Status != StatusUnsubscribed:
		return where, models.Invalid("status", "%.40q is not a status. Use active, unsubscribed, blocked or unreachable.", f.Status)
	case f.Topic != "":
		and(gorm.Expr(`s.reach = 'ok'`))
	case f.Status == StatusActive:
		and(gorm.Expr(`s.reach = 'ok' AND ?`, hasTopic))
	default:
		and(gorm.Expr(`s.reach = 'ok' AND NOT ?`, hasTopic))
	}
	return where, nil
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

func matches(search string) clause.Expr {
	chat := ReadChatReference(search)
	if chat.ID != 0 {
		return gorm.Expr(`s.chat_id = ?`, chat.ID)
	}
	const byUsername = `s.username <> '' AND lower(s.username) COLLATE "C" LIKE lower(?)`
	if chat.marked {
		return gorm.Expr(byUsername, likeEscaper.Replace(chat.Username)+"%")
	}
	prefix := likeEscaper.Replace(search) + "%"
	return gorm.Expr(`lower(s.first_name || ' ' || s.last_name) COLLATE "C" LIKE lower(?)
		OR s.last_name <> '' AND lower(s.last_name) COLLATE "C" LIKE lower(?) OR `+byUsername, prefix, prefix, prefix)
}

// Totals counts a bot's subscribers by status.
type Totals struct {
	Active       int64 `json:"active"`
	Unsubscribed int64 `json:"unsubscribed"`
	Blocked      int64 `json:"blocked"`
	Unreachable  int64 `json:"unreachable"`
}

// Totals reads all of a bot's subscribers.
func (s *Store) Totals(ctx context.Context, actor account.Actor, botID int64) (totals Totals, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ReadAudiences, botID); err != nil {
		return totals, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := forceCustomPlan(tx); err != nil {
			return err
		}
		return tx.Raw(`
			SELECT active, reachable - active AS unsubscribed, blocked, unreachable FROM (
				SELECT count(*) FILTER (WHERE reach = 'ok') AS reachable, count(*) FILTER (WHERE reach = 'blocked') AS blocked,
					count(*) FILTER (WHERE reach = 'unreachable') AS unreachable
				FROM subscribers WHERE bot_id = @bot
			) everyone, (
				SELECT count(DISTINCT subscriber_id) AS active FROM subscriptions m
				WHERE active AND topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = @bot))
					AND NOT EXISTS (SELECT FROM subscribers WHERE bot_id = @bot AND reach <> 'ok' AND id = m.subscriber_id)
			) subscribed`, map[string]any{"bot": botID}).Scan(&totals).Error
	})
	if err != nil {
		return totals, fmt.Errorf("count subscribers: %w", err)
	}
	return totals, nil
}

// Speaks matches the subscribers row s against languages and their regional forms.
func Speaks(languages []string) clause.Expr {
	var codes, patterns []string
	for _, language := range languages {
		for _, code := range models.LanguageSpellings(language) {
			codes, patterns = append(codes, code), append(patterns, code+"-%")
		}
	}
	return gorm.Expr(`(s.language = ANY(?::text[]) OR strpos(s.language, '-') > 0 AND s.language LIKE ANY(?::text[]))`, models.Array(codes), models.Array(patterns))
}
