package intake

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/activity"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/source"
	"example.com/sluice/models/subscriber"
)

// maxTogether is the most updates in one transaction, which keeps their chats locked.
const maxTogether = 500

// errNotRecorded is the outcome until there is another, so that a panic cannot pass for success.
var errNotRecorded = errors.New("the update was not recorded")

// outcome is what became of an update.
type outcome struct {
	// repeated says that it had been stored before, and was not applied again.
	repeated bool
	// failure is why it could not be applied. It is stored all the same.
	failure error
	// err is why it could not be stored. It must not be confirmed.
	err error
}

// record stores and applies updates of one bot in their order, in as few transactions as it can, and sets each one's outcome.
func (r *Receiver) record(ctx context.Context, batch []*exchange) {
	for len(batch) > 0 {
		n := leadingRun(batch)
		r.recordRun(ctx, batch[:n])
		batch = batch[n:]
	}
}

// leadingRun counts the updates at the head of a batch that can share a transaction.
func leadingRun(batch []*exchange) int {
	dates := map[int64]int64{}
	for i, x := range batch {
		// An id that comes twice with two dates may be two updates.
		date, seen := dates[x.update.ID]
		if x.goesAlone() || seen && date != x.update.Date || i == maxTogether {
			return max(i, 1)
		}
		dates[x.update.ID] = x.update.Date
	}
	return len(batch)
}

// goesAlone reports whether the update is bound to fail, or changes which id a chat has.
func (x *exchange) goesAlone() bool { return x.update.unusable != nil || x.update.movedFrom != 0 }

// recordRun halves a run that fails until the update at fault is alone, so that it costs the others little.
func (r *Receiver) recordRun(ctx context.Context, run []*exchange) {
	if !run[0].goesAlone() {
		reached, err := r.recordTogether(ctx, run)
		// A database that is away would fail each half as well.
		if err == nil || !reached && (len(run) == 1 || !isStatementError(err)) {
			for _, x := range run {
				x.outcome.err = err
			}
			return
		}
	}
	if len(run) == 1 {
		r.recordAlone(ctx, run[0])
		return
	}
	half := len(run) / 2
	r.recordRun(ctx, run[:half])
	r.recordRun(ctx, run[half:])
}

// recordTogether records all of a run, or none. reached says whether it got as far as applying them.
func (r *Receiver) recordTogether(ctx context.Context, run []*exchange) (reached bool, err error) {
	updates := make([]subscriber.Update, len(run))
	for i, x := range run {
		updates[i] = x.update.Update
	}
	err = r.config.Subscribers.RecordUpdates(ctx, run[0].bot.ID, updates, func(tx *gorm.DB, keys []int64) (chats *subscriber.LockedChats, err error) {
		reached = true
		var fresh []*exchange
		for i, x := range run {
			if x.key, x.outcome.repeated = keys[i], keys[i] == 0; !x.outcome.repeated {
				fresh = append(fresh, x)
			}
		}
		err = models.CatchPanic(func() (err error) {
			if chats, err = r.applyToChats(tx, fresh, (*exchange).apply); err != nil {
				return err
			}
			return keepMessages(tx, fresh)
		})
		return chats, err
	})
	return reached, err
}

// step is what is done for one update, to the chats that are locked for it.
type step func(x *exchange, chats *subscriber.LockedChats) (replies []outbox.SingleMessage, err error)

// applyToChats locks the chats that the updates concern, takes the step for each update, and saves the chats and the replies.
func (r *Receiver) applyToChats(tx *gorm.DB, run []*exchange, take step) (*subscriber.LockedChats, error) {
	run = slices.DeleteFunc(slices.Clone(run), func(x *exchange) bool { return !x.update.concernsChat() })
	var chatIDs []int64
	for _, x := range run {
		chatIDs = append(chatIDs, x.update.ChatID)
	}
	if len(run) == 0 {
		return nil, nil
	}
	botID := run[0].bot.ID
	readTopics := bot.TopicsLater(tx, botID)
	readLinks := source.OpenLinksLater(tx, botID, startParameters(run))
	tapped, personIDs := tapsOf(run)
	taps := activity.NewTaps(tx, botID, tapped)
	chats, err := r.config.Subscribers.LockChats(tx, botID, append(chatIDs, personIDs...), taps.ReadAnswers)
	if err != nil {
		return nil, err
	}
	topics, err := readTopics()
	if err != nil {
		return nil, err
	}
	links, err := readLinks()
	if err != nil {
		return nil, err
	}
	var replies []outbox.SingleMessage
	for _, x := range run {
		x.topics, x.links, x.taps = topics, links, taps
		said, err := take(x, chats)
		if err != nil {
			return nil, err
		}
		replies = append(replies, said...)
	}
	if err := chats.Save(); err != nil {
		return nil, err
	}
	if err := taps.Save(); err != nil {
		return nil, err
	}
	return chats, outbox.Enqueue(tx, replies...)
}

// recordAlone keeps an update that fails with its error. That happens in the transaction
// that met the error, so a lost connection never passes for a fault of the update.
func (r *Receiver) recordAlone(ctx context.Context, x *exchange) {
	u := x.update
	x.outcome.err = r.config.Subscribers.RecordUpdate(ctx, x.bot.ID, u.Update, func(tx *gorm.DB, keys []int64) (*subscriber.LockedChats, error) {
		if x.key, x.outcome.repeated = keys[0], keys[0] == 0; x.outcome.repeated {
			return nil, nil
		}
		failure := attempt(tx, func(tx *gorm.DB) (err error) {
			switch {
			case u.unusable != nil:
				return u.unusable
			case u.movedFrom != 0:
				return subscriber.MoveChat(tx, x.bot.ID, u.movedFrom, u.ChatID)
			}
			_, err = r.applyToChats(tx, []*exchange{x}, (*exchange).apply)
			return err
		})
		if failure == nil {
			return nil, r.keepMessageAlone(tx, x)
		}
		if r.mayPass(x, failure) {
			return nil, failure
		}
		x.outcome.failure = failure
		return nil, r.keepFailure(tx, x)
	})
}

// attempt runs work under a savepoint, so that after an error or a panic tx can go on without it.
func attempt(tx *gorm.DB, work func(tx *gorm.DB) error) error {
	return tx.Transaction(func(tx *gorm.DB) error {
		return models.CatchPanic(func() error { return work(tx) })
	})
}
