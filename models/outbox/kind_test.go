package outbox

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

func TestEveryKindOfTheSchemaHasTraits(t *testing.T) {
	t.Parallel()
	var check string
	require.NoError(t, dbtest.New(t).With(t.Context()).Raw(`
		SELECT pg_get_constraintdef(oid) FROM pg_constraint
		WHERE conrelid = 'deliveries'::regclass AND conname = 'deliveries_kind_known'`).Scan(&check).Error)
	var allowed []Kind
	for _, quoted := range regexp.MustCompile(`'(\w+)'`).FindAllStringSubmatch(check, -1) {
		allowed = append(allowed, Kind(quoted[1]))
	}
	require.ElementsMatch(t, allowed, slices.Collect(maps.Keys(kinds)))
}

func TestSQLAgreesWithTheTraitsOfEachKind(t *testing.T) {
	t.Parallel()
	tx := dbtest.New(t).With(t.Context())
	const broadcastID = 7
	queues := map[queueClass][]queueNumber{
		withMessages: {previewQueue, aheadDirectQueue, aheadReplyQueue}, withAmendments: {amendmentQueue}, withItsBroadcast: {aheadQueue(broadcastID)},
	}
	for kind, traits := range kinds {
		for i, status := range Statuses() {
			var got struct {
				Queue, AheadQueue                          queueNumber
				Awaits, SingleAwaits, WaitsBeside, Unfound bool
			}
			require.NoError(t, tx.Raw(`
				WITH d AS (
					INSERT INTO deliveries (bot_id, chat_id, kind, status, ahead, may_have_arrived, broadcast_id, message, lease_until)
					VALUES (1, @chat, @kind, @status, true, true, CASE WHEN NOT @single THEN @broadcast ::bigint END,
					        CASE WHEN @single THEN @message ::jsonb END, CASE WHEN @leased THEN now() END)
					RETURNING *)
				SELECT `+queueSQL+` AS queue, `+aheadQueueSQL+` AS ahead_queue, `+AwaitsReviewSQL+` AS awaits, `+singleAwaitsReviewSQL+` AS single_awaits,
				       `+WaitingBesideCopiesSQL+` AS waits_beside, `+unfoundVersion+` IS NOT NULL AS unfound
				FROM d, (SELECT @broadcast ::bigint AS id) b`,
				map[string]any{
					"chat": i + 1, "kind": kind, "status": status, "single": traits.single, "broadcast": broadcastID,
					"message": models.JSON(struct{}{}), "leased": status == Sending,
				}).Scan(&got).Error)

			awaits := traits.reviewed && status.AwaitsReview()
			assert.Contains(t, queues[traits.queue], got.Queue, "the queue of a %s", kind)
			assert.Equal(t, aheadQueue(broadcastID), got.AheadQueue)
			assert.Equal(t, awaits, got.Awaits, "a %s that is %s awaits review", kind, status)
			assert.Equal(t, awaits && traits.single, got.SingleAwaits, "a %s that is %s is a single message to review", kind, status)
			assert.Equal(t, status.waiting() && traits.queue != withItsBroadcast, got.WaitsBeside, "a %s that is %s waits beside copies", kind, status)
			assert.Equal(t, traits.reviewed && !traits.repeatable, got.Unfound, "a %s can be duplicated", kind)
		}
	}
}
