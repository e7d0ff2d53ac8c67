package outbox

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Selection names deliveries that went wrong: one by its id, or those of a
// broadcast, or else a bot's direct messages, narrowed by the other fields.
type Selection struct {
	DeliveryID  int64 `json:"delivery_id" query:"delivery_id"`
	BroadcastID int64 `json:"broadcast_id" query:"broadcast_id"`
	BotID       int64 `json:"bot_id" query:"bot_id"`
	// Kind is a copy unless it says edit or delete.
	Kind Kind `json:"kind" query:"kind"`
	// Status is unknown, held or failed; empty means the first two. A Reason that is a decision implies its own.
	Status  Status `json:"status" query:"status"`
	Reason  Reason `json:"reason" query:"reason"`
	Detail  string `json:"detail" query:"detail"`
	Version int    `json:"version" query:"version"`
}

// decidedStatuses has the status that goes with each reason that is a person's decision.
var decidedStatuses = map[Reason]Status{ReasonMarkedSent: Sent, ReasonGivenUp: Failed}

// resolve fills in the selection's bot, broadcast and kind, and checks the permission.
// It also returns the delivery, if one is named by its id.
func (sel Selection) resolve(tx *gorm.DB, actor account.Actor) (_ Selection, one *Delivery, err error) {
	if err := actor.RequirePermission(account.ReviewDeliveries); err != nil {
		return sel, nil, err
	}
	if sel.Detail, err = models.OptionalText("detail", i18n.T("detail"), sel.Detail, maxDetail); err != nil {
		return sel, nil, err
	}
	switch {
	case sel.Reason != "" && sel.Reason.Explain().What.IsZero():
		return sel, nil, models.Invalid("reason", "There is no reason called %q.", sel.Reason)
	case sel.Status != "" && !sel.Status.AwaitsReview() && sel.Status != Failed && (sel.Status != Sent || sel.Reason != ReasonMarkedSent):
		return sel, nil, models.Invalid("status", "The status must be unknown, held or failed, or sent with the reason %s.", ReasonMarkedSent)
	case sel.DeliveryID != 0:
		delivery, found, err := readDelivery(selectDeliveries(tx).Where("d.id = ?", sel.DeliveryID))
		if err != nil {
			return sel, nil, err
		}
		if !found {
			return sel, nil, models.NotFound("There is no such delivery.")
		}
		one = &delivery
		sel.BotID, sel.BroadcastID, sel.Kind, sel.Version = one.BotID, one.BroadcastID, one.Kind, cmp.Or(sel.Version, one.Version)
	case sel.BroadcastID != 0:
		botID, found, err := models.ReadOne[int64](tx.Table("broadcasts").Select("bot_id").Where("id = ?", sel.BroadcastID))
		if err != nil {
			return sel, nil, fmt.Errorf("read broadcast %d: %w", sel.BroadcastID, err)
		}
		if !found {
			return sel, nil, models.NotFound("There is no such broadcast.")
		}
		if sel.Kind = cmp.Or(sel.Kind, KindCopy); !sel.Kind.traits().reviewed || sel.Kind.traits().single {
			return sel, nil, models.Invalid("kind", "The kind must be copy, edit or delete.")
		}
		sel.BotID = botID
	case sel.BotID != 0:
		sel.Kind = KindDirect
	default:
		return sel, nil, models.Invalid("broadcast_id", "Name a delivery_id, a broadcast_id, or a bot_id for its direct messages.")
	}
	sel.Status = cmp.Or(sel.Status, decidedStatuses[sel.Reason])
	return sel, one, actor.RequireOnBot(account.ReviewDeliveries, sel.BotID)
}

// rows narrows a query on "deliveries d" to a resolved selection.
func (sel Selection) rows(query *gorm.DB) *gorm.DB {
	query = query.Where("d.bot_id = ? AND d.kind = ?", sel.BotID, sel.Kind)
	switch {
	case sel.DeliveryID != 0:
		query = query.Where("d.id = ?", sel.DeliveryID)
	case sel.BroadcastID != 0:
		query = query.Where("d.broadcast_id = ?", sel.BroadcastID)
	default:
		query = query.Where("d.broadcast_id IS NULL")
	}
	switch sel.Status {
	case "":
		query = query.Where(troubled).Where("d." + undecidedSQL)
	case Sent:
		query = query.Where(unfoundVersion + " IS NOT NULL AND d.status = 'sent'")
	default:
		query = query.Where(troubled).Where("d.status = ?", sel.Status)
	}
	if sel.Reason != "" {
		query = query.Where("d.reason = ?", sel.Reason)
	}
	if sel.Detail != "" {
		query = query.Where("d.detail = ?", sel.Detail)
	}
	if sel.Version != 0 {
		query = query.Where("d.version = ?::bigint", sel.Version)
	}
	return query
}

// Batch is the deliveries that a selection matched when someone looked. Ids cannot
// tell those from later ones, since any row may be the next to go wrong.
type Batch struct {
	Count int64 `json:"count"`
	// MayHaveArrived counts those for which sending again can make a duplicate.
	MayHaveArrived int64 `json:"may_have_arrived"`
	// AsOf is the latest change among them, and nil if there are none.
	AsOf  *time.Time `json:"as_of"`
	IDSum string     `json:"-"`
}

// Facts tell the batch from any other. They notice a delivery that has left it,
// and one that was dated before AsOf but committed after the look.
func (b Batch) Facts() models.Facts {
	return models.Facts{models.NumberFact(i18n.T("how many there are"), b.Count), models.LongFact(i18n.T("which they are"), b.IDSum)}
}

// Batch is the batch of this delivery alone.
func (d Delivery) Batch() Batch {
	batch := Batch{Count: 1, AsOf: &d.ChangedAt, IDSum: strconv.FormatInt(d.ID, 10)}
	if d.UnfoundVersion != nil {
		batch.MayHaveArrived = 1
	}
	return batch
}

// batch leaves out what has changed after asOf, unless that is nil.
func (sel Selection) batch(tx *gorm.DB, asOf *time.Time) (batch Batch, err error) {
	query := sel.rows(tx.Table("deliveries d")).
		Select(`count(*) AS count, count(` + unfoundVersion + `) AS may_have_arrived, max(d.changed_at) AS as_of, sum(d.id)::text AS id_sum`)
	if asOf != nil {
		query = query.Where("d.changed_at <= ?", asOf)
	}
	if err := query.Scan(&batch).Error; err != nil {
		return batch, fmt.Errorf("count deliveries to review: %w", err)
	}
	return batch, nil
}
