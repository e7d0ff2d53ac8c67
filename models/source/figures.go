package source

import (
	"context"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// Figures say what has become of the chats whose first source is one parameter.
type Figures struct {
	Parameter string `json:"parameter"`
	// Link is the named link with this parameter, and Topic the key of the topic whose own link it is. At most one is set.
	Link  *Link  `json:"link" gorm:"-"`
	Topic string `json:"topic" gorm:"-"`

	Started int64 `json:"started"`
	// Subscribed have had a topic since, and Active have one now and can be reached.
	Subscribed int64 `json:"subscribed"`
	Active     int64 `json:"active"`
	After7     Stay  `json:"after_7_days" gorm:"embedded;embeddedPrefix:week_"`
	After30    Stay  `json:"after_30_days" gorm:"embedded;embeddedPrefix:month_"`
	// Returned are other chats: their last source is this one, and their first is not.
	Returned int64 `json:"returned"`

	// Position is the place in the list.
	Position int64 `json:"-"`
}

// Stay is how many were active a number of days after they subscribed, of those who subscribed so long ago.
type Stay struct {
	OldEnough  int64 `json:"old_enough"`
	StillThere int64 `json:"still_there"`
}

// Filter narrows the list of sources. Empty parts do not.
type Filter struct {
	// Search is part of a parameter, or of the name of its link or topic, in any case.
	Search string `query:"search"`
	// Parameter is one, exactly.
	Parameter string `query:"parameter"`
}

// List counts a bot's sources, named or not. The links that are not archived come first, and then the largest.
func (s *Store) List(ctx context.Context, actor account.Actor, botID int64, filter Filter, request models.PageRequest) (page models.Page[Figures], err error) {
	b, err := s.readableBot(ctx, actor, botID)
	if err != nil {
		return page, err
	}
	if filter, err = filter.Check(); err != nil {
		return page, err
	}
	totals, err := subscriber.ReadTotals(s.db.With(ctx), botID)
	if err != nil {
		return page, err
	}
	line := heavy.SmallScans
	if totals.Chats() > subscriber.QuickTopic {
		line = heavy.Scans
	}
	return models.ReadPage(request, 0, func(f Figures) int64 { return f.Position }, func(after int64, limit int) ([]Figures, error) {
		return heavy.Share(ctx, line, heavy.KeyOf("sources", botID, filter, after, limit), func(ctx context.Context) (found []Figures, err error) {
			err = s.db.Tx(ctx, func(tx *gorm.DB) error {
				if found, err = count(tx, botID, filter, max(after, 0), limit); err != nil {
					return err
				}
				return name(tx, b, found)
			})
			return found, err
		})
	})
}

// Check trims the filter, and refuses one that is too long or not text.
func (f Filter) Check() (checked Filter, err error) {
	if f.Search, err = models.OptionalText("search", i18n.T("search"), f.Search, subscriber.MaxSourceLength); err != nil {
		return f, err
	}
	f.Parameter, err = subscriber.ParseSource("parameter", f.Parameter)
	return f, err
}

// test is true for the parameters that the filter finds.
func (f Filter) test(botID int64) clause.Expr {
	test := gorm.Expr(`parameter <> ''`)
	if f.Parameter != "" {
		test = gorm.Expr(`parameter = ?`, f.Parameter)
	}
	if f.Search == "" {
		return test
	}
	return gorm.Expr(`? AND (strpos(lower(parameter), lower(?)) > 0 OR parameter IN (
		SELECT parameter FROM (SELECT bot_id, parameter, name FROM start_links UNION ALL SELECT bot_id, key, name FROM topics) named
		WHERE bot_id = ? AND strpos(lower(name), lower(?)) > 0))`, test, f.Search, botID, f.Search)
}

// count reads the chats themselves. A tally would keep a parameter, which may name a person, past their erasure.
func count(tx *gorm.DB, botID int64, filter Filter, skip int64, limit int) (found []Figures, err error) {
	// A plan cached for a small bot would be slow on a large one, and every chat may have a source of its own.
	err = tx.Exec(`SELECT set_config('plan_cache_mode', 'force_custom_plan', true), set_config('work_mem', '32MB', true), set_config('jit', 'off', true)`).Error
	if err == nil {
		err = tx.Raw(`
			SELECT parameter, count(*) FILTER (WHERE first) AS started, count(*) FILTER (WHERE NOT first) AS returned,
				count(joined_at) AS subscribed, count(*) FILTER (WHERE active) AS active,
				count(*) FILTER (WHERE joined_at <= now() - interval '7 days') AS week_old_enough,
				count(*) FILTER (WHERE joined_at <= now() - interval '7 days' AND active_on_day_7) AS week_still_there,
				count(*) FILTER (WHERE joined_at <= now() - interval '30 days') AS month_old_enough,
				count(*) FILTER (WHERE joined_at <= now() - interval '30 days' AND active_on_day_30) AS month_still_there
			FROM (
				SELECT bot_id, source AS parameter, true AS first, source_joined_at AS joined_at, subscriber_status(reach, topic_ids) = 'active' AS active,
					active_on_day_7, active_on_day_30, NULL::bigint AS open_link
				FROM subscribers
				UNION ALL SELECT bot_id, last_source, false, NULL, NULL, NULL, NULL, NULL FROM subscribers WHERE last_source <> source
				UNION ALL SELECT bot_id, parameter, NULL, NULL, NULL, NULL, NULL, CASE WHEN NOT archived THEN id END FROM start_links
			) arrivals WHERE bot_id = ? AND ?
			GROUP BY parameter ORDER BY max(open_link) IS NULL, started DESC, max(open_link) DESC, parameter COLLATE "C" OFFSET ? LIMIT ?`,
			botID, filter.test(botID), skip, limit).Scan(&found).Error
	}
	if err != nil {
		return nil, fmt.Errorf("count the sources of bot %d: %w", botID, err)
	}
	for i := range found {
		found[i].Position = skip + int64(i) + 1
	}
	return found, nil
}

// name gives each source its link or its topic.
func name(tx *gorm.DB, b bot.Bot, sources []Figures) error {
	parameters := make([]string, len(sources))
	for i, f := range sources {
		parameters[i] = f.Parameter
	}
	links, err := readLinks(tx, b, `parameter = ANY(?::text[])`, models.Array(parameters))
	if err != nil {
		return err
	}
	topics, err := bot.Topics(tx, b.ID)
	for i, parameter := range parameters {
		if link, found := LinkAmong(links, parameter); found {
			sources[i].Link = &link
		} else if topic, found := bot.TopicAmong(topics, parameter); found {
			sources[i].Topic = topic.Key
		}
	}
	return err
}
