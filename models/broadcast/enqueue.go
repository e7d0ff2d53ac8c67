package broadcast

import (
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// analyzeAbove is the size of audience from which the query planner's statistics need a refresh.
const analyzeAbove = 10_000

var errCancelledMeanwhile = errors.New("the broadcast was cancelled during a chunk")

// enqueueChunk makes deliveries of the next part of the audience. The cursor
// commits with them, so a crash neither repeats nor skips anyone.
func enqueueChunk(tx *gorm.DB, id int64) (bool, error) {
	b, err := find(tx, id)
	if err != nil || b.CopyCursor == nil {
		return false, err
	}
	if awaits, err := audience.AwaitsOtherBot(tx, b.BotID, b.Audience); err != nil || awaits {
		return false, err
	}
	sender, err := bot.Find(tx, b.BotID)
	if err != nil {
		return false, err
	}
	// An erasure between the reading and the writing would miss its chat's copy.
	if err := subscriber.BlockErasures(tx, b.BotID); err != nil {
		return false, err
	}
	members, next, err := audience.Members(tx, b.BotID, b.Audience, *b.LaunchedAt, *b.CopyCursor, chunkSize)
	if err != nil {
		return false, err
	}
	if next == 0 && b.Counts.Total > analyzeAbove {
		if err := outbox.RefreshStatistics(tx); err != nil {
			return false, err
		}
	}
	now, err := models.Now(tx)
	if err != nil {
		return false, err
	}
	if err := outbox.EnqueueCopies(tx, b.BotID, id, b.copiesFor(members, sender, now)); err != nil {
		return false, err
	}
	// The row is taken last, so that a pause or a cancel never waits for a chunk.
	moved := tx.Exec(`UPDATE broadcasts SET copy_cursor = NULLIF(?::bigint, 0) WHERE id = ? AND copy_cursor = ?`, next, id, *b.CopyCursor)
	if moved.Error != nil {
		return false, fmt.Errorf("move the audience's cursor: %w", moved.Error)
	}
	if moved.RowsAffected == 0 {
		return false, errCancelledMeanwhile
	}
	return true, nil
}

// copiesFor gives each member its due time. The claim checks quiet hours again;
// allowing for them here saves it from reading many copies that cannot go yet.
func (b Broadcast) copiesFor(members []audience.Member, sender bot.Bot, now time.Time) []outbox.Copy {
	byClock := map[bot.Clock]outbox.Slot{}
	copies := make([]outbox.Copy, len(members))
	for i, member := range members {
		slot, known := byClock[member.Clock]
		if !known {
			// As of now and not of the launch, since downtime may lie between the two.
			slot = b.firstSlot(member.Clock, sender, now)
			byClock[member.Clock] = slot
		}
		copies[i] = outbox.Copy{ChatID: member.ChatID, Slot: slot}
	}
	return copies
}
