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

// candidate is a waiting delivery, with what decides whether it may go now.
type candidate struct {
	// Slot is the place of its queue in the read, and First marks the row that is read as queue.first.
	Slot                            int
	First                           bool
	ID, ChatID, BroadcastID, CopyID int64
	Kind                            Kind
	Status                          Status
	Reason                          Reason
	Detail                          string
	TurnAt, DueAt, ExpiresAt        time.Time
	ChangedAt                       time.Time
	FailingSince                    *time.Time
	Version, RefusedVersion         int
	Attempts, Floods                int
	Language                        string
	Message                         *content.Message `gorm:"serializer:json"`
	MayHaveArrived                  bool
	PlaceholderValues               content.StoredValues `gorm:"serializer:json"`
	Progress                        progress             `gorm:"serializer:json"`
	Thread                          subscriber.Thread    `gorm:"serializer:json"`

	Recipient
	SubscriberLanguage string
	bot.Clock
	// Subscribed has held without a break since the launch, and Reachable since the row was last queued.
	Subscribed, Reachable bool
	MovedTo               int64
	ChatFreeAt            time.Time
	// ConsentTopicID and EarlierDirect are set only for a direct message.
	ConsentTopicID int64
	EarlierDirect  int
}

func (row *candidate) chat() lane.Chat {
	return lane.Chat{ID: row.ChatID, StoredFreeAt: row.ChatFreeAt}
}

func (row *candidate) position() position { return position{dueAt: row.DueAt, id: row.ID} }

// A copy needs consent to its broadcast's topic since the launch. A direct message that names a topic needs it only now.
const (
	consentTopicSQL = `COALESCE(d.consent_topic_id, q.topic_id)`
	consentSinceSQL = `CASE WHEN d.consent_topic_id IS NULL THEN q.launched_at ELSE 'infinity' END`
)

// standingColumns are the columns of a candidate that say whether its chat, s, may be written to.
// They need the delivery as d, and as q a row with its bot_id, and its broadcast's topic_id and launched_at.
var standingColumns = `s.timezone, s.quiet_hours, ` + reachableSQL(consentSinceSQL) + ` AS reachable,
	(SELECT ` + subscriber.SubscribedSinceSQL(consentSinceSQL) + ` FROM subscriptions m WHERE topic_id = ` + consentTopicSQL + ` AND subscriber_id = s.id) AS subscribed,
	(SELECT new_chat_id FROM chat_moves WHERE bot_id = q.bot_id AND old_chat_id = d.chat_id) AS moved_to`

type queueRead struct {
	Slot        int         `json:"slot"`
	BotID       int64       `json:"bot_id"`
	Queue       queueNumber `json:"queue"`
	FirstDueAt  time.Time   `json:"first_due_at"`
	FirstID     int64       `json:"first_id"`
	DueAt       time.Time   `json:"due_at"`
	ID          int64       `json:"id"`
	Size        int         `json:"size"`
	SkipResting bool        `json:"skip_resting"`
	TopicID     int64       `json:"topic_id"`
	LaunchedAt  time.Time   `json:"launched_at"`
	SheetID     int64       `json:"sheet_id"`

	MayMissOptOuts bool `json:"may_miss_opt_outs"`
}

func (q *queue) read(slot int, part *laneClaim) queueRead {
	first, from := q.cursor.first, q.cursor.from()
	read := queueRead{
		Slot: slot, BotID: part.lane.BotID, Queue: q.number, Size: q.size, SkipResting: q.skipsResting(),
		FirstDueAt: first.dueAt, FirstID: first.id, DueAt: from.dueAt, ID: from.id, MayMissOptOuts: part.mayMissOptOuts(),
	}
	if q.run != nil {
		read.TopicID, read.LaunchedAt, read.SheetID = q.run.TopicID, q.run.LaunchedAt, q.run.SheetID
	}
	return read
}

const waitingInQueue = `
	id, chat_id, broadcast_id, copy_id, kind, status, reason, detail, turn_at, due_at, expires_at, failing_since,
	version, refused_version, attempts, floods, language, message, may_have_arrived, placeholder_values, progress, changed_at,
	consent_topic_id, thread AS own_thread
	FROM deliveries w
	WHERE bot_id = q.bot_id AND ` + queueSQL + ` = q.queue AND status IN ('pending', 'retry')`

// Each lookup is a subquery, so that it can only be a probe of an index. A broadcast has one
// copy for a chat, so a read skips no more rows than there are resting chats. A group that has
// moved does not rest under its new id.
var readQueuesSQL = `
	SELECT q.slot, d.*, ` + RecipientColumns + `, s.language AS subscriber_language, ` + standingColumns + `,
	       ` + lane.StoredFreeAtSQL("q.bot_id", "d.chat_id") + ` AS chat_free_at, ` + earlierDirectSQL + ` AS earlier_direct, ` + cellsSQL + ` AS cells,
	       COALESCE(d.own_thread, (SELECT thread FROM subscriptions WHERE topic_id = ` + consentTopicSQL + ` AND subscriber_id = s.id)) AS thread
	FROM json_to_recordset(?) AS q(slot integer, bot_id bigint, queue bigint, first_due_at timestamptz, first_id bigint,
	     due_at timestamptz, id bigint, size integer, skip_resting boolean, topic_id bigint, launched_at timestamptz, sheet_id bigint,
	     may_miss_opt_outs boolean)
	CROSS JOIN LATERAL (
		(SELECT true AS first, ` + waitingInQueue + ` AND q.skip_resting AND (due_at, id) >= (q.first_due_at, q.first_id)
		 ORDER BY due_at, id LIMIT 1)
		UNION ALL
		(SELECT false, ` + waitingInQueue + ` AND (due_at, id) >= (q.due_at, q.id)
		   AND (q.skip_resting AND due_at <= statement_timestamp()
		        AND ` + lane.StoredFreeAtSQL("q.bot_id", "w.chat_id") + ` > statement_timestamp()
		        AND (chat_id > 0 OR NOT EXISTS (SELECT FROM chat_moves WHERE bot_id = q.bot_id AND old_chat_id = w.chat_id OFFSET 0))) IS NOT TRUE
		 ORDER BY due_at, id LIMIT q.size)
	) d
	LEFT JOIN LATERAL (SELECT * FROM subscribers WHERE bot_id = q.bot_id AND chat_id = d.chat_id LIMIT 1) s ON true`

// readQueues fills the queues of every lane in one statement.
func readQueues(tx *gorm.DB, parts []*laneClaim) error {
	var queues []*queue
	var reads []queueRead
	for _, part := range parts {
		for _, q := range part.queues {
			queues, reads = append(queues, q), append(reads, q.read(len(queues), part))
		}
	}
	var rows []*candidate
	if err := tx.Raw(readQueuesSQL, models.JSON(reads)).Find(&rows).Error; err != nil {
		return fmt.Errorf("read due deliveries: %w", err)
	}
	slices.SortFunc(rows, func(a, b *candidate) int { return cmp.Or(a.DueAt.Compare(b.DueAt), cmp.Compare(a.ID, b.ID)) })
	for _, row := range rows {
		q := queues[row.Slot]
		if q.first == nil {
			q.first = row
		}
		if !row.First {
			q.rows = append(q.rows, row)
		}
	}
	return nil
}
