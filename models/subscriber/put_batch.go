package subscriber

import (
	"context"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// BatchItem is one subscriber of a batch.
type BatchItem struct {
	ChatID int64 `json:"chat_id"`
	Changes
}

// Batch is a list that yields its items one at a time. All at once, their attributes would take thrice the memory of their text.
type Batch interface {
	Len() int
	Item(index int) (BatchItem, error)
}

// BatchResult is what became of a batch.
type BatchResult struct {
	Saved    int             `json:"saved"`
	Rejected []BatchRejected `json:"rejected"`
	// StayedOut are among the saved.
	StayedOut []BatchStayedOut `json:"stayed_out"`
}

// BatchStayedOut is an item against which the person's own choice stood.
type BatchStayedOut struct {
	Index  int   `json:"index"`
	ChatID int64 `json:"chat_id"`
	StayedOut
}

// BatchRejected is an item that was refused. Index counts from 0.
type BatchRejected struct {
	Index  int       `json:"index"`
	ChatID int64     `json:"chat_id"`
	Field  string    `json:"field"`
	Reason i18n.Text `json:"reason"`
}

// putPartSize is how many items share a transaction. The sender or a /stop may
// have to wait for its rows, and its items are in memory together.
const putPartSize = 250

// PutBatch is Put for each item, in their order. A bad item holds back no other.
func (s *Store) PutBatch(ctx context.Context, actor account.Actor, botID int64, items Batch) (BatchResult, error) {
	result := BatchResult{Rejected: []BatchRejected{}, StayedOut: []BatchStayedOut{}}
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return result, err
	}
	if items.Len() > models.MaxBatch {
		return result, models.Refuse(models.CodeTooLarge, "The batch has %d subscribers; the limit is %d.", items.Len(), models.MaxBatch)
	}
	// It is audited first, since it may stop halfway.
	deed := account.Deed{Action: "subscriber.put_batch", Summary: i18n.N(items.Len(), "Put a batch of %d subscriber", "Put a batch of %d subscribers"), BotID: botID}
	if err := account.Audit(s.db.With(ctx), actor, deed); err != nil {
		return result, err
	}
	for first := 0; first < items.Len(); first += putPartSize {
		part := make([]BatchItem, min(putPartSize, items.Len()-first))
		for i := range part {
			var err error
			if part[i], err = items.Item(first + i); err != nil {
				return result, err
			}
		}
		outcomes, err := s.commitPutPart(ctx, botID, part)
		if err != nil {
			return result, err
		}
		for i, outcome := range outcomes {
			result.add(first+i, part[i].ChatID, outcome)
		}
	}
	return result, nil
}

func (r *BatchResult) add(index int, chatID int64, outcome putOutcome) {
	if refusal := outcome.refusal; refusal != nil {
		r.Rejected = append(r.Rejected, BatchRejected{Index: index, ChatID: chatID, Field: refusal.Field, Reason: refusal.Message})
		return
	}
	r.Saved++
	if outcome.stayedOut != nil {
		r.StayedOut = append(r.StayedOut, BatchStayedOut{Index: index, ChatID: chatID, StayedOut: *outcome.stayedOut})
	}
}

func (s *Store) commitPutPart(ctx context.Context, botID int64, part []BatchItem) (outcomes []putOutcome, err error) {
	for {
		err = s.db.Pipelined(ctx, func(tx *gorm.DB) (err error) {
			outcomes, err = s.put(tx, botID, part)
			return err
		})
		// An import or a batch of updates takes many chats too, in another order.
		if !models.Deadlocked(err) {
			return outcomes, err
		}
	}
}
