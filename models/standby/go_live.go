package standby

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/journal"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

const actionWentLive account.Action = "installation.go_live"

// Limits of a request to go live. The journals may hold nearly a million entries.
const (
	MaxJournalBytes = 256 << 20
	GoLiveTimeout   = 10 * time.Minute
)

// ErrLive refuses to take a live installation live, as CodeConflict.
var ErrLive = models.Conflict("This installation is live already.")

// Answer is what an admin says of the installation that the data came from.
type Answer struct {
	// StoppedInTime says that it sent and heard nothing after this data was taken.
	StoppedInTime bool
	// Journals are replayed, beside those in this process's data directory.
	Journals []journal.Journal
}

// Report is what going live did.
type Report struct {
	// Resumed and Paused count broadcasts, and Replayed the changes that came back from journals.
	Resumed  int64 `json:"resumed"`
	Paused   int64 `json:"paused"`
	Replayed int   `json:"replayed"`
	outbox.Doubted
	// JournalUntil is where the journals end, if they were needed and cover the lost time.
	JournalUntil *time.Time `json:"journal_until"`
	// BotsWait says that no journal covered the lost time, so that each bot waits for its own release.
	BotsWait        bool  `json:"bots_wait"`
	TokensSuspended int64 `json:"tokens_suspended"`
}

// GoLive declares this installation the live one. Unless the other one stopped
// in time, whatever it may have sent or heard is left to people, or replayed.
func (s *Store) GoLive(ctx context.Context, actor account.Actor, answer Answer) (report Report, err error) {
	if err := actor.RequireOnInstallation(account.ManageInstallation); err != nil {
		return report, err
	}
	journals := append(journal.ReadOwn(s.journalDir), answer.Journals...)
	var erasures []subscriber.Erasure
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		standby, err := lockStandby(tx, actor.Seen)
		if err != nil {
			return err
		}
		lost, err := journal.FindLost(tx, journals)
		switch {
		case err != nil:
			return err
		case answer.StoppedInTime && len(lost) > 0:
			return models.Conflict("The old installation did run on: its journal holds later changes (%d), such as opt-outs. Go live with the answer that it ran on.", len(lost))
		case answer.StoppedInTime:
			report.Resumed, err = broadcast.ResumeAfterStandby(tx, actor, standby.Since)
		default:
			// In this order, since whoever left meanwhile may have got a copy first.
			if err = s.holdBack(tx, *standby, journals, &report); err == nil {
				report.Replayed = len(lost)
				erasures, err = lost.Replay(tx, s.people, s.chatKey)
			}
		}
		if err != nil {
			return err
		}
		if report.Paused, err = broadcast.CountPausedByStandby(tx); err != nil {
			return err
		}
		if err := bot.CatchUpAfterStandby(tx); err != nil {
			return err
		}
		if err := installation.BeginTerm(tx); err != nil {
			return err
		}
		return account.Audit(tx, actor, account.Deed{Action: actionWentLive, Summary: report.summary(answer)})
	})
	if err != nil {
		return Report{}, err
	}
	return report, s.people.ForgetInImports(ctx, erasures...)
}

// GoLiveUnattended is GoLive that goes on if its caller disconnects. A million waiting
// copies can take longer than a proxy waits, and each try would then be undone.
func (s *Store) GoLiveUnattended(ctx context.Context, actor account.Actor, answer Answer) (Report, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), GoLiveTimeout)
	defer cancel()
	return s.GoLive(ctx, actor, answer)
}

func lockStandby(tx *gorm.DB, seen models.Seen) (*installation.Standby, error) {
	if err := tx.Exec(`SELECT FROM installation FOR UPDATE`).Error; err != nil {
		return nil, fmt.Errorf("lock the installation: %w", err)
	}
	standby, err := installation.ReadStandby(tx)
	switch {
	case err != nil:
		return nil, err
	case standby == nil:
		return nil, ErrLive
	}
	return standby, seen.Require(standby.Facts())
}

// holdBack keeps back the deliveries that the old installation may have sent. Without its
// journal it also stops the bots and tokens, since opt-outs and revocations may be lost.
func (s *Store) holdBack(tx *gorm.DB, standby installation.Standby, journals []journal.Journal, report *Report) (err error) {
	if err := broadcast.QueueAllOwed(tx); err != nil {
		return err
	}
	if report.Doubted, err = outbox.DoubtWaiting(tx, standby.Since); err != nil {
		return err
	}
	coveredUntil, err := journal.CoveredUntil(tx, s.chatKey, journals)
	if err != nil {
		return err
	}
	if !coveredUntil.IsZero() {
		report.JournalUntil = &coveredUntil
		return nil
	}
	report.BotsWait = true
	if report.TokensSuspended, err = account.SuspendTokens(tx, standby.Since); err != nil {
		return err
	}
	return bot.HoldAfterRestore(tx, standby.DataAsOf)
}

func (r Report) summary(answer Answer) i18n.Text {
	if answer.StoppedInTime {
		return i18n.T("Took the installation live, saying that the old one had not run on. Broadcasts resumed: %d", r.Resumed)
	}
	return i18n.T("Took the installation live, after an old one that may have run on. Changes replayed: %d; deliveries in doubt: %d; tokens suspended: %d",
		r.Replayed, r.Unknown+r.Held, r.TokensSuspended)
}

// Explain tells, a sentence at a time, what was done and what is left to do.
func (r Report) Explain() []i18n.Text {
	sentences := []i18n.Text{i18n.T("The installation is live.")}
	if r.Resumed > 0 {
		sentences = append(sentences, i18n.T("Broadcasts that go on: %d.", r.Resumed))
	}
	if r.Replayed > 0 {
		sentences = append(sentences, i18n.T("Changes replayed from journals: %d.", r.Replayed))
	}
	if r.JournalUntil != nil {
		until := r.JournalUntil.UTC().Format(time.DateTime + " MST")
		sentences = append(sentences, i18n.T("The journals end at %s. If the old installation ran on after that, import the later opt-outs.", until))
	}
	if inDoubt := r.Unknown + r.Held; inDoubt > 0 {
		sentences = append(sentences, i18n.T("Deliveries that may have gone out already: %d. Decide on them under Review.", inDoubt))
	}
	if r.Paused > 0 {
		sentences = append(sentences, i18n.T("Broadcasts that stay paused: %d. Resume or cancel each on its page.", r.Paused))
	}
	if r.BotsWait {
		sentences = append(sentences, i18n.T("No journal tells who left meanwhile, so each bot's broadcasts wait until an admin releases it on its page."))
	}
	if r.TokensSuspended > 0 {
		sentences = append(sentences, i18n.T("API tokens suspended until an admin renews them: %d.", r.TokensSuspended))
	}
	return sentences
}
