package subscriber

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/heavy"
)

const (
	defaultGrowthDays = 30
	maxGrowthDays     = 366
)

// Day is how a topic's reachable subscribers changed on one day in the bot's time zone.
type Day struct {
	Date string `json:"date"`

	Joins    int64 `json:"joins"`
	Imported int64 `json:"imported"`
	// Returned are subscribers who unblocked the bot, or were restored.
	Returned int64 `json:"returned"`

	Leaves          int64 `json:"leaves"`
	RemovedByImport int64 `json:"removed_by_import"`
	Blocked         int64 `json:"blocked"`
	Unreachable     int64 `json:"unreachable"`
	Erased          int64 `json:"erased"`

	// Change is those who came less those who went.
	Change int64 `json:"change"`
}

// growthStep is chats that came to be among a topic's reachable subscribers for one cause or, if negative, ceased to be.
type growthStep struct {
	// Day counts from 1.
	Day      int
	Kind     HistoryKind
	ByImport bool
	Change   int64
}

func (d *Day) add(step growthStep) {
	d.Change += step.Change
	switch {
	case step.ByImport && step.Change > 0:
		d.Imported += step.Change
	case step.ByImport:
		d.RemovedByImport -= step.Change
	case step.Kind == HistorySubscribed:
		d.Joins += step.Change
	case step.Kind == HistoryRestored:
		d.Returned += step.Change
	case step.Kind == HistoryUnsubscribed:
		d.Leaves -= step.Change
	case step.Kind == HistoryBlocked:
		d.Blocked -= step.Change
	case step.Kind == HistoryUnreachable:
		d.Unreachable -= step.Change
	default:
		d.Erased -= step.Change
	}
}

// stepsSQL replays the histories of some subscriptions, m. Its rows are the
// entries by which a chat came to be subscribed and in reach, or ceased to be.
const stepsSQL = `
	SELECT * FROM (
		SELECT topic_id, at, kind, source = 'import' AS by_import, counted - lag(counted, 1, 0) OVER (PARTITION BY topic_id, subscriber_id ORDER BY id) AS change
		FROM (
			SELECT m.topic_id, m.subscriber_id, e.id, e.at, e.kind, e.source, (
				COALESCE(max(e.id) FILTER (WHERE kind = 'subscribed') OVER so_far, 0) > COALESCE(max(e.id) FILTER (WHERE kind = 'unsubscribed') OVER so_far, 0) AND
				COALESCE(max(e.id) FILTER (WHERE kind = 'restored') OVER so_far, 0) >= COALESCE(max(e.id) FILTER (WHERE kind IN ('blocked', 'unreachable')) OVER so_far, 0)
			)::integer AS counted
			FROM m JOIN subscriber_events e ON e.subscriber_id = m.subscriber_id AND (e.topic_id = m.topic_id OR kind IN ('blocked', 'unreachable', 'restored'))
			WINDOW so_far AS (PARTITION BY m.topic_id, m.subscriber_id ORDER BY e.id)
		) states
	) steps WHERE change <> 0`

// Growth returns a topic's last days, oldest first. Zero days means 30.
func (s *Store) Growth(ctx context.Context, actor account.Actor, botID int64, topicKey string, days int64) ([]Day, error) {
	if err := actor.RequireOnBot(account.ReadAudiences, botID); err != nil {
		return nil, err
	}
	if days == 0 {
		days = defaultGrowthDays
	}
	if days < 0 || days > maxGrowthDays {
		return nil, models.Invalid("days", "Ask for 1 to %d days.", maxGrowthDays)
	}
	topic, err := bot.FindTopic(s.db.With(ctx), botID, topicKey)
	if err != nil {
		return nil, err
	}
	line, err := ScanLine(s.db.With(ctx), topic.ID)
	if err != nil {
		return nil, err
	}
	return heavy.Share(ctx, line, heavy.KeyOf("growth", topic.ID, days), func(ctx context.Context) ([]Day, error) {
		return readGrowth(s.db.With(ctx), botID, topic, days)
	})
}

func readGrowth(tx *gorm.DB, botID int64, topic bot.Topic, days int64) ([]Day, error) {
	zone, err := bot.FindZone(tx, botID)
	if err != nil {
		return nil, err
	}
	now, err := models.Now(tx)
	if err != nil {
		return nil, err
	}
	var growth []Day
	var starts []time.Time
	year, month, today := now.In(zone).Date()
	for day := today - int(days) + 1; day <= today; day++ {
		growth = append(growth, Day{Date: time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)})
		starts = append(starts, time.Date(year, month, day, 0, 0, 0, 0, zone))
	}
	var steps []growthStep
	// Most chats only ever joined, and need no replay. The id is written out,
	// since a query plan cached for a small topic would be slow on a large one.
	err = tx.Raw(fmt.Sprintf(`
		WITH eventful AS MATERIALIZED (
			SELECT subscriber_id FROM subscriber_events
			WHERE kind IN ('blocked', 'unreachable', 'restored', 'moved') OR kind = 'unsubscribed' AND topic_id = %[1]d GROUP BY 1
		), m AS (SELECT %[1]d AS topic_id, subscriber_id FROM eventful)
		SELECT width_bucket(at, ?::timestamptz[]) AS day, kind, by_import, sum(change) AS change FROM (
			SELECT topic_id, at, kind, source = 'import' AS by_import, 1 AS change FROM subscriber_events e
			WHERE topic_id = %[1]d AND kind = 'subscribed' AND NOT EXISTS (SELECT FROM eventful WHERE subscriber_id = e.subscriber_id)
			UNION ALL `+stepsSQL+`
			UNION ALL SELECT topic_id, at, kind, by_import, change FROM erased_growth WHERE topic_id = %[1]d
		) steps WHERE at >= ? GROUP BY 1, 2, 3`, topic.ID), models.Array(starts), starts[0]).Scan(&steps).Error
	if err != nil {
		return nil, fmt.Errorf("count a topic's growth: %w", err)
	}
	for _, step := range steps {
		growth[step.Day-1].add(step)
	}
	return growth, nil
}

// keepGrowthOfErased saves the sums of histories that are about to be erased, and takes their chats out of growth.
func keepGrowthOfErased(tx *gorm.DB, rows chatRows) error {
	err := tx.Exec(`
		WITH m AS (
			SELECT t.id AS topic_id, subscriber_id FROM topics t, unnest(@subscribers ::bigint[]) subscriber_id WHERE t.bot_id = @bot
		), past AS (`+stepsSQL+`)
		INSERT INTO erased_growth
		SELECT topic_id, to_timestamp(floor(extract(epoch FROM at) / 900) * 900), kind, by_import, sum(change) FROM (
			SELECT * FROM past
			UNION ALL SELECT topic_id, clock_timestamp(), 'erased', false, -sum(change) FROM past GROUP BY topic_id HAVING sum(change) > 0
		) steps GROUP BY 1, 2, 3, 4
		ON CONFLICT (topic_id, at, kind, by_import) DO UPDATE SET change = erased_growth.change + excluded.change`, rows.names()).Error
	if err != nil {
		return fmt.Errorf("keep the growth of an erased chat: %w", err)
	}
	return nil
}
