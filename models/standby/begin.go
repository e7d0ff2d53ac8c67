package standby

import (
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/journal"
	"example.com/sluice/models/outbox"
)

const actionStoodBy account.Action = "installation.standby"

// Stopped is what was under way when standby began.
type Stopped struct{ Broadcasts, CallsInFlight int64 }

// Begin puts the installation on standby, with data that ends at asOf. Access
// that a journal in journalDir shows to have ended is ended at once, not at going live.
func Begin(tx *gorm.DB, cause installation.Cause, asOf time.Time, journalDir string) (stopped Stopped, err error) {
	if err := installation.StandBy(tx, cause, asOf); err != nil {
		return stopped, err
	}
	lost, err := journal.FindLost(tx, journal.ReadOwn(journalDir))
	if err != nil {
		return stopped, err
	}
	if err := lost.EndAccess(tx); err != nil {
		return stopped, err
	}
	if err := account.EndAllSignIns(tx); err != nil {
		return stopped, err
	}
	if stopped.Broadcasts, err = broadcast.PauseForStandby(tx); err != nil {
		return stopped, err
	}
	if stopped.CallsInFlight, err = outbox.DoubtCallsInFlight(tx); err != nil {
		return stopped, err
	}
	return stopped, account.Audit(tx, account.Sluice(), account.Deed{
		Action:  actionStoodBy,
		Summary: i18n.T("The installation went on standby, with the data of %s. %s", asOf.UTC().Format(time.DateTime+" MST"), cause.Explain()),
	})
}
