package outbox

import (
	"maps"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/lane"
)

// refusalsToHalt unexplained refusals in a row halt a broadcast: so many point to the message, not to its recipients.
const refusalsToHalt = 50

// settleEffects is what a settle does beyond its rows: it moves breakers, halts
// broadcasts and wakes the senders.
type settleEffects struct {
	lanes map[int64]*lane.Lane
	runs  map[int64]*run
	wake  map[int64]bool
	// refunds has, by broadcast, the messages that were counted as paid and cost nothing.
	refunds map[int64]int64
}

// changesMeter reports whether a result can change the refusals or the status of a broadcast that has met no refusal.
func (r Result) changesMeter() bool {
	kind := r.Outcome.Kind
	return kind == PaymentRefused || kind == ContentRefused || kind == Refused
}

// unpaid reports whether a call that was counted as paid has cost nothing.
// Telegram charges for messages that succeed. A gateway's 5xx, such as a 502 or
// a 524, says only that Telegram's answer was lost, so that call stays counted.
func (r Result) unpaid() bool {
	o := r.Outcome
	turnedAway := o.HTTPStatus == http.StatusInternalServerError || o.HTTPStatus == http.StatusServiceUnavailable
	lost := o.Kind == Unanswered || (o.Kind == ServerFailed && !turnedAway)
	return r.Job.Call.Paid && o.Kind != Delivered && !o.Partial && !lost
}

// beginEffects locks the lanes that the results change, or whose lock guards a meter
// that they change, and applies them. A batch of everyday results locks none.
func beginEffects(tx *gorm.DB, results []Result) (*settleEffects, error) {
	forLanes := make([]lane.Result, len(results))
	meteredBots, broadcasts := map[int64]bool{}, map[int64]bool{}
	for i, result := range results {
		forLanes[i] = lane.Result{Permit: result.Job.Permit, Answer: result.Outcome.Answer(result.TokenRevision)}
		broadcasts[result.Job.broadcastID] = true
		if result.changesMeter() {
			meteredBots[result.Job.BotID] = true
		}
	}
	array := func(set map[int64]bool) pgtype.Array[int64] { return models.Array(slices.Collect(maps.Keys(set))) }
	// Any result can end a broadcast's refusals in a row.
	lanes, err := lane.LockForResults(tx, forLanes, gorm.Expr(`?::bigint[] || ARRAY(
		SELECT (SELECT bot_id FROM broadcasts WHERE id = m.broadcast_id)
		FROM meters m WHERE m.broadcast_id = ANY (?) AND (m.refusals > 0 OR m.edit_refusals > 0))`, array(meteredBots), array(broadcasts)))
	if err != nil {
		return nil, err
	}
	e := &settleEffects{lanes: map[int64]*lane.Lane{}, runs: map[int64]*run{}, wake: map[int64]bool{}, refunds: map[int64]int64{}}
	for _, l := range lanes {
		e.lanes[l.BotID], e.wake[l.BotID] = l, l.Tripped()
	}
	for i, result := range results {
		if l := e.lanes[result.Job.BotID]; l != nil {
			if err := l.Record(tx, forLanes[i]); err != nil {
				return nil, err
			}
			if err := e.checkBroadcast(tx, result); err != nil {
				return nil, err
			}
		}
	}
	return e, nil
}

// checkBroadcast halts a broadcast if its content, its payment or many copies in a row are
// refused. An edit is checked against its correction instead.
func (e *settleEffects) checkBroadcast(tx *gorm.DB, result Result) error {
	job, outcome := result.Job, result.Outcome
	if !job.Call.Kind.traits().halts {
		return nil
	}
	r, err := remember(e.runs, job.broadcastID, func() (*run, error) { return findRun(tx, job.broadcastID) })
	if err != nil || outcome.Kind == GivenBack {
		return err
	}
	if job.Call.Kind.Amends() {
		return r.checkCorrection(tx, result)
	}
	if outcome.Kind == Refused {
		r.Meter.Refusals++
	} else {
		r.Meter.Refusals = 0
	}
	stop := Stop{Reason: outcome.Reason, Detail: models.Storable(outcome.Description, maxDescription)}
	switch {
	case outcome.Reason == ReasonNoProgram && job.version == r.SendingVersion:
		stop = Stop{Cause: StopNoProgram}
	case outcome.Kind == ContentRefused && job.version == r.SendingVersion:
		stop.Cause = StopContentRefused
	case outcome.Kind == PaymentRefused && r.Paid:
		stop.Cause = StopPaymentRefused
	case r.Meter.Refusals >= refusalsToHalt:
		stop.Cause = StopManyRefusals
	default:
		return nil
	}
	return StopBroadcast(tx, r.ID, stop)
}

// note takes account of a transition that is going to be written.
func (e *settleEffects) note(result Result, t transition) {
	job := result.Job
	if t.Status.waiting() || job.Call.Uploads() {
		e.wake[job.BotID] = true
	}
	if l := e.lanes[job.BotID]; l != nil && t.Status == Unknown {
		l.RecordDoubt(job.Permit)
	}
	if result.unpaid() {
		e.refunds[job.broadcastID] += int64(job.messages())
	}
}

func (e *settleEffects) save(tx *gorm.DB) error {
	if err := lane.Save(tx, slices.Collect(maps.Values(e.lanes))); err != nil {
		return err
	}
	var meters []meter
	for _, r := range e.runs {
		meters = append(meters, r.Meter)
	}
	if err := saveMeters(tx, meters); err != nil {
		return err
	}
	if err := refund(tx, e.refunds); err != nil {
		return err
	}
	for botID, wake := range e.wake {
		if wake {
			if err := models.Notify(tx, models.LaneHasWork, botID); err != nil {
				return err
			}
		}
	}
	return nil
}

// refund takes no lane. Any audience has chats that have blocked the bot, and
// a lane that was held for each of them would lose much of its pace.
func refund(tx *gorm.DB, messages map[int64]int64) error {
	for _, broadcastID := range slices.Sorted(maps.Keys(messages)) {
		err := models.ExecLater(tx, "refund paid messages",
			`UPDATE meters SET paid_messages = paid_messages - ? WHERE broadcast_id = ?`, messages[broadcastID], broadcastID)
		if err != nil {
			return err
		}
	}
	return nil
}
