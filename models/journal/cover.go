package journal

import (
	"bytes"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/installation"
)

// writerLag is far more than a running Writer falls behind its database.
const writerLag = time.Minute

// CoveredUntil returns how far past the database's data the journals go. It
// is zero unless one of them is whole, and was kept by a server that was
// running when that data ended.
func CoveredUntil(tx *gorm.DB, chatKey installation.ChatKey, journals []Journal) (until time.Time, err error) {
	var data struct {
		Term     string
		PulsedAt time.Time
	}
	if err := tx.Table("installation").Select("term, pulsed_at").Scan(&data).Error; err != nil {
		return until, fmt.Errorf("see where the data ends: %w", err)
	}
	for _, j := range journals {
		ours := j.header.Term == data.Term && bytes.Equal(j.header.KeyCheck, keyCheck(chatKey))
		if ours && !j.copied && j.whole() && j.header.Until.After(data.PulsedAt.Add(-writerLag)) && j.header.Until.After(until) {
			until = j.header.Until
		}
	}
	return until, nil
}
