package content

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Version is content as it was once saved. It never changes: a trigger
// refuses any update.
type Version struct {
	BroadcastID int64     `json:"-"`
	Number      int       `json:"version"`
	Content     Content   `json:"content" gorm:"column:body;serializer:json"`
	Author      string    `json:"author"`
	CreatedAt   time.Time `json:"created_at" gorm:"<-:false"`
	// AnswerSecret signs its answer buttons.
	AnswerSecret string `json:"-" gorm:"<-:false"`
}

// AddVersion stores content that has passed Validate, or that comes from a stored version.
func AddVersion(tx *gorm.DB, version Version) error {
	if err := referenceFiles(tx, version.BroadcastID, version.Content.Media); err != nil {
		return err
	}
	if err := tx.Table("content_versions").Create(&version).Error; err != nil {
		return fmt.Errorf("store version %d of broadcast %d: %w", version.Number, version.BroadcastID, err)
	}
	return nil
}

// FindVersion returns one version of a broadcast, or CodeNotFound.
func FindVersion(tx *gorm.DB, broadcastID int64, number int) (Version, error) {
	version, found, err := models.ReadOne[Version](tx.Table("content_versions").Where("broadcast_id = ? AND number = ?::bigint", broadcastID, number))
	if err != nil {
		return version, fmt.Errorf("read version %d of broadcast %d: %w", number, broadcastID, err)
	}
	if !found {
		return version, models.NotFound("There is no such version.")
	}
	return version, nil
}

// Versions returns up to limit versions below a number, newest first.
func Versions(tx *gorm.DB, broadcastID, below int64, limit int) ([]Version, error) {
	var versions []Version
	err := tx.Table("content_versions").Where("broadcast_id = ? AND number < ?::bigint", broadcastID, below).
		Order("number DESC").Limit(limit).Find(&versions).Error
	if err != nil {
		return nil, fmt.Errorf("read versions of broadcast %d: %w", broadcastID, err)
	}
	return versions, nil
}
