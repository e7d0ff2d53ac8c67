package outbox

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// ReviewGroup is the deliveries of one broadcast, or a bot's direct messages,
// that wait for a person for the same reason.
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
}

// ReviewGroups returns what waits for review, newest broadcast first. Any role
// may see it, since it names nobody. Replies, previews and alerts are left out:
// they are stale before anyone could decide.
func (s *Store) ReviewGroups(ctx context.Context, actor account.Actor) ([]ReviewGroup, error) {
	if err := actor.RequireOn(account.Support, actor.BotID); err != nil {
		return nil, err
	}
	groups := []ReviewGroup{}
	err := s.db.With(ctx).Raw(`
		SELECT g.*, (SELECT username FROM bots WHERE id = g.bot_id) AS bot_username
		FROM (
			SELECT b.bot_id, b.id AS broadcast_id, b.name AS broadcast_name, t.kind, t.status, t.reason, sum(t.n)::bigint AS count
			FROM tallies t JOIN broadcasts b ON b.id = t.broadcast_id
			WHERE t.status IN ('unknown', 'held') AND t.kind <> 'preview'
			GROUP BY b.id, t.kind, t.status, t.reason
			HAVING sum(t.n) > 0
			UNION ALL
			SELECT bot_id, 0, '', kind, status, reason, count(*)
			FROM deliveries
			WHERE broadcast_id IS NULL AND status IN ('unknown', 'held') AND kind = 'direct'
			GROUP BY bot_id, kind, status, reason
		) g
		WHERE ?::bigint IN (0, g.bot_id)
		ORDER BY g.broadcast_id DESC, g.count DESC, g.reason`, actor.BotID).Scan(&groups).Error
	if err != nil {
		return nil, fmt.Errorf("read the review queue: %w", err)
	}
	for i := range groups {
		groups[i].Explanation = groups[i].Reason.Explain()
	}
	return groups, nil
}

// Selection names deliveries that went wrong: one by its id, or those of a
// broadcast, or else a bot's direct messages, narrowed by the other fields.
type Selection struct {
	DeliveryID  int64 `json:"delivery_id" query:"delivery_id" form:"delivery_id"`
	BroadcastID int64 `json:"broadcast_id" query:"broadcast_id" form:"broadcast_id"`
	BotID       int64 `json:"bot_id" query:"bot_id" form:"bot_id"`
	// Kind is a copy unless it says edit or delete.
	Kind Kind `json:"kind" query:"kind" form:"kind"`
	// Status is unknown, held or failed; empty means the first two.
	Status Status `json:"status" query:"status" form:"status"`
	Reason Reason `json:"reason" query:"reason" form:"reason"`
	Detail string `json:"detail" query:"detail" form:"detail"`
}

// resolve fills in the selection's bot, broadcast and kind, and checks the role.
func (sel Selection) resolve(tx *gorm.DB, actor account.Actor) (Selection, error) {
	if err := actor.RequireOn(account.Operator, actor.BotID); err != nil {
		return sel, err
	}
	var err error
	if sel.Detail, err = models.OptionalText("detail", sel.Detail, maxDetail); err != nil {
		return sel, err
	}
	switch {
	case sel.Reason != "" && sel.Reason.Explain().What == "":
		return sel, models.Invalid("reason", "There is no reason called %q.", sel.Reason)
	case sel.Status != "" && sel.Status != Unknown && sel.Status != Held && sel.Status != Failed:
		return sel, models.Invalid("status", "The status must be unknown, held or failed.")
	case sel.DeliveryID != 0:
		found, err := readDeliveries(selectDeliveries(tx).Where("d.id = ?", sel.DeliveryID))
		if err != nil {
			return sel, err
		}
		if len(found) == 0 {
			return sel, models.NotFound("delivery")
		}
		sel.BotID, sel.BroadcastID, sel.Kind = found[0].BotID, found[0].BroadcastID, found[0].Kind
	case sel.BroadcastID != 0:
		r, err := findRun(tx, sel.BroadcastID)
		if err != nil {
			return sel, err
		}
		if r.ID == 0 {
			return sel, models.NotFound("broadcast")
		}
		if sel.Kind == "" {
			sel.Kind = KindCopy
		}
		if sel.Kind != KindCopy && !sel.Kind.repeatable() {
			return sel, models.Invalid("kind", "The kind must be copy, edit or delete.")
		}
		sel.BotID = r.BotID
	case sel.BotID != 0:
		sel.Kind = KindDirect
	default:
		return sel, models.Invalid("broadcast_id", "Name a delivery_id, a broadcast_id, or a bot_id for its direct messages.")
	}
	return sel, actor.RequireOn(account.Operator, sel.BotID)
}

// rows narrows a query on "deliveries d" to a resolved selection.
func (sel Selection) rows(query *gorm.DB) *gorm.DB {
	query = query.Where(troubled).Where("d.bot_id = ? AND d.kind = ?", sel.BotID, sel.Kind)
	switch {
	case sel.DeliveryID != 0:
		query = query.Where("d.id = ?", sel.DeliveryID)
	case sel.BroadcastID != 0:
		query = query.Where("d.broadcast_id = ?", sel.BroadcastID)
	default:
		query = query.Where("d.broadcast_id IS NULL")
	}
	if sel.Status == "" {
		query = query.Where("d.status IN ('unknown', 'held')")
	} else {
		query = query.Where("d.status = ?", sel.Status)
	}
	if sel.Reason != "" {
		query = query.Where("d.reason = ?", sel.Reason)
	}
	if sel.Detail != "" {
		query = query.Where("d.detail = ?", sel.Detail)
	}
	return query
}

// Case is a delivery that went wrong, with every call that was made for it.
type Case struct {
	Delivery
	Calls []Attempt `json:"calls"`
}

// Cases returns a page of the selected deliveries to an operator.
func (s *Store) Cases(ctx context.Context, actor account.Actor, selection Selection, page models.PageRequest) (models.Page[Case], error) {
	tx := s.db.With(ctx)
	selection, err := selection.resolve(tx, actor)
	if err != nil {
		return models.Page[Case]{}, err
	}
	return models.ReadPage(page, 0, func(c Case) int64 { return c.ID }, func(after int64, limit int) ([]Case, error) {
		// "+ 0" keeps the planner from walking the whole table in order of id.
		deliveries, err := readDeliveries(selection.rows(selectDeliveries(tx)).Where("d.id + 0 > ?", after).Order("d.id + 0").Limit(limit))
		if err != nil {
			return nil, err
		}
		attempts, err := AttemptsOf(tx, deliveries)
		cases := make([]Case, len(deliveries))
		for i, delivery := range deliveries {
			cases[i] = Case{Delivery: delivery, Calls: append([]Attempt{}, attempts[delivery.ID]...)}
		}
		return cases, err
	})
}

// CountCases counts the selected deliveries for an operator.
func (s *Store) CountCases(ctx context.Context, actor account.Actor, selection Selection) (int64, error) {
	tx := s.db.With(ctx)
	selection, err := selection.resolve(tx, actor)
	if err != nil {
		return 0, err
	}
	var count int64
	if err := selection.rows(tx.Table("deliveries d")).Count(&count).Error; err != nil {
		return 0, fmt.Errorf("count deliveries to review: %w", err)
	}
	return count, nil
}
