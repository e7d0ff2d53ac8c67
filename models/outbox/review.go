package outbox

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// ReviewGroup is the deliveries of one broadcast, or a bot's direct messages,
// that wait for a person for the same reason, or that got the same decision.
type ReviewGroup struct {
	BotID       int64  `json:"bot_id"`
	BotUsername string `json:"bot_username"`
	// BroadcastID is zero for direct messages.
	BroadcastID   int64       `json:"broadcast_id"`
	BroadcastName string      `json:"broadcast_name"`
	Kind          Kind        `json:"kind"`
	Status        Status      `json:"status"`
	Reason        Reason      `json:"reason"`
	Count         int64       `json:"count"`
	Explanation   Explanation `json:"explanation" gorm:"-"`
	// InDoubt counts those that may have arrived.
	InDoubt int64 `json:"-"`
}

// Selection selects the group's deliveries.
func (g ReviewGroup) Selection() Selection {
	return Selection{BotID: g.BotID, BroadcastID: g.BroadcastID, Kind: g.Kind, Status: g.Status, Reason: g.Reason}
}

// ReviewGroups returns what waits for review, newest broadcast first. Any role
// may see it, since it names nobody.
func (s *Store) ReviewGroups(ctx context.Context, actor account.Actor) ([]ReviewGroup, error) {
	const waiting = `d.` + undecidedSQL
	return readGroups(s.db.With(ctx), actor, waiting, waiting)
}

// DecidedGroups is ReviewGroups for what was given up or marked as sent, which can be undone.
func (s *Store) DecidedGroups(ctx context.Context, actor account.Actor) ([]ReviewGroup, error) {
	const decided = `d.reason IN ('given_up', 'marked_sent')`
	return readGroups(s.db.With(ctx), actor, decided, decided+` AND (`+troubled+` OR `+unfoundVersion+` IS NOT NULL)`)
}

// readGroups takes a condition on tallies, and the same condition on deliveries, written so that it uses an index.
func readGroups(tx *gorm.DB, actor account.Actor, tallies, deliveries string) ([]ReviewGroup, error) {
	permitted, err := actor.PermittedBots(account.ReadReports)
	if err != nil {
		return nil, err
	}
	groups := []ReviewGroup{}
	err = tx.Raw(`
		SELECT g.*, (SELECT username FROM bots WHERE id = g.bot_id) AS bot_username
		FROM (
			SELECT b.bot_id, b.id AS broadcast_id, b.name AS broadcast_name, d.kind, d.status, d.reason, sum(d.n)::bigint AS count,
			       COALESCE(sum(d.n) FILTER (WHERE d.unfound_version IS NOT NULL), 0)::bigint AS in_doubt
			FROM tallies d JOIN broadcasts b ON b.id = d.broadcast_id
			WHERE `+tallies+` AND d.`+reviewedSQL+` AND NOT b.pruned
			GROUP BY b.id, d.kind, d.status, d.reason
			HAVING sum(d.n) > 0
			UNION ALL
			SELECT bot_id, 0, '', kind, status, reason, count(*), count(`+unfoundVersion+`)
			FROM deliveries d
			WHERE broadcast_id IS NULL AND `+deliveries+` AND `+reviewedSingleSQL+`
			GROUP BY bot_id, kind, status, reason
		) g
		WHERE ?
		ORDER BY g.broadcast_id DESC, g.count DESC, g.reason, g.kind, g.bot_id`, permitted.Condition("g.bot_id")).Scan(&groups).Error
	if err != nil {
		return nil, fmt.Errorf("read the review queue: %w", err)
	}
	for i, group := range groups {
		groups[i].Explanation = explainGroup(group.Kind, group.Status, group.Reason, group.InDoubt)
	}
	return groups, nil
}

func explainGroup(kind Kind, status Status, reason Reason, inDoubt int64) Explanation {
	if !status.hidesDoubt() {
		inDoubt = 0
	}
	return reason.ExplainFor(kind).InDoubt(inDoubt)
}

// Case is a delivery that went wrong, with every call that was made for it.
type Case struct {
	Delivery
	Calls []Attempt `json:"calls"`
}

// Cases is a page of a selection, with what a decision on all of it would apply to.
type Cases struct {
	models.Page[Case]
	Batch
	// Selection has its bot, broadcast and kind filled in.
	Selection Selection `json:"-"`
	// Obstacle says why these cannot be sent again, and Waits why they would not go at once.
	Obstacle i18n.Text `json:"-"`
	Waits    i18n.Text `json:"-"`
}

// Group words the selection, which must have a status and a reason.
func (c Cases) Group() Group {
	s := c.Selection
	return Group{Status: s.Status, Reason: s.Reason, Detail: s.Detail, Count: c.Count, Explanation: explainGroup(s.Kind, s.Status, s.Reason, c.MayHaveArrived)}
}

// Cases returns a page of the selected deliveries to an operator.
func (s *Store) Cases(ctx context.Context, actor account.Actor, selection Selection, page models.PageRequest) (cases Cases, err error) {
	tx := s.db.With(ctx)
	if selection, _, err = selection.resolve(tx, actor); err != nil {
		return cases, err
	}
	cases.Selection = selection
	if cases.Obstacle, cases.Waits, err = selection.obstacleAndWait(tx); err != nil {
		return cases, err
	}
	if cases.Batch, err = selection.batch(tx, nil); err != nil {
		return cases, err
	}
	cases.Page, err = models.ReadPage(page, 0, func(c Case) int64 { return c.ID }, func(after int64, limit int) ([]Case, error) {
		// "+ 0" keeps the planner from walking the whole table in order of id.
		deliveries, err := readDeliveries(selection.rows(selectDeliveries(tx)).
			Where("d.id + 0 > ? AND d.changed_at <= ?", after, cases.AsOf).Order("d.id + 0").Limit(limit))
		if err != nil {
			return nil, err
		}
		attempts, err := AttemptsOf(tx, deliveries)
		items := make([]Case, len(deliveries))
		for i, delivery := range deliveries {
			items[i] = Case{Delivery: delivery, Calls: append([]Attempt{}, attempts[delivery.ID]...)}
		}
		return items, err
	})
	return cases, err
}

// Batch tells an operator what a decision on the whole selection would apply to.
func (s *Store) Batch(ctx context.Context, actor account.Actor, selection Selection) (Batch, error) {
	tx := s.db.With(ctx)
	selection, _, err := selection.resolve(tx, actor)
	if err != nil {
		return Batch{}, err
	}
	return selection.batch(tx, nil)
}
