package outbox

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
)

// servedSQL is the condition that claims serve the broadcast b. One that waits after its
// canary counts while its aheadQueue holds a copy that a person has sent again.
const servedSQL = `(b.expires_at IS NULL OR b.expires_at > clock_timestamp())
	AND (b.status = 'running' OR b.stop_cause = 'canary' AND EXISTS (
		SELECT FROM deliveries WHERE bot_id = b.bot_id AND ` + queueSQL + ` = ` + aheadQueueSQL + ` AND status IN ('pending', 'retry') OFFSET 0))`

// readyAtSQL is when the broadcast b can start a copy, as far as due times and its top speed tell.
// It has no cursor, so it looks back from the present: the entries of sent rows lie at the other end.
func readyAtSQL() string {
	nearest := func(queue, side string) string {
		return `(SELECT due_at FROM deliveries
			WHERE bot_id = b.bot_id AND ` + queueSQL + ` = ` + queue + ` AND status IN ('pending', 'retry') AND ` + side + ` LIMIT 1)`
	}
	const past, future = `due_at <= statement_timestamp() ORDER BY due_at DESC`, `due_at > statement_timestamp() ORDER BY due_at`
	return `GREATEST(
		COALESCE(` + nearest(copyQueueSQL, past) + `, ` + nearest(aheadQueueSQL, past) + `,
		         LEAST(` + nearest(copyQueueSQL, future) + `, ` + nearest(aheadQueueSQL, future) + `), 'infinity'),
		(SELECT next_slot FROM meters WHERE b.top_speed > 0 AND broadcast_id = b.id))`
}

// runningSQL picks the broadcasts that a claim looks at. If a bot has many, those that are ready come in
// their turn, and then those that will be ready soonest. PostgreSQL fills "timed" only as far as it is read.
var runningSQL = fmt.Sprintf(`
	SELECT r.*, picked.place, picked.more_due
	FROM json_to_recordset(?) AS t(bot_id bigint, after_first bigint, after_spare bigint)
	CROSS JOIN LATERAL (
		WITH running AS MATERIALIZED (
			SELECT id, bot_id, send_first, top_speed FROM broadcasts b WHERE bot_id = t.bot_id AND %[1]s
		), size AS MATERIALIZED (
			SELECT count(*) > %[4]d AS many FROM running
		), timed AS MATERIALIZED (
			SELECT id, CASE WHEN (SELECT many FROM size) THEN %[2]s ELSE 'epoch' END AS ready_at
			FROM (
				SELECT * FROM running
				ORDER BY NOT send_first, id <= CASE WHEN send_first THEN t.after_first ELSE (SELECT turn FROM lanes WHERE bot_id = t.bot_id) END, id
				OFFSET 0
			) b
		), in_turn AS MATERIALIZED (
			SELECT id, row_number() OVER () AS place, row_number() OVER () = %[4]d AND ready AND (SELECT many FROM size) AS more_due
			FROM (
				SELECT id, true AS ready FROM timed WHERE ready_at <= statement_timestamp()
				UNION ALL
				(SELECT id, false FROM timed WHERE ready_at > statement_timestamp() ORDER BY ready_at)
				LIMIT %[4]d
			) first_ready
		)
		SELECT * FROM in_turn
		UNION ALL
		SELECT id, %[4]d + row_number() OVER (), false
		FROM (
			SELECT id FROM running
			WHERE EXISTS (SELECT FROM in_turn WHERE more_due) AND id <> ALL (ARRAY(SELECT id FROM in_turn))
			ORDER BY id <= t.after_spare, id LIMIT %[5]d
		) spares
	) picked
	CROSS JOIN LATERAL (%[3]s WHERE b.id = picked.id LIMIT 1) r`,
	servedSQL, readyAtSQL(), selectRuns, inTurnAtOnce, sparesAtOnce)

// runningOn reads the broadcasts whose turn it is on each lane. It must follow the lane's lock
// in a statement of its own: an older snapshot could miss a pause that has already returned.
func runningOn(tx *gorm.DB, botIDs []int64, memory map[int64]laneMemory) models.Later[[]*run] {
	type laneTurns struct {
		BotID int64 `json:"bot_id"`
		turns
	}
	lanes := make([]laneTurns, len(botIDs))
	for i, botID := range botIDs {
		lanes[i] = laneTurns{botID, memory[botID].turns}
	}
	read := models.ReadLater[*run](tx, "read running broadcasts", runningSQL, models.JSON(lanes))
	return func() ([]*run, error) {
		runs, err := read()
		if err != nil {
			return nil, err
		}
		for _, r := range runs {
			if err := r.countCanary(tx); err != nil {
				return nil, err
			}
		}
		return runs, nil
	}
}

// NearLimitSQL is the condition on broadcasts for those of which LimitReached may name a cause.
var NearLimitSQL = fmt.Sprintf(`EXISTS (
	SELECT FROM meters WHERE broadcast_id = broadcasts.id
	AND (canary IS NOT NULL OR stars_cap > 0 AND paid_messages + %d > stars_cap * %d) OFFSET 0)`, content.MaxAlbumItems, messagesPerStar)
