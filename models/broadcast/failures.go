package broadcast

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/outbox"
)

const (
	defaultFailureDays = 30
	maxFailureDays     = 366
	// maxOccurrences is how many of a reason's broadcasts are named.
	maxOccurrences = 20
	day            = 24 * time.Hour
)

// FailureFilter chooses broadcasts by their bot and their launch.
type FailureFilter struct {
	// BotID of zero means every bot.
	BotID int64 `query:"bot_id"`
	// Days counts back from today in UTC; zero means 30.
	Days int `query:"days"`
}

// Failures are the copies that failed, expired or wait for review, across broadcasts. They name nobody.
type Failures struct {
	// From is the midnight, in UTC, that begins the first day.
	From time.Time `json:"from"`
	// Copies counts every copy of the period's broadcasts, and Count those that went wrong.
	Copies int64 `json:"copies"`
	Count  int64 `json:"count"`
	// ByDay counts each copy on the day of its broadcast's launch.
	ByDay []int64 `json:"by_day"`
	// Reasons has the commonest first.
	Reasons []Failure `json:"reasons"`
}

// Failure is one reason across broadcasts.
type Failure struct {
	Reason outbox.Reason `json:"reason"`
	// Detail is Telegram's words without ids and numbers, for a reason that Sluice does not recognise.
	Detail      string             `json:"detail"`
	Explanation outbox.Explanation `json:"explanation"`
	Count       int64              `json:"count"`
	ByDay       []int64            `json:"by_day"`
	// Latest is up to twenty occurrences, newest first; More counts the rest.
	Latest []Occurrence `json:"latest"`
	More   int          `json:"more"`
}

// Occurrence is the copies of one broadcast that have one reason and status.
type Occurrence struct {
	BroadcastID   int64         `json:"broadcast_id"`
	BroadcastName string        `json:"broadcast_name"`
	LaunchedAt    time.Time     `json:"launched_at"`
	Status        outbox.Status `json:"status"`
	Count         int64         `json:"count"`
	// Retriable says that an operator can send these again, and that it may help.
	Retriable bool `json:"retriable"`
}

// Failures returns what went wrong in a period. It reads tallies, so it stays quick however many deliveries there are.
func (s *Store) Failures(ctx context.Context, actor account.Actor, filter FailureFilter) (Failures, error) {
	bots, err := actor.PermittedBots(account.ReadReports)
	if err != nil {
		return Failures{}, err
	}
	if filter.BotID != 0 {
		if err := actor.RequireOnBot(account.ReadReports, filter.BotID); err != nil {
			return Failures{}, err
		}
		bots = account.OnlyBots(filter.BotID)
	}
	days := cmp.Or(filter.Days, defaultFailureDays)
	if days < 1 || days > maxFailureDays {
		return Failures{}, models.Invalid("days", "The period must be between 1 and %d days.", maxFailureDays)
	}
	tx := s.db.With(ctx)
	now, err := models.Now(tx)
	if err != nil {
		return Failures{}, err
	}
	failures := Failures{From: now.UTC().Truncate(day).AddDate(0, 0, 1-days), ByDay: make([]int64, days), Reasons: []Failure{}}
	var rows []failureRow
	// The copies that did not go wrong come as one row for each broadcast, with no reason.
	err = tx.Raw(`
		WITH chosen AS (
			SELECT id, name AS broadcast_name, launched_at, `+outbox.BroadcastStateSQL+`
			FROM broadcasts WHERE launched_at BETWEEN ? AND ? AND ?)
		SELECT t.*, b.*
		FROM (
			SELECT broadcast_id, CASE WHEN wrong THEN status END AS status, CASE WHEN wrong THEN reason END AS reason,
				CASE WHEN wrong AND reason = ? THEN detail END AS detail, sum(n)::bigint AS count,
				sum(n) FILTER (WHERE unfound_version IS NOT NULL AND status <> 'unknown')::bigint AS in_doubt
			FROM tallies, LATERAL (SELECT status IN ('failed', 'unknown', 'held', 'expired') AS wrong) w
			WHERE kind = 'copy' AND broadcast_id = ANY (ARRAY(SELECT id FROM chosen))
			GROUP BY 1, 2, 3, 4 HAVING sum(n) > 0
		) t JOIN chosen b ON b.id = t.broadcast_id
		ORDER BY b.launched_at DESC, t.status`, failures.From, now, bots.Condition("bot_id"), outbox.ReasonUnrecognised).Scan(&rows).Error
	if err != nil {
		return Failures{}, fmt.Errorf("read failure reasons: %w", err)
	}
	failures.add(rows)
	return failures, nil
}

type failureRow struct {
	Occurrence
	Reason  outbox.Reason
	Detail  string
	State   outbox.BroadcastState `gorm:"embedded"`
	InDoubt int64
}

// add groups rows by reason. They must come newest first.
func (fs *Failures) add(rows []failureRow) {
	type cause struct {
		reason outbox.Reason
		detail string
	}
	indexes, inDoubt := map[cause]int{}, map[cause]int64{}
	for _, row := range rows {
		fs.Copies += row.Count
		if row.Reason == "" {
			continue
		}
		key := cause{row.Reason, row.Detail}
		if _, seen := indexes[key]; !seen {
			indexes[key] = len(fs.Reasons)
			fs.Reasons = append(fs.Reasons, Failure{Reason: row.Reason, Detail: row.Detail, ByDay: make([]int64, len(fs.ByDay))})
		}
		launchDay := row.LaunchedAt.Sub(fs.From) / day
		fs.Count += row.Count
		fs.ByDay[launchDay] += row.Count
		inDoubt[key] += row.InDoubt

		f := &fs.Reasons[indexes[key]]
		f.Count += row.Count
		f.ByDay[launchDay] += row.Count
		f.Explanation = row.Reason.Explain().InDoubt(inDoubt[key])
		if len(f.Latest) == maxOccurrences {
			f.More++
			continue
		}
		copies := outbox.Selection{Kind: outbox.KindCopy, Status: row.Status, Reason: row.Reason}
		row.Retriable = row.State.Allows(outbox.SendAgain, copies)
		f.Latest = append(f.Latest, row.Occurrence)
	}
	slices.SortFunc(fs.Reasons, func(a, b Failure) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Detail, b.Detail))
	})
}
