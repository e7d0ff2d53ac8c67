package outbox

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/subscriber"
)

// queueNumber is the generated column deliveries.queue. The table of kinds says what waits in which.
type queueNumber int64

const (
	messageQueue   queueNumber = 0
	amendmentQueue queueNumber = 1
)

func copyQueue(broadcastID int64) queueNumber  { return queueNumber(broadcastID * 2) }
func aheadQueue(broadcastID int64) queueNumber { return copyQueue(broadcastID) + 1 }

// The same two numbers in SQL, for a broadcast b.
const (
	copyQueueSQL  = `b.id * 2`
	aheadQueueSQL = copyQueueSQL + ` + 1`
)

// WaitingBesideCopiesSQL is the condition on deliveries for those that wait in
// a queue of the bot's own, and not in one of a broadcast.
var WaitingBesideCopiesSQL = fmt.Sprintf(`queue <= %d AND status IN ('pending', 'retry')`, amendmentQueue)

const (
	// commitLag is how long after its due time a row may become visible and
	// still be ahead of every cursor. A rewind finds the later ones.
	commitLag   = 5 * time.Second
	rewindEvery = 30 * time.Second
	// maxLookahead bounds the rows that one claim passes over in one queue.
	maxLookahead = 500
)

// cursor is where a process takes up a queue. While an old transaction such as
// a backup is open, the index keeps an entry for every row already sent, and
// reading from its head would walk them all on each claim.
type cursor struct {
	dueAt     time.Time
	id        int64
	rewoundAt time.Time
	// lookahead is the rows to read beyond the permits, for those passed over.
	lookahead int
}

// queue is the head of one queue, as one claim reads it.
type queue struct {
	number queueNumber
	// run is nil for the queues that no broadcast owns.
	run    *run
	cursor cursor
	size   int
	rows   []*candidate
	// taken counts the rows dealt with; passedOver, those of them not sent.
	taken, passedOver int
	// blockedUntil is set when something other than the pace stops the queue.
	blockedUntil time.Time
}

// head is the first row not dealt with, if one was read.
func (q *queue) head() *candidate {
	if q.taken == len(q.rows) {
		return nil
	}
	return q.rows[q.taken]
}

// fresh reports whether q has a broadcast's copies that go in their ordinary turn.
func (q *queue) fresh() bool { return q.run != nil && q.number == copyQueue(q.run.ID) }

func (q *queue) paid() bool            { return q.run != nil && q.run.Paid }
func (q *queue) stoppedByCanary() bool { return q.fresh() && q.run.Canary.full() }

// topSpeed is the pace that q's broadcast keeps beside the lane's, if it has one.
func (q *queue) topSpeed() (bucket lane.Bucket, limited bool) {
	if q.run == nil || q.run.TopSpeed <= 0 {
		return lane.Bucket{}, false
	}
	return lane.NewBucket(&q.run.Meter.NextSlot, float64(q.run.TopSpeed)), true
}

// mayHaveMore reports whether the read was cut off at its size.
func (q *queue) mayHaveMore() bool { return len(q.rows) == q.size }

// advanced is the cursor for the next claim.
func (q *queue) advanced(now time.Time) cursor {
	next := cursor{
		dueAt:     now.Add(-commitLag),
		rewoundAt: q.cursor.rewoundAt,
		lookahead: min(max(2*q.passedOver, q.cursor.lookahead*3/4), maxLookahead),
	}
	if nothingDue := len(q.rows) == 0 || q.rows[0].DueAt.After(now); nothingDue && now.Sub(next.rewoundAt) > rewindEvery {
		return cursor{rewoundAt: now}
	}
	if q.head() != nil || q.mayHaveMore() {
		if row := q.rows[min(q.taken, len(q.rows)-1)]; row.DueAt.Before(next.dueAt) {
			next.dueAt, next.id = row.DueAt, row.ID
		}
	}
	return next
}

// candidate is a waiting delivery, with what decides whether it may go now.
type candidate struct {
	Slot                            int
	ID, ChatID, BroadcastID, CopyID int64
	Kind                            Kind
	Status                          Status
	Reason                          Reason
	Detail                          string
	TurnAt, DueAt, ExpiresAt        time.Time
	FailingSince                    *time.Time
	Version, RefusedVersion         int
	Attempts, Floods                int
	Language                        string
	Message                         *content.Message `gorm:"serializer:json"`
	MayHaveArrived                  bool
	PlaceholderValues               content.StoredValues `gorm:"serializer:json"`
	Progress                        progress             `gorm:"serializer:json"`

	Recipient
	SubscriberLanguage string
	bot.Clock
	// Subscribed has held without a break since the launch, and Reachable since the row was last queued.
	Subscribed, Reachable bool
	MovedTo               int64
	ChatFreeAt            time.Time
}

func (row *candidate) chat() lane.Chat {
	return lane.Chat{ID: row.ChatID, StoredFreeAt: row.ChatFreeAt}
}

type queueRead struct {
	Slot       int         `json:"slot"`
	BotID      int64       `json:"bot_id"`
	Queue      queueNumber `json:"queue"`
	DueAt      time.Time   `json:"due_at"`
	ID         int64       `json:"id"`
	Size       int         `json:"size"`
	TopicID    int64       `json:"topic_id"`
	LaunchedAt time.Time   `json:"launched_at"`
}

// readQueues fills the queues of every lane in one statement. Each lookup is a
// subquery, so that it can only be a probe of an index.
func readQueues(tx *gorm.DB, parts []*laneClaim) error {
	var queues []*queue
	var reads []queueRead
	for _, part := range parts {
		for _, q := range part.queues {
			read := queueRead{Slot: len(queues), BotID: part.lane.BotID, Queue: q.number, DueAt: q.cursor.dueAt, ID: q.cursor.id, Size: q.size}
			if q.run != nil {
				read.TopicID, read.LaunchedAt = q.run.TopicID, q.run.LaunchedAt
			}
			queues, reads = append(queues, q), append(reads, read)
		}
	}
	var rows []*candidate
	err := tx.Raw(`
		SELECT q.slot, d.*, `+RecipientColumns+`, s.language AS subscriber_language,
		       s.timezone, s.quiet_hours,
		       `+reachableSQL("q.launched_at")+` AS reachable,
		       (SELECT `+subscriber.SubscribedSinceSQL("q.launched_at")+` FROM subscriptions m WHERE topic_id = q.topic_id AND subscriber_id = s.id) AS subscribed,
		       (SELECT new_chat_id FROM chat_moves WHERE bot_id = q.bot_id AND old_chat_id = d.chat_id) AS moved_to,
		       `+lane.StoredFreeAtSQL("q.bot_id", "d.chat_id")+` AS chat_free_at
		FROM json_to_recordset(?) AS q(slot integer, bot_id bigint, queue bigint, due_at timestamptz, id bigint,
		                               size integer, topic_id bigint, launched_at timestamptz)
		CROSS JOIN LATERAL (
			SELECT id, chat_id, broadcast_id, copy_id, kind, status, reason, detail, turn_at, due_at, expires_at, failing_since,
			       version, refused_version, attempts, floods, language, message, may_have_arrived, placeholder_values, progress, changed_at
			FROM deliveries
			WHERE bot_id = q.bot_id AND queue = q.queue AND status IN ('pending', 'retry') AND (due_at, id) >= (q.due_at, q.id)
			ORDER BY due_at, id
			LIMIT q.size
		) d
		LEFT JOIN LATERAL (SELECT * FROM subscribers WHERE bot_id = q.bot_id AND chat_id = d.chat_id LIMIT 1) s ON true`,
		models.JSON(reads)).Find(&rows).Error
	if err != nil {
		return fmt.Errorf("read due deliveries: %w", err)
	}
	slices.SortFunc(rows, func(a, b *candidate) int { return cmp.Or(a.DueAt.Compare(b.DueAt), cmp.Compare(a.ID, b.ID)) })
	for _, row := range rows {
		queues[row.Slot].rows = append(queues[row.Slot].rows, row)
	}
	return nil
}
