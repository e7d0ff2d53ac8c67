package audience

import (
	"context"
	"fmt"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

const (
	defaultGrowthDays = 30
	maxGrowthDays     = 366
)

// Day is how a topic's subscriptions changed on one day in the bot's time zone.
type Day struct {
	Date   string `json:"date"`
	Joins  int64  `json:"joins"`
	Leaves int64  `json:"leaves"`
}

// Growth returns a topic's last days, oldest first. Zero days means 30.
func (s *Store) Growth(ctx context.Context, actor account.Actor, botID int64, topicKey string, days int64) ([]Day, error) {
	if err := actor.RequireOn(account.Operator, botID); err != nil {
		return nil, err
	}
	if days == 0 {
		days = defaultGrowthDays
	}
	if days < 0 || days > maxGrowthDays {
		return nil, models.Invalid("days", "Ask for 1 to %d days.", maxGrowthDays)
	}
	tx := s.db.With(ctx)
	topic, err := bot.FindTopic(tx, botID, topicKey)
	if err != nil {
		return nil, err
	}
	zone, err := botZone(tx, botID)
	if err != nil {
		return nil, err
	}
	now, err := models.Now(tx)
	if err != nil {
		return nil, err
	}
	var dates []string
	var starts, ends []time.Time
	year, month, today := now.In(zone).Date()
	for day := today - int(days) + 1; day <= today; day++ {
		dates = append(dates, time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
		starts, ends = append(starts, time.Date(year, month, day, 0, 0, 0, 0, zone)), append(ends, time.Date(year, month, day+1, 0, 0, 0, 0, zone))
	}
	var growth []Day
	err = tx.Raw(`
		SELECT date, joins, leaves FROM unnest(?::text[], ?::timestamptz[], ?::timestamptz[]) day (date, starts, ends), LATERAL (
			SELECT count(*) FILTER (WHERE kind = 'subscribed') AS joins, count(*) FILTER (WHERE kind = 'unsubscribed') AS leaves
			FROM subscriber_events WHERE topic_id = ? AND at >= starts AND at < ends) counts
		ORDER BY date`, models.Array(dates), models.Array(starts), models.Array(ends), topic.ID).Scan(&growth).Error
	if err != nil {
		return nil, fmt.Errorf("count joins and leaves: %w", err)
	}
	return growth, nil
}
