package audience

import (
	"gorm.io/gorm"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/subscriber"
)

// Peers are the recipients who share a language and a clock.
type Peers struct {
	Language string
	bot.Clock
	Recipients int64
	// FirstID is the lowest of their subscriber ids.
	FirstID int64
}

// RecipientsBetween returns the subscribers with ids in a range whom a resolved definition holds now.
func RecipientsBetween(tx *gorm.DB, botID int64, d Definition, firstID, lastID int64) ([]subscriber.Subscriber, error) {
	recipients, err := Recipients(tx, botID, d)
	if err != nil {
		return nil, err
	}
	return subscriber.Read(tx, `SELECT * FROM ? r WHERE r.id BETWEEN ? AND ? ORDER BY r.id`, recipients, firstID, lastID)
}
