package outbox

import (
	"fmt"
	"time"

	"example.com/sluice/models/lane"
)

// queueNumber names one of a bot's queues. The table of kinds says what waits in which.
type queueNumber int64

// queueSQL is a delivery's queueNumber. A query must spell it so to use the index deliveries_due.
const queueSQL = `delivery_queue(kind, broadcast_id, ahead)`

// A bot's own queues.
const (
	// previewQueue has alerts too.
	previewQueue queueNumber = -4
	// aheadDirectQueue has the direct messages that were sent alone, and those that wait again.
	aheadDirectQueue queueNumber = -3
	directQueue      queueNumber = -2
	// aheadReplyQueue has the replies to those who leave, and replies that wait again.
	aheadReplyQueue queueNumber = -1
	replyQueue      queueNumber = 0
	amendmentQueue  queueNumber = 1
)

func copyQueue(broadcastID int64) queueNumber  { return queueNumber(broadcastID * 2) }
func aheadQueue(broadcastID int64) queueNumber { return copyQueue(broadcastID) + 1 }

// broadcastID is zero for a bot's own queues.
func (n queueNumber) broadcastID() int64 { return max(int64(n), 0) / 2 }

// The same two numbers in SQL, for a broadcast b.
const (
	copyQueueSQL  = `b.id * 2`
	aheadQueueSQL = copyQueueSQL + ` + 1`
)

// WaitingBesideCopiesSQL is the condition on deliveries for those that wait in
// a queue of the bot's own, and not in one of a broadcast.
var WaitingBesideCopiesSQL = waitingUpTo(amendmentQueue)

// waitingMessagesSQL is the same without edits and deletions.
var waitingMessagesSQL = waitingUpTo(replyQueue)

func waitingUpTo(last queueNumber) string {
	return fmt.Sprintf(`%s <= %d AND status IN ('pending', 'retry')`, queueSQL, last)
}

// queue is the head of one queue, as one claim reads it.
type queue struct {
	number queueNumber
	// run is nil for the queues that no broadcast owns.
	run    *run
	cursor cursor
	size   int
	// first is the row that has waited longest. It is not among the rows if it was skipped.
	first *candidate
	rows  []*candidate
	// taken counts the rows dealt with. Of those, started were sent and passedOver were changed in another way.
	taken, started, passedOver int
	// setAside has the changes that a sweep could make as well, for rows from setAsideFrom on.
	setAside     []rowChange
	setAsideFrom position
	// crowded says that those were too many, and are left to it.
	crowded bool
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

// skipsResting reports whether a row whose chat rests is left as it is, for the cursor's next lap. To put
// it off would cost a write for every other broadcast to that chat, at each message. The bot's own queues
// do put it off, which keeps the messages to one chat in their order.
func (q *queue) skipsResting() bool { return q.run != nil }

// lapEnded reports whether every due row from the cursor on was dealt with or skipped.
func (q *queue) lapEnded(now time.Time) bool {
	if row := q.head(); row != nil {
		return row.DueAt.After(now)
	}
	return !q.mayHaveMore()
}

func (q *queue) hadDueRow(now time.Time) bool { return q.first != nil && !q.first.DueAt.After(now) }

// awaitsChats reports whether due rows may be left, all of which were skipped.
func (q *queue) awaitsChats(now time.Time) bool {
	return q.skipsResting() && q.hadDueRow(now) && q.lapEnded(now)
}
