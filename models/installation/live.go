package installation

import (
	"fmt"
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
func NowIfLive(tx *gorm.DB) (time.Time, error) {
	var row struct {
		Now  time.Time
		Live bool
	}
	if err := tx.Raw(`SELECT clock_timestamp() AS now, installation_is_live() AS live`).Find(&row).Error; err != nil {
		return row.Now, fmt.Errorf("see whether the installation is live: %w", err)
	}
	if !row.Live {
		return row.Now, ErrStandby
	}
	return row.Now, nil
}
