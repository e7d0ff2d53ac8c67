package broadcast

import (
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// sameMessageWarnings name the broadcasts that were launched within the last day
// with the same words and media, to the same topic.
func (b Broadcast) sameMessageWarnings(tx *gorm.DB) ([]i18n.Text, error) {
	const maxWarnings = 3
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
		return nil, fmt.Errorf("look for the same message as in broadcast %d: %w", b.ID, err)
	}
	var warnings []i18n.Text
	for _, versions := range same {
		other, err := find(tx, versions.BroadcastID)
		if err != nil {
			return nil, err
		}
		if warning := other.sameMessageWarning(versions.Numbers); !warning.IsZero() {
			warnings = append(warnings, warning)
		}
		if len(warnings) == maxWarnings {
			break
		}
	}
	return warnings, nil
}

// sameMessageWarning says how far some versions of a broadcast have gone, and nothing if they reach nobody.
func (b Broadcast) sameMessageWarning(versions []int) i18n.Text {
	among := func(version int) bool { return slices.Contains(versions, version) }
	counts := b.Tallies.Of(outbox.KindCopy).Where(func(t outbox.Tally) bool { return among(t.Version) || among(b.CorrectedVersion) }).Counts()
	sent := sentOutOf(counts, b.ExpectedCounts().Total)
	switch {
	case !b.Status.Ended() && among(b.SendingVersion):
		return i18n.T("The same message is on its way to this topic, as “%s”, which is %s: %s.", b.Name, b.Status.Label(), sent)
	case counts.Sent+counts.Unknown == 0:
		return i18n.Text{}
	case b.Recalled:
		return i18n.T("The same message went to this topic within the last day, as “%s”: %s, then recalled.", b.Name, sent)
	}
	return i18n.T("The same message went to this topic within the last day, as “%s”: %s.", b.Name, sent)
}
