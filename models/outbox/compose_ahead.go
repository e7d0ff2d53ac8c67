package outbox

import (
	"fmt"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
)

// askAhead asks for what the queues' rows are going to need. The answers then come in
// one round trip, and not in one for each broadcast with files and each edit or deletion.
func (c *composer) askAhead(parts []*laneClaim) {
	for _, part := range parts {
		for _, q := range part.queues {
			for _, row := range q.rows {
				if row.DueAt.After(part.now) {
					break
				}
				key := versionKey{row.BroadcastID, row.Version}
				if q.run != nil {
					key.number = q.run.SendingVersion
				}
				if version, known := c.templates[key]; known && row.Kind.traits().rendered {
					c.askForFiles(part.lane.BotID, version.media)
				}
				if row.Message != nil && row.EarlierDirect == 0 {
					c.askForFiles(part.lane.BotID, row.Message.Media)
				}
				if row.Kind.Amends() {
					c.askForTarget(row)
				}
			}
		}
	}
}

func (c *composer) askForFiles(botID int64, media []content.Media) models.Later[[]content.File] {
	key := filesKeyOf(botID, media)
	if c.storedFiles[key] == nil {
		c.storedFiles[key] = content.FilesLater(c.tx, botID, media)
	}
	return c.storedFiles[key]
}

func (c *composer) askForTarget(row *candidate) models.Later[[]target] {
	if c.targets[row.ID] == nil {
		c.targets[row.ID] = models.ReadLater[target](c.tx, fmt.Sprintf("read copy %d", row.CopyID), selectTarget, row.ID, row.CopyID)
	}
	return c.targets[row.ID]
}
