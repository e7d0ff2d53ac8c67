package subscriber

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// MaxTagsListed is how many of a bot's tags a list shows. A search finds the others.
const MaxTagsListed = 1000

// TagCount is a tag, and how many of a bot's chats have it, whatever their status.
type TagCount struct {
	Tag         string `json:"tag"`
	Subscribers int64  `json:"subscribers"`
}

// Tags returns the bot's MaxTagsListed most used tags among those that contain a search.
func (s *Store) Tags(ctx context.Context, actor account.Actor, botID int64, search string) ([]TagCount, error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ReadAudiences, botID); err != nil {
		return nil, err
	}
	search, err := models.OptionalText("search", i18n.T("search"), search, MaxTagLength)
	if err != nil {
		return nil, err
	}
	return TagCounts(s.db.With(ctx), botID, search, MaxTagsListed)
}

// TagCounts adds up what the triggers have counted, so it is exact and reads no subscriber. The most used come first.
func TagCounts(tx *gorm.DB, botID int64, search string, limit int) ([]TagCount, error) {
	counts := []TagCount{}
	err := tx.Raw(`
		SELECT tag, sum(n) AS subscribers FROM (SELECT bot_id, tag, n FROM tag_counts UNION ALL SELECT bot_id, tag, n FROM tag_count_changes) tallies
		WHERE bot_id = ? AND strpos(tag, ?) > 0 GROUP BY 1 HAVING sum(n) > 0 ORDER BY 2 DESC, 1 LIMIT ?`, botID, lowerTag(search), limit).Scan(&counts).Error
	if err != nil {
		return nil, fmt.Errorf("count tags: %w", err)
	}
	return counts, nil
}

// foldTagsSQL is the part of FoldTotalsSQL for tags. One that nobody has any more loses its row.
func foldTagsSQL(condition string) string {
	return `
		folded_tags AS (
			DELETE FROM tag_count_changes WHERE ` + condition + ` RETURNING *
		), tag_sums AS (
			SELECT bot_id, tag, sum(n) AS n FROM folded_tags GROUP BY 1, 2 HAVING sum(n) <> 0
		), unused_tags AS (
			DELETE FROM tag_counts c USING tag_sums s WHERE (c.bot_id, c.tag, c.n) = (s.bot_id, s.tag, -s.n) RETURNING c.bot_id, c.tag
		), tag_totals AS (
			INSERT INTO tag_counts (bot_id, tag, n)
			SELECT * FROM tag_sums WHERE (bot_id, tag) NOT IN (SELECT * FROM unused_tags)
			ON CONFLICT (bot_id, tag) DO UPDATE SET n = tag_counts.n + EXCLUDED.n
		)`
}

// forgetUnusedTags folds the counts at once. A tag that only an erased person had may name them.
func forgetUnusedTags(tx *gorm.DB) error {
	err := tx.Exec(`SELECT pg_advisory_xact_lock(` + FoldLock + `)`).Error
	if err == nil {
		err = tx.Exec(`WITH ` + foldTagsSQL(`true`) + ` SELECT`).Error
	}
	if err != nil {
		return fmt.Errorf("forget unused tags: %w", err)
	}
	return nil
}
