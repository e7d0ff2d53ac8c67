package broadcast

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/outbox"
)

func selectBroadcasts(tx *gorm.DB) *gorm.DB {
	return tx.Table("broadcasts").Select(`broadcasts.*,
		(SELECT username FROM bots WHERE id = broadcasts.bot_id) AS bot_username,
		(SELECT paid FROM bots WHERE id = broadcasts.bot_id) AS bot_paid,
		(SELECT rate FROM bots WHERE id = broadcasts.bot_id) AS bot_rate,
		EXISTS (SELECT FROM bots WHERE id <> broadcasts.bot_id AND disconnected_at IS NULL) AS other_bots,
		(SELECT paid_messages FROM meters WHERE broadcast_id = broadcasts.id) AS paid_messages,
		(SELECT canary IS NOT NULL FROM meters WHERE broadcast_id = broadcasts.id) AS in_canary,
		(SELECT name FROM topics WHERE id = broadcasts.topic_id) AS topic_name,
		(SELECT jsonb_agg(language) FROM content_versions v, jsonb_object_keys(v.body->'variants') AS language
		 WHERE v.broadcast_id = broadcasts.id AND v.number = broadcasts.version) AS languages`)
}

// read returns the broadcasts of a query from selectBroadcasts.
func read(tx, query *gorm.DB) ([]Broadcast, error) {
	broadcasts := []Broadcast{}
	if err := query.Find(&broadcasts).Error; err != nil {
		return nil, fmt.Errorf("read broadcasts: %w", err)
	}
	if err := addDerived(tx, broadcasts); err != nil {
		return nil, err
	}
	return broadcasts, nil
}

// addDerived fills the fields that are not columns. Counts are read after the
// rows, so a broadcast never shows as completed with counts from before.
func addDerived(tx *gorm.DB, broadcasts []Broadcast) error {
	if len(broadcasts) == 0 {
		return nil
	}
	ids := make([]int64, len(broadcasts))
	var sheetIDs []int64
	for i, b := range broadcasts {
		if ids[i] = b.ID; b.SheetID != nil {
			sheetIDs = append(sheetIDs, *b.SheetID)
		}
	}
	sheets, err := datasheet.FindAll(tx, sheetIDs...)
	if err != nil {
		return err
	}
	tallies, err := outbox.TalliesOf(tx, ids...)
	if err != nil {
		return err
	}
	for i := range broadcasts {
		b := &broadcasts[i]
		if b.SheetID != nil {
			b.Sheet, b.Audience.SheetID = sheets[*b.SheetID], *b.SheetID
		}
		b.Tallies = tallies[b.ID]
		b.Counts = b.Tallies.Of(outbox.KindCopy).Counts()
		b.StarsSpent = outbox.StarsFor(b.PaidMessages)
		b.Previewed = b.Version > 0 && len(b.unpreviewed(b.Version, b.Languages)) == 0
		if b.Status == outbox.BroadcastRunning && b.CopyCursor != nil {
			b.Status = outbox.BroadcastPreparing
		}
	}
	return nil
}

func find(tx *gorm.DB, id int64) (Broadcast, error) {
	b, found, err := models.ReadOne[Broadcast](selectBroadcasts(tx).Where("id = ?", id))
	if err != nil {
		return Broadcast{}, fmt.Errorf("read broadcast %d: %w", id, err)
	}
	if !found {
		return Broadcast{}, models.NotFound("There is no such broadcast.")
	}
	one := []Broadcast{b}
	if err := addDerived(tx, one); err != nil {
		return Broadcast{}, err
	}
	return one[0], nil
}

// findAs checks the permission first, so that a refusal does not tell what exists.
func findAs(tx *gorm.DB, actor account.Actor, permission account.Permission, id int64) (Broadcast, error) {
	if err := actor.RequirePermission(permission); err != nil {
		return Broadcast{}, err
	}
	b, err := find(tx, id)
	if err != nil {
		return Broadcast{}, err
	}
	if err := actor.RequireOnBot(permission, b.BotID); err != nil {
		return Broadcast{}, err
	}
	return b, nil
}

func (b Broadcast) content(tx *gorm.DB, version int) (content.Content, error) {
	found, err := content.FindVersion(tx, b.ID, version)
	return found.Content, err
}
