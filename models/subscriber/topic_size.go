package subscriber

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/heavy"
)

// QuickTopic is the most subscriptions that a topic can have and still be counted in milliseconds.
const QuickTopic = 10_000

// TopicExceeds reports whether a topic has more than so many subscriptions, ended ones included. It reads no more than that.
func TopicExceeds(tx *gorm.DB, topicID, most int64) (bool, error) {
	var subscriptions int64
	err := tx.Raw(`SELECT count(*) FROM (SELECT FROM subscriptions WHERE topic_id = ? ORDER BY subscriber_id LIMIT ?) m`, topicID, most+1).Scan(&subscriptions).Error
	if err != nil {
		return false, fmt.Errorf("size a topic: %w", err)
	}
	return subscriptions > most, nil
}

// ScanLine returns the line in which a read of a whole topic waits.
func ScanLine(tx *gorm.DB, topicID int64) (heavy.Line, error) {
	if large, err := TopicExceeds(tx, topicID, QuickTopic); err != nil || large {
		return heavy.Scans, err
	}
	return heavy.SmallScans, nil
}

// BotExceeds is TopicExceeds for all the subscribers of a bot.
func BotExceeds(tx *gorm.DB, botID, most int64) (bool, error) {
	var subscribers int64
	err := tx.Raw(`SELECT count(*) FROM (SELECT FROM subscribers WHERE bot_id = ? ORDER BY chat_id LIMIT ?) s`, botID, most+1).Scan(&subscribers).Error
	if err != nil {
		return false, fmt.Errorf("size a bot: %w", err)
	}
	return subscribers > most, nil
}

// BotScanLine is ScanLine for a read of all the subscribers of a bot.
func BotScanLine(tx *gorm.DB, botID int64) (heavy.Line, error) {
	if large, err := BotExceeds(tx, botID, QuickTopic); err != nil || large {
		return heavy.Scans, err
	}
	return heavy.SmallScans, nil
}
