package broadcast

import (
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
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
		warning := other.sameMessageWarning(versions.Numbers)
		if warning.IsZero() {
			continue
		}
		if shared, err := b.sharesACopyWith(tx, other); err != nil {
			return nil, err
		} else if shared {
			warnings = append(warnings, warning)
		}
		if len(warnings) == maxWarnings {
			break
		}
	}
	return warnings, nil
}

// sharesACopyWith reports whether some chat would get the same cells from both broadcasts,
// as far as their sheets tell. The same words with new codes, or for other people, are another message.
func (b Broadcast) sharesACopyWith(tx *gorm.DB, other Broadcast) (shared bool, err error) {
	if b.Sheet == nil || other.Sheet == nil {
		return true, nil
	}
	newest, err := b.template(tx, b.Version)
	if err != nil {
		return false, err
	}
	err = tx.Raw(`
		SELECT EXISTS (
			SELECT FROM sheet_rows mine,
				LATERAL (SELECT cells FROM sheet_rows WHERE sheet_id = ? AND omission = '' AND chat_id = mine.chat_id OFFSET 0) theirs
			WHERE mine.sheet_id = ? AND mine.omission = ''
			  AND NOT EXISTS (SELECT FROM unnest(?::text[]) name WHERE mine.cells -> name IS DISTINCT FROM theirs.cells -> name OFFSET 0))`,
		other.Sheet.ID, b.Sheet.ID, models.Array(newest.Columns())).Scan(&shared).Error
	if err != nil {
		return false, fmt.Errorf("compare the sheets of broadcasts %d and %d: %w", b.ID, other.ID, err)
	}
	return shared, nil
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
