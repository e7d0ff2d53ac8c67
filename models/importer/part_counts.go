package importer

import (
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// partCounts is what rows did to subscribers. A part that is done again after a crash finds
// nothing left to do, so it stores these with its changes, and its chunk collects them.
type partCounts struct {
	Subscribed, Removed, Changed int64
	Gains
}

func (c *partCounts) add(other partCounts) {
	c.Subscribed += other.Subscribed
	c.Removed += other.Removed
	c.Changed += other.Changed
	c.TagsAdded += other.TagsAdded
	c.SourcesAdded += other.SourcesAdded
	c.TopicsAdded += other.TopicsAdded
	c.DatesAdded += other.DatesAdded
}

func (c *partCounts) save(tx *gorm.DB, importID int64) error {
	if *c == (partCounts{}) {
		return nil
	}
	err := tx.Exec(`
		INSERT INTO import_parts (import_id, subscribed, removed, changed, tags_added, sources_added, topics_added, dates_added) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		importID, c.Subscribed, c.Removed, c.Changed, c.TagsAdded, c.SourcesAdded, c.TopicsAdded, c.DatesAdded).Error
	if err != nil {
		return fmt.Errorf("count a part of import %d: %w", importID, err)
	}
	return nil
}

// added is the part of an UPDATE of imports that counts the gains in.
func (g Gains) added() clause.Expr {
	return gorm.Expr(`tags_added = tags_added + ?, sources_added = sources_added + ?, topics_added = topics_added + ?, dates_added = dates_added + ?`,
		g.TagsAdded, g.SourcesAdded, g.TopicsAdded, g.DatesAdded)
}

// collectPartCounts takes away what the parts of an import have saved, and returns its sum.
func collectPartCounts(tx *gorm.DB, importID int64) (sum partCounts, err error) {
	err = tx.Raw(`
		WITH parts AS (DELETE FROM import_parts WHERE import_id = ? RETURNING *)
		SELECT COALESCE(sum(subscribed), 0)::bigint AS subscribed, COALESCE(sum(removed), 0)::bigint AS removed,
			COALESCE(sum(changed), 0)::bigint AS changed, COALESCE(sum(tags_added), 0)::bigint AS tags_added,
			COALESCE(sum(sources_added), 0)::bigint AS sources_added, COALESCE(sum(topics_added), 0)::bigint AS topics_added,
			COALESCE(sum(dates_added), 0)::bigint AS dates_added
		FROM parts`, importID).Scan(&sum).Error
	if err != nil {
		return sum, fmt.Errorf("count the parts of import %d: %w", importID, err)
	}
	return sum, nil
}

// countUnfinishedChunk is for an import that ends with half a chunk in. It counts the rows that are known to have had an effect.
func countUnfinishedChunk(tx *gorm.DB, importID int64) error {
	parts, err := collectPartCounts(tx, importID)
	if err != nil {
		return err
	}
	// One row may both subscribe a chat and change it.
	rows := max(parts.Subscribed, parts.Changed) + parts.Removed
	return tx.Exec(`
		UPDATE imports SET imported = imported + ?, subscribed = subscribed + ?, opted_out = opted_out + ?, removed = removed + ?, changed = changed + ?, ?
		WHERE id = ?`, rows, parts.Subscribed, parts.Removed, parts.Removed, parts.Changed, parts.added(), importID).Error
}
