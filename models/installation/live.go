package installation

import (
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// ErrStandby refuses whatever would call Telegram, as CodeConflict.
var ErrStandby = models.Conflict("This installation is on standby, and calls Telegram for nothing until an admin declares it the live one.")

// RequireLive returns ErrStandby unless this is the live installation, with the latest data.
func RequireLive(tx *gorm.DB) error {
	_, err := NowIfLive(tx)
	return err
}

// NowIfLive is RequireLive and a reading of the database's clock, in one round trip.
func NowIfLive(tx *gorm.DB) (time.Time, error) { return NowIfLiveLater(tx)() }

// NowIfLiveLater is NowIfLive for a pipelined transaction.
func NowIfLiveLater(tx *gorm.DB) models.Later[time.Time] {
	type state struct {
		Now  time.Time
		Live bool
	}
	read := models.ReadLater[state](tx, "see whether the installation is live", `SELECT clock_timestamp() AS now, installation_is_live() AS live`)
	return func() (time.Time, error) {
		rows, err := read()
		switch {
		case err != nil:
			return time.Time{}, err
		case !rows[0].Live:
			return rows[0].Now, ErrStandby
		}
		return rows[0].Now, nil
	}
}
