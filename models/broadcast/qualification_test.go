package broadcast_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

func (d supportFixture) unblock(chatID int64) {
	d.t.Helper()
	d.Exec(`UPDATE subscribers SET reach = 'ok', restored_at = clock_timestamp() WHERE chat_id = ?`, chatID)
}

func TestEveryPartAgreesOnWhoStillGetsACopy(t *testing.T) {
	const stays, left, leftAndReturned, blocked, blockedAndReturned = 1, 2, 3, 4, 5
	d := newSupportFixture(t, sendtest.Chats(5)...)
	id := d.Launch(plain)
	d.leave(left)
	d.leave(leftAndReturned)
	d.join(leftAndReturned, subscriber.Changes{})
	d.block(blocked)
	d.block(blockedAndReturned)
	d.unblock(blockedAndReturned)
	b, tx := d.Must(d.Broadcasts.Pause(t.Context(), operator, id)), d.DB.With(t.Context())

	d.expect(id, stays, outbox.Pending, "which is paused")
	for _, chatID := range []int64{left, leftAndReturned, blocked, blockedAndReturned} {
		d.expect(id, chatID, outbox.Pending, "will be skipped")
	}

	members, _, err := audience.Members(tx, d.BotID, b.Audience, *b.LaunchedAt, 0, 10)
	require.NoError(t, err)
	require.Len(t, members, 1)
	assert.EqualValues(t, stays, members[0].ChatID)

	queued, err := outbox.ReadQueued(tx, id, time.Now())
	require.NoError(t, err)
	require.Len(t, queued.Waiting, 1)
	assert.EqualValues(t, 1, queued.Waiting[0].Copies)

	d.Revise(id, sendtest.Text("Your {{attr.plan}}"))
	_, err = d.Broadcasts.Resume(t.Context(), operator, id, 2)
	require.ErrorContains(t, err, "missing for 1 of the unsent copies")

	d.Must(d.Broadcasts.Resume(t.Context(), operator, id, 1))
	assert.Equal(t, []int64{stays}, sendtest.ChatsOf(d.Drain()))
}

func TestACopySentAgainToAChatThatCameBackIsNotCalledSkipped(t *testing.T) {
	d := newSupportFixture(t, 1)
	id := d.Launch(plain)
	d.Settle(d.Next(), outbox.Outcome{Kind: outbox.Unanswered, Reason: outbox.ReasonTimeout})
	d.block(1)
	d.unblock(1)
	_, err := d.Outbox.Decide(t.Context(), operator, outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id}, Decision: outbox.SendAgain, AcceptDuplicates: true})
	require.NoError(t, err)
	d.SkipWaits()

	d.expect(id, 1, outbox.Pending, "its turn in the queue")
	assert.Equal(t, []int64{1}, sendtest.ChatsOf(d.Drain()))
}
