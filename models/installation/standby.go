package installation

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Cause says why an installation cannot be sure that it is the live one.
type Cause string

// The causes of standby.
const (
	Restored   Cause = "restored"
	Copied     Cause = "copied"
	FailedOver Cause = "failed_over"
	Rewound    Cause = "rewound"
)

// Explain tells the cause in plain words.
func (c Cause) Explain() i18n.Text {
	switch c {
	case Restored:
		return i18n.T("It was restored from a backup.")
	case Copied:
		return i18n.T("Its database is a copy, or was moved.")
	case FailedOver:
		return i18n.T("Its database was recovered, or failed over to a replica that may have been behind.")
	case Rewound:
		return i18n.T("Its database has gone back to an earlier state.")
	}
	return i18n.Text{}
}

// Standby describes an installation that calls Telegram for nothing.
type Standby struct {
	Cause Cause     `json:"cause"`
	Since time.Time `json:"since"`
	// DataAsOf is the last moment that the data knows of.
	DataAsOf time.Time `json:"data_as_of"`
}

// Facts tell the standby from a later one.
func (s Standby) Facts() models.Facts {
	return models.Facts{models.LongFact(i18n.T("why the installation stands by"), fmt.Sprint(s.Since.UnixMicro()))}
}

// ReadStandby returns nil for a live installation.
func ReadStandby(tx *gorm.DB) (*Standby, error) {
	standby, found, err := models.ReadOne[Standby](tx.Table("installation").
		Select("standby_cause AS cause, standby_since AS since, data_as_of").Where("standby_since IS NOT NULL"))
	if err != nil {
		return nil, fmt.Errorf("see whether the installation is on standby: %w", err)
	}
	if !found {
		return nil, nil
	}
	return &standby, nil
}
