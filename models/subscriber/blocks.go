package subscriber

import (
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Subscribers are looked for block by block, from the newest. A block is those among 4,096
// consecutive ids, and has a stretch of each index to itself. A page thus costs a lookup for
// each block, and at most a block's rows more than it shows, however many match and wherever they are.

// blockSize is also in the SQL function subscriber_block.
const blockSize = 4096

// inBlock narrows a test of s, which one of the indexes by block must serve, to the block at hand.
func inBlock(botID int64, test clause.Expr) clause.Expr {
	return gorm.Expr(`subscriber_block(s.bot_id, s.id) = subscriber_block(?, block.first_id) AND (?)`, botID, test)
}

// subscriptionInBlock is true for the chats of the block at hand whose subscription to a topic stands, or has ended.
func subscriptionInBlock(topicID int64, active bool) clause.Expr {
	return gorm.Expr(`s.id = ANY(ARRAY(
		SELECT subscriber_id FROM subscriptions
		WHERE topic_id = ? AND active = ? AND subscriber_id >= block.first_id AND subscriber_id < block.first_id + ?))`, topicID, active, blockSize)
}

// walkBlocks is a query of the subscribers below an id that a lookup finds and that pass a test, newest first.
// It reads a block only when its rows are asked for, so a LIMIT may follow. Its transaction needs preferIndexes.
func walkBlocks(lookup, test clause.Expr, belowID int64) clause.Expr {
	// OFFSET 0 hides the test from the planner, which then has only the lookup's index to choose.
	return gorm.Expr(fmt.Sprintf(`
		SELECT s.* FROM generate_series(
			LEAST(?::bigint, (SELECT max(id) FROM subscribers)) / %[1]d * %[1]d, (SELECT min(id) FROM subscribers) / %[1]d * %[1]d, -%[1]d
		) block (first_id), LATERAL (
			SELECT * FROM (SELECT * FROM subscribers s WHERE ? OFFSET 0) s WHERE s.id < ? AND ? ORDER BY s.id DESC
		) s`, blockSize), belowID, lookup, belowID, test)
}

// sampleSize is how many chats each lookup is asked for, to compare them.
const sampleSize = 2000

// sparsest returns the lookup that finds the fewest chats just below an id, or the first that finds few at all.
// The planner could not tell: its statistics do not say where among the ids the matches lie.
func sparsest(tx *gorm.DB, lookups []clause.Expr, belowID int64) (clause.Expr, error) {
	best, furthest := lookups[0], belowID
	if len(lookups) == 1 {
		return best, nil
	}
	for _, lookup := range lookups {
		var sample struct{ Chats, LastID int64 }
		err := tx.Raw(`SELECT count(*) AS chats, min(id) AS last_id FROM (? LIMIT ?) s`,
			walkBlocks(lookup, gorm.Expr(`true`), belowID), sampleSize).Scan(&sample).Error
		if err != nil {
			return best, fmt.Errorf("choose how to list subscribers: %w", err)
		}
		if sample.Chats < sampleSize {
			return lookup, nil
		}
		if sample.LastID < furthest {
			best, furthest = lookup, sample.LastID
		}
	}
	return best, nil
}
