package broadcast

import (
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models/outbox"
)

// twinWarnings tell of the broadcasts that set out within a day to take the same
// words and media to the same topic.
func (b Broadcast) twinWarnings(tx *gorm.DB) ([]string, error) {
	const mostTold = 3
	var same []struct {
		BroadcastID int64
		Numbers     []int `gorm:"serializer:json"`
	}
	err := tx.Raw(`
		SELECT theirs.broadcast_id, jsonb_agg(theirs.number) AS numbers
		FROM content_versions mine
		JOIN broadcasts other ON other.bot_id = ? AND other.topic_id = ? AND other.launched_at > now() - interval '1 day'
		JOIN content_versions theirs ON theirs.broadcast_id = other.id
		WHERE mine.broadcast_id = ? AND mine.number = ? AND other.id <> mine.broadcast_id
		  AND theirs.body->'variants' = mine.body->'variants' AND theirs.body->'media' IS NOT DISTINCT FROM mine.body->'media'
		GROUP BY 1 ORDER BY 1 DESC`, b.BotID, b.TopicID, b.ID, b.Version).Scan(&same).Error
	if err != nil {
		return nil, fmt.Errorf("look for twins of broadcast %d: %w", b.ID, err)
	}
	var warnings []string
	for _, versions := range same {
		twin, err := find(tx, versions.BroadcastID)
		if err != nil {
			return nil, err
		}
		if warning := twin.tellSending(versions.Numbers); warning != "" {
			warnings = append(warnings, warning)
		}
		if len(warnings) == mostTold {
			break
		}
	}
	return warnings, nil
}

// tellSending says how far some versions of a broadcast have gone, and nothing if they reach nobody.
func (b Broadcast) tellSending(versions []int) string {
	among := func(version int) bool { return slices.Contains(versions, version) }
	counts := b.Tallies.Of(outbox.KindCopy).Where(func(t outbox.Tally) bool { return among(t.Version) || among(b.CorrectedVersion) }).Counts()
	reached := fmt.Sprintf("%d of %d sent", counts.Sent, b.ExpectedCounts().Total)
	if counts.Unknown > 0 {
		reached += fmt.Sprintf(", and %d more may have arrived", counts.Unknown)
	}
	switch {
	case !b.Status.Ended() && among(b.SendingVersion):
		return fmt.Sprintf("The same message is on its way to this topic, as “%s”, which is %s: %s.", b.Name, b.Status, reached)
	case counts.Sent+counts.Unknown == 0:
		return ""
	case b.Recalled:
		reached += ", then recalled"
	}
	return fmt.Sprintf("The same message went to this topic within the last day, as “%s”: %s.", b.Name, reached)
}
