package activity

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
)

// Results are what people did with a broadcast. They name nobody.
type Results struct {
	// Answers has the number of people whose answer each key is, zero too.
	Answers map[string]int64 `json:"answers"`
	// AnswersOpen says that a tap would count. AnswersCloseAt is when that ended or will end, if there is such a time.
	AnswersOpen    bool       `json:"answers_open"`
	AnswersCloseAt *time.Time `json:"answers_close_at"`
	// Offered has the keys of Answers in the order of their buttons.
	Offered []content.Answer `json:"-"`
}

// Answered counts the people who have an answer.
func (r Results) Answered() (people int64) {
	for _, n := range r.Answers {
		people += n
	}
	return people
}

// ResultsOf reads no answer, so it costs the same for a million as for ten. It is exact in any snapshot.
func ResultsOf(tx *gorm.DB, broadcastID int64, closing Closing) (Results, error) {
	versions, err := versionsWithAnswers(tx, broadcastID)
	if err != nil {
		return Results{}, err
	}
	var counts []struct {
		Key string
		N   int64
	}
	err = tx.Raw(`
		SELECT key, sum(n)::bigint AS n FROM (
			SELECT broadcast_id, key, n FROM answer_counts UNION ALL SELECT broadcast_id, key, n FROM answer_count_changes
		) tallies WHERE broadcast_id = ? GROUP BY 1 HAVING sum(n) <> 0`, broadcastID).Scan(&counts).Error
	if err != nil {
		return Results{}, fmt.Errorf("count the answers to broadcast %d: %w", broadcastID, err)
	}
	results := Results{Answers: map[string]int64{}, Offered: offeredBy(versions)}
	for _, count := range counts {
		results.Answers[count.Key] = count.N
	}
	// A restore may have lost that a version went out.
	for _, key := range slices.Sorted(maps.Keys(results.Answers)) {
		if _, listed := content.AnswerAmong(results.Offered, key); !listed {
			results.Offered = append(results.Offered, content.Answer{Key: key, Label: key})
		}
	}
	for _, answer := range results.Offered {
		results.Answers[answer.Key] += 0
	}
	if len(versions) == 0 {
		return results, nil
	}
	now, err := models.Now(tx)
	planned := versions[0].Content.AnswersCloseAt
	if at := closing.closesAt(planned); !at.IsZero() && !closing.Recalled {
		results.AnswersCloseAt = &at
	}
	results.AnswersOpen = !closing.closed(planned, now)
	return results, err
}

// Offered lists the answers of every version that went out, the newest version's first. Before a launch they are those that would.
func Offered(tx *gorm.DB, broadcastID int64) ([]content.Answer, error) {
	versions, err := versionsWithAnswers(tx, broadcastID)
	return offeredBy(versions), err
}

func offeredBy(versions []content.Version) (offered []content.Answer) {
	for _, version := range versions {
		for _, answer := range version.Content.Answers() {
			if _, listed := content.AnswerAmong(offered, answer.Key); !listed {
				offered = append(offered, answer)
			}
		}
	}
	return offered
}

// versionsWithAnswers has the newest first.
func versionsWithAnswers(tx *gorm.DB, broadcastID int64) (versions []content.Version, err error) {
	err = tx.Raw(`
		SELECT * FROM content_versions WHERE broadcast_id = @id AND number = ANY(ARRAY(
			SELECT CASE WHEN status = 'draft' OR sending_version = 0 THEN version ELSE sending_version END FROM broadcasts WHERE id = @id
			UNION SELECT version FROM tallies WHERE broadcast_id = @id AND kind IN ('copy', 'edit')))
		ORDER BY number DESC`, map[string]any{"id": broadcastID}).Scan(&versions).Error
	if err != nil {
		return nil, fmt.Errorf("read the answers that broadcast %d offers: %w", broadcastID, err)
	}
	return slices.DeleteFunc(versions, func(v content.Version) bool { return len(v.Content.Answers()) == 0 }), nil
}

// FoldCountsSQL is items for a WITH, which move what the triggers appended into the totals.
// No sum changes. They do so if the condition holds, which it must for one transaction at a time.
func FoldCountsSQL(condition string) string {
	return `
		folded_answers AS (
			DELETE FROM answer_count_changes WHERE ` + condition + ` RETURNING *
		), answer_totals AS (
			INSERT INTO answer_counts (broadcast_id, key, n)
			SELECT broadcast_id, key, sum(n) FROM folded_answers GROUP BY 1, 2 HAVING sum(n) <> 0
			ON CONFLICT (broadcast_id, key) DO UPDATE SET n = answer_counts.n + EXCLUDED.n
		)`
}
