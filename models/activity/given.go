package activity

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/content"
)

// MaxGivenListed bounds a list of one chat's answers.
const MaxGivenListed = 50

// Given is an answer that a chat gave.
type Given struct {
	BroadcastID   int64  `json:"broadcast_id"`
	BroadcastName string `json:"broadcast_name"`
	Key           string `json:"answer"`
	// Label is its button's, in the default language.
	Label string    `json:"label" gorm:"-"`
	At    time.Time `json:"at"`
}

// GivenBy returns the latest of a chat's answers that stand, newest first.
func GivenBy(tx *gorm.DB, botID, chatID int64) ([]Given, error) {
	return readGiven(tx, `a.bot_id = ? AND a.chat_id = ? AND a.until IS NULL`, botID, chatID)
}

// GivenTo returns the latest answers that a chat gave to one broadcast. The first stands, and the others were changed.
func GivenTo(tx *gorm.DB, broadcastID, chatID int64) ([]Given, error) {
	return readGiven(tx, `a.broadcast_id = ? AND a.chat_id = ?`, broadcastID, chatID)
}

func readGiven(tx *gorm.DB, condition string, args ...any) ([]Given, error) {
	var rows []struct {
		Given   Given                     `gorm:"embedded"`
		Buttons [][]content.WrittenButton `gorm:"serializer:json"`
	}
	err := tx.Raw(`
		SELECT a.*, b.name AS broadcast_name,
			(SELECT body->'variants'->(body->>'default_language')->'buttons' FROM content_versions WHERE broadcast_id = b.id AND number = b.sending_version) AS buttons
		FROM (SELECT broadcast_id, key, since AS at FROM answers a WHERE ? ORDER BY since DESC LIMIT ?) a
		JOIN broadcasts b ON b.id = a.broadcast_id ORDER BY at DESC`, gorm.Expr(condition, args...), MaxGivenListed).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read a chat's answers: %w", err)
	}
	given := make([]Given, len(rows))
	for i, row := range rows {
		// The key stands in for a button that a correction has removed.
		given[i], given[i].Label = row.Given, row.Given.Key
		for _, button := range slices.Concat(row.Buttons...) {
			if button.Answer == row.Given.Key {
				given[i].Label = button.Text
			}
		}
	}
	return given, nil
}
