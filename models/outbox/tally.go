package outbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/activity"
	"example.com/sluice/models/subscriber"
)

// Tally is the number of a broadcast's deliveries that are alike.
type Tally struct {
	BroadcastID int64
	Kind        Kind
	Status      Status
	Version     int
	Language    string
	Reason      Reason
	Detail      string
	// UnfoundVersion is set if the chats may hold a copy that Sluice cannot find.
	UnfoundVersion *int
	N              int64
}

// Tallies describe deliveries as of one moment.
type Tallies []Tally

// TalliesOf returns each broadcast's tallies. It reads no delivery, so it
// costs the same for a million as for ten.
func TalliesOf(tx *gorm.DB, broadcastIDs ...int64) (map[int64]Tallies, error) {
	var rows Tallies
	err := tx.Raw(`
		SELECT broadcast_id, kind, status, version, language, reason, detail, unfound_version, sum(n)::bigint AS n
		FROM tallies
		WHERE broadcast_id = ANY (?)
		GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
		HAVING sum(n) <> 0`, models.Array(broadcastIDs)).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read counts: %w", err)
	}
	tallies := make(map[int64]Tallies, len(broadcastIDs))
	for _, row := range rows {
		tallies[row.BroadcastID] = append(tallies[row.BroadcastID], row)
	}
	return tallies, nil
}

// Where returns the tallies that keep accepts.
func (ts Tallies) Where(keep func(Tally) bool) Tallies {
	return slices.DeleteFunc(slices.Clone(ts), func(t Tally) bool { return !keep(t) })
}

// Of returns the tallies of one kind.
func (ts Tallies) Of(kind Kind) Tallies {
	return ts.Where(func(t Tally) bool { return t.Kind == kind })
}

// OfVersion returns the tallies of one version.
func (ts Tallies) OfVersion(number int) Tallies {
	return ts.Where(func(t Tally) bool { return t.Version == number })
}

// Counts adds the tallies up by status.
func (ts Tallies) Counts() Counts {
	var counts Counts
	for _, t := range ts {
		counts.Total += t.N
		*counts.field(t.Status) += t.N
	}
	return counts
}

// Group is the deliveries that share a status and a reason.
type Group struct {
	Status Status `json:"status"`
	Reason Reason `json:"reason"`
	// Detail is Telegram's words, with ids and numbers removed.
	Detail      string      `json:"detail"`
	Count       int64       `json:"count"`
	Explanation Explanation `json:"explanation"`
}

// GroupKey identifies a Group among those of one kind of delivery.
type GroupKey struct {
	status Status
	reason Reason
	detail string
}

// Key returns what identifies the group.
func (g Group) Key() GroupKey { return GroupKey{g.Status, g.Reason, g.Detail} }

// readsLike tells apart the kinds of delivery only where their explanations differ.
func (g Group) readsLike(other Group) bool {
	return g.Key() == other.Key() && g.Explanation.Did.Is(other.Explanation.Did) && g.Explanation.Next.Is(other.Explanation.Next)
}

// Groups returns the reasons that deliveries have, the commonest first.
func (ts Tallies) Groups() []Group {
	groups := []Group{}
	var inDoubt []int64
	for _, t := range ts.Where(func(t Tally) bool { return t.Reason != "" }) {
		group := Group{Status: t.Status, Reason: t.Reason, Detail: t.Detail, Explanation: t.Reason.ExplainFor(t.Kind)}
		at := slices.IndexFunc(groups, group.readsLike)
		if at < 0 {
			at, groups, inDoubt = len(groups), append(groups, group), append(inDoubt, 0)
		}
		if groups[at].Count += t.N; t.UnfoundVersion != nil && t.Status.hidesDoubt() {
			inDoubt[at] += t.N
		}
	}
	for i := range groups {
		groups[i].Explanation = groups[i].Explanation.InDoubt(inDoubt[i])
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Status, b.Status), cmp.Compare(a.Detail, b.Detail))
	})
	return groups
}

// Counts are deliveries by status. The statuses add up to Total.
type Counts struct {
	Total        int64 `json:"total"`
	Pending      int64 `json:"pending"`
	Sending      int64 `json:"sending"`
	Retry        int64 `json:"retry"`
	Sent         int64 `json:"sent"`
	Failed       int64 `json:"failed"`
	Unknown      int64 `json:"unknown"`
	Held         int64 `json:"held"`
	Unsubscribed int64 `json:"unsubscribed"`
	Expired      int64 `json:"expired"`
	Cancelled    int64 `json:"cancelled"`
}

// In returns the count of one status.
func (c Counts) In(status Status) int64 { return *c.field(status) }

// Waiting counts the deliveries that a claim may yet take.
func (c Counts) Waiting() int64 { return c.Pending + c.Retry }

// Open counts the deliveries that have not ended.
func (c Counts) Open() int64 { return c.Waiting() + c.Sending }

// Expecting returns the counts with as many more pending as it takes to reach a total, for rows that are still to be queued.
func (c Counts) Expecting(total int64) Counts {
	unqueued := max(total-c.Total, 0)
	c.Total += unqueued
	c.Pending += unqueued
	return c
}

// ToReview counts the deliveries that wait for a person.
func (c Counts) ToReview() int64 { return c.Unknown + c.Held }

func (c *Counts) field(status Status) *int64 {
	switch status {
	case Pending:
		return &c.Pending
	case Sending:
		return &c.Sending
	case Retry:
		return &c.Retry
	case Sent:
		return &c.Sent
	case Failed:
		return &c.Failed
	case Unknown:
		return &c.Unknown
	case Held:
		return &c.Held
	case Unsubscribed:
		return &c.Unsubscribed
	case Expired:
		return &c.Expired
	case Cancelled:
		return &c.Cancelled
	}
	panic("outbox: no such status: " + status)
}

// FoldCounts moves what the triggers appended into the totals. No sum changes.
// The totals of subscribers and answers go in the same statement, so that an idle server makes one and not two.
// One process folds at a time, so their updates cannot deadlock.
func (s *Store) FoldCounts(ctx context.Context) error {
	const hasTurn = `(SELECT pg_try_advisory_xact_lock(` + subscriber.FoldLock + `))`
	err := s.db.With(ctx).Exec(`
		WITH ` + subscriber.FoldTotalsSQL(hasTurn) + `, ` + activity.FoldCountsSQL(hasTurn) + `, taken AS (
			DELETE FROM count_changes WHERE ` + hasTurn + ` RETURNING *
		), paced AS (
			INSERT INTO pace_samples (broadcast_id, at, sent)
			SELECT broadcast_id, date_trunc('second', at), sum(n)
			FROM taken WHERE kind = 'copy' AND status = 'sent' AND reason = '' AND n > 0
			GROUP BY 1, 2
			ON CONFLICT (broadcast_id, at) DO UPDATE SET sent = pace_samples.sent + EXCLUDED.sent
		)
		INSERT INTO delivery_counts (broadcast_id, kind, status, version, language, reason, detail, unfound_version, n)
		SELECT broadcast_id, kind, status, version, language, reason, detail, unfound_version, sum(n)
		FROM taken
		GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
		HAVING sum(n) <> 0
		ON CONFLICT ON CONSTRAINT delivery_counts_pkey
		DO UPDATE SET n = delivery_counts.n + EXCLUDED.n`).Error
	if err != nil {
		return fmt.Errorf("fold counts: %w", err)
	}
	return nil
}
