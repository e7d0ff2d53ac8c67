package bot

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

const (
	// CatchUpLimit is the longest that copies wait for the updates of a gap to be read.
	CatchUpLimit = 2 * time.Minute
	// heardValidFor is how long copies may go out after updates were last known to arrive.
	heardValidFor = 10 * time.Second
	// A webhook is checked this often while a broadcast runs, and while none does.
	busyWebhookCheck, idleWebhookCheck = 3 * time.Second, 20 * time.Second
	// updatesKept is how long Telegram keeps an update that nobody takes.
	updatesKept = 24 * time.Hour
)

// IntakeColumns are the columns of an Intake, for a query that calls bots b.
const IntakeColumns = `b.updates, b.forwards, b.sandbox, b.intake_fault, b.intake_detail, b.intake_since,
	b.heard_at, b.catching_up_since, b.lost_since, b.restored_as_of, b.opt_out_failed_at, b.went_on_at, b.going_on,
	b.disconnected_at IS NOT NULL AS disconnected`

// Intake is what is known of whether Sluice hears a bot's opt-outs. It alone
// decides whether the bot's copies wait for them.
type Intake struct {
	Updates UpdateMode
	// Forwards says that the updates are off, and that the bot's own program passes them on.
	Forwards     bool
	Sandbox      bool
	Disconnected bool
	IntakeFault  FaultKind
	IntakeDetail string
	IntakeSince  time.Time

	HeardAt         time.Time
	CatchingUpSince time.Time
	LostSince       time.Time
	RestoredAsOf    time.Time
	OptOutFailedAt  time.Time
	WentOnAt        time.Time
	GoingOn         bool
}

// unwatched reports whether Sluice can know nothing of the bot's updates.
func (in Intake) unwatched() bool { return in.Updates == UpdatesOff && !in.Forwards }

func (in Intake) catchingUp(now time.Time) bool {
	// A listener ends catching up within the limit, so an older mark was left by a process that died.
	return now.Sub(in.CatchingUpSince) < CatchUpLimit+heardValidFor
}

// Fault returns why the updates do not arrive, or nil if they do or are not Sluice's.
func (in Intake) Fault(now time.Time) *IntakeFault {
	allowedSilence := heardValidFor
	if in.Updates == UpdatesWebhook {
		allowedSilence += idleWebhookCheck
	}
	switch {
	case in.IntakeFault != "":
		return &IntakeFault{Kind: in.IntakeFault, Detail: in.IntakeDetail, Since: in.IntakeSince}
	case in.Updates == UpdatesOff, in.catchingUp(now), now.Sub(in.HeardAt) < allowedSilence:
		return nil
	}
	return &IntakeFault{Kind: FaultNoListener, Since: in.HeardAt}
}

// gapSince is the start of a gap in which Telegram dropped updates, or zero.
func (in Intake) gapSince(now time.Time) time.Time {
	switch {
	case in.Updates == UpdatesOff, in.Sandbox:
		return time.Time{}
	case in.LostSince.IsZero() && min(now.Sub(in.HeardAt), now.Sub(in.WentOnAt)) > updatesKept:
		return in.HeardAt
	}
	return in.LostSince
}

// Hold returns why the bot's copies wait, or nil if they do not.
func (in Intake) Hold(now time.Time) *Hold {
	fault, gapSince := in.Fault(now), in.gapSince(now)
	switch {
	case in.Disconnected:
		return nil
	case !in.RestoredAsOf.IsZero():
		return newHold(HoldRestored, in.RestoredAsOf, nil)
	case !gapSince.IsZero():
		return newHold(HoldUpdatesLost, gapSince, fault)
	case !in.OptOutFailedAt.IsZero():
		return newHold(HoldOptOutFailed, in.OptOutFailedAt, nil)
	case in.unwatched(), in.GoingOn:
		return nil
	case fault != nil:
		return newHold(HoldFailing, fault.Since, fault)
	case in.catchingUp(now):
		return newHold(HoldCatchingUp, in.CatchingUpSince, nil)
	}
	return nil
}

// HeardSince reports whether updates are known to have arrived after a time, or need not be.
func (in Intake) HeardSince(at time.Time) bool {
	return in.unwatched() || in.GoingOn || in.HeardAt.After(at)
}

// Current reports whether HeardAt is recent enough for a copy to go. It must be
// after awakeSince, when the asking process last regained the database, since
// opt-outs may have piled up until then. With a webhook it must also be after the
// launch, because Telegram tells nobody when another program replaces a webhook.
func (in Intake) Current(now, awakeSince, launchedAt time.Time) bool {
	if in.unwatched() || in.GoingOn {
		return true
	}
	if in.Updates == UpdatesWebhook && in.HeardAt.Before(launchedAt) {
		return false
	}
	return in.HeardAt.After(awakeSince) && now.Sub(in.HeardAt) < heardValidFor
}

// intakeRow is a bot's Intake at one moment.
type intakeRow struct {
	ID       int64
	Username string
	Now      time.Time
	Intake
}

func intakeQuery(tx *gorm.DB, bots account.BotSet) *gorm.DB {
	return tx.Raw(`SELECT b.id, b.username, clock_timestamp() AS now, `+IntakeColumns+`
		FROM bots b WHERE ? ORDER BY b.id`, bots.Condition("b.id"))
}

func readIntake(tx *gorm.DB, botID int64) (intakeRow, error) {
	row, found, err := models.ReadOne[intakeRow](intakeQuery(tx, account.OnlyBots(botID)))
	if err != nil {
		return intakeRow{}, fmt.Errorf("read the state of bot %d's updates: %w", botID, err)
	}
	if !found {
		return intakeRow{}, models.NotFound("There is no such bot.")
	}
	return row, nil
}

// Trouble is a bot whose opt-outs may be going unheard. It has a Hold, a Fault or both.
type Trouble struct {
	BotID    int64
	Username string
	Hold     *Hold
	Fault    *IntakeFault
	// FaultAge is how long the Fault has lasted.
	FaultAge time.Duration
}

// Troubles lists those that the actor may see. It does not call Telegram.
func (s *Store) Troubles(ctx context.Context, actor account.Actor) ([]Trouble, error) {
	permitted, err := actor.PermittedBots(account.SeeBots)
	if err != nil {
		return nil, err
	}
	return TroublesOf(s.db.With(ctx), permitted)
}

// TroublesOf lists the troubles of some bots. It leaves out catching up,
// which is routine and ends by itself.
func TroublesOf(tx *gorm.DB, bots account.BotSet) ([]Trouble, error) {
	var rows []intakeRow
	if err := intakeQuery(tx, bots).Scan(&rows).Error; err != nil {
		return nil, fmt.Errorf("read the state of updates: %w", err)
	}
	var troubles []Trouble
	for _, row := range rows {
		trouble := Trouble{BotID: row.ID, Username: row.Username, Hold: row.Hold(row.Now), Fault: row.Fault(row.Now)}
		if trouble.Fault != nil {
			trouble.FaultAge = row.Now.Sub(trouble.Fault.Since)
		}
		if trouble.Fault != nil || trouble.Hold != nil && trouble.Hold.Cause != HoldCatchingUp {
			troubles = append(troubles, trouble)
		}
	}
	return troubles, nil
}
