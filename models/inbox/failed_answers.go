package inbox

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/outbox"
)

// WentWrong reports whether the message is an answer that has ended without being known to have arrived.
func (s Snippet) WentWrong() bool {
	return s.Status != "" && s.Status != outbox.Sent && !Fate{Status: s.Status}.Waiting()
}

// FollowAnswers has each conversation whose last answer went wrong wait for the team again, once.
// Whoever answered has usually moved on by then, and has often closed it.
func (s *Store) FollowAnswers(ctx context.Context) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		var awaited []int64
		if err := tx.Raw(`SELECT id FROM conversations WHERE fate_awaited FOR NO KEY UPDATE SKIP LOCKED`).Scan(&awaited).Error; err != nil {
			return fmt.Errorf("find answered conversations: %w", err)
		}
		if len(awaited) == 0 {
			return nil
		}
		// A statement of its own sees every answer that was committed before the locks.
		var answered []Conversation
		if err := tx.Raw(describedSQL, gorm.Expr(`SELECT * FROM conversations WHERE id = ANY (?)`, models.Array(awaited))).Scan(&answered).Error; err != nil {
			return fmt.Errorf("read the fates of answers: %w", err)
		}
		var ended, wrong []int64
		for _, c := range answered {
			if !(Fate{Status: c.Last.Status}).Waiting() {
				ended = append(ended, c.ID)
			}
			if c.Last.WentWrong() {
				wrong = append(wrong, c.ID)
			}
		}
		if err := stopAwaiting(tx, ended...); err != nil {
			return err
		}
		return models.ExecLater(tx, "have conversations wait again", `
			UPDATE conversations c SET `+waitsSQL+`
			FROM (SELECT id, nextval('conversations_place_seq') AS place FROM unnest(?::bigint[]) id) news WHERE c.id = news.id`, models.Array(wrong))
	})
}

func stopAwaiting(tx *gorm.DB, conversationIDs ...int64) error {
	return models.ExecLater(tx, "note the fates of answers", `UPDATE conversations SET fate_awaited = false WHERE id = ANY (?)`, models.Array(conversationIDs))
}
