package outbox_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

// queueMany queues 100 messages of a kind, to the chats after firstChat.
func queueMany(w *sendtest.World, kind outbox.Kind, firstChat int64) {
	w.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, message) SELECT 1, ?::bigint + n, ?, '{"text": "x"}' FROM generate_series(1, 100) n`, firstChat, kind)
}

// process claims again and again as one process does, and settles nothing.
type process struct {
	t       *testing.T
	w       *sendtest.World
	claimer *outbox.Claimer
}

func newProcess(t *testing.T, w *sendtest.World) process {
	return process{t: t, w: w, claimer: w.Outbox.NewClaimer()}
}

// claim has one permit that any message may use, and on a paid bot up to 24 more.
func (p process) claim() outbox.Grant {
	p.t.Helper()
	p.w.Exec(`UPDATE lanes SET next_slot = clock_timestamp() - interval '25 ms', next_free_slot = 'epoch'`)
	grants, err := p.claimer.Claim(p.t.Context(), []outbox.WorkRequest{{BotID: p.w.BotID}})
	require.NoError(p.t, err)
	return grants[0]
}

// kindsIn counts what so many claims start.
func (p process) kindsIn(claims int) map[outbox.Kind]int {
	kinds := map[outbox.Kind]int{}
	for range claims {
		for _, job := range p.claim().Jobs {
			kinds[job.Call.Kind]++
		}
	}
	return kinds
}

func countRows(t *testing.T, w *sendtest.World, condition string, args ...any) (n int64) {
	t.Helper()
	require.NoError(t, w.DB.With(t.Context()).Table("deliveries").Where(condition, args...).Count(&n).Error)
	return n
}

func TestFloodsShareTheFreePaceAndStarveNothing(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(20)...)
	w.Launch(plain)
	queueMany(w, outbox.KindReply, 1000)
	queueMany(w, outbox.KindDirect, 2000)

	want := map[outbox.Kind]int{outbox.KindDirect: 24, outbox.KindReply: 12, outbox.KindCopy: 6}
	require.Equal(t, want, newProcess(t, w).kindsIn(42))
}

func TestARecallGoesWhollyAheadOfCopiesButNotOfMessages(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(20)...)
	recalled := w.Launch(plain)
	w.Exec(`UPDATE deliveries SET status = 'sent', version = 1, message_ids = '[7]' WHERE kind = 'copy'`)
	w.Exec(`INSERT INTO deliveries (bot_id, broadcast_id, kind, copy_id, chat_id) SELECT 1, ?, 'delete', id, chat_id + 3000 FROM deliveries WHERE kind = 'copy'`, recalled)
	w.Launch(broadcast.Options{SendFirst: true})
	p := newProcess(t, w)
	require.Equal(t, map[outbox.Kind]int{outbox.KindDelete: 16}, p.kindsIn(16))

	w.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, ahead, message)
		VALUES (1, 101, 'alert', false, '{}'), (1, 102, 'direct', false, '{}'), (1, 103, 'reply', true, '{}'), (1, 104, 'reply', false, '{}')`)
	require.Equal(t, map[outbox.Kind]int{outbox.KindAlert: 1, outbox.KindDirect: 1, outbox.KindReply: 2}, p.kindsIn(4))
	require.Equal(t, map[outbox.Kind]int{outbox.KindDelete: 4}, p.kindsIn(4))
	require.Equal(t, map[outbox.Kind]int{outbox.KindCopy: 4}, p.kindsIn(4))
}

func TestWhatMattersMoreDoesNotWaitBehindAFlood(t *testing.T) {
	w := sendtest.New(t)
	queueMany(w, outbox.KindReply, 1000)
	p := newProcess(t, w)
	p.kindsIn(3)
	w.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, ahead, message) VALUES (1, 1, 'reply', true, '{}'), (1, 2, 'direct', false, '{}')`)
	require.Equal(t, []int64{2}, chatsOf(p.claim()))
	require.Equal(t, []int64{1}, chatsOf(p.claim()))

	queueMany(w, outbox.KindDirect, 2000)
	w.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, message) VALUES (1, 3, 'alert', '{}')`)
	require.Equal(t, []int64{3}, chatsOf(p.claim()))
}

func TestFloodsOnAPaidBotTakeOnlyTheFreePaceAndShareIt(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(500)...)
	w.Exec(`UPDATE bots SET paid = true, rate = 1000`)
	w.Launch(broadcast.Options{Paid: true})
	queueMany(w, outbox.KindReply, 1000)
	queueMany(w, outbox.KindDirect, 2000)

	p, kinds := newProcess(t, w), map[outbox.Kind]int{}
	for range 18 {
		for _, job := range p.claim().Jobs {
			kinds[job.Call.Kind]++
			require.Equal(t, job.Call.Kind == outbox.KindCopy, job.Call.Paid)
		}
	}
	require.Equal(t, 12, kinds[outbox.KindDirect])
	require.Equal(t, 6, kinds[outbox.KindReply])
	require.Greater(t, kinds[outbox.KindCopy], 200)
}

// launchMany launches more broadcasts than one claim looks at.
func launchMany(w *sendtest.World, options broadcast.Options) (ids []int64) {
	for range 10 {
		ids = append(ids, w.Launch(options))
	}
	return ids
}

func TestManyBroadcastsToTheSameChatsTakeTurnsAndRewriteNothing(t *testing.T) {
	for _, first := range []bool{false, true} {
		t.Run(fmt.Sprint("SendFirst=", first), func(t *testing.T) {
			w := sendtest.New(t, sendtest.Chats(5)...)
			ids := launchMany(w, broadcast.Options{SendFirst: first})
			launched := time.Now()
			p := newProcess(t, w)
			for range 4 {
				for range 5 {
					require.Len(t, p.claim().Jobs, 1)
					w.Exec(`UPDATE chat_rests SET until = now() + interval '1 hour'`)
				}
				grant := p.claim()
				require.Empty(t, grant.Jobs)
				require.False(t, grant.Next.IsZero(), "it comes back for the chats")
				w.EndSpacing()
				// Whichever chats are free, each broadcast has a copy for them.
				w.Exec(`INSERT INTO attempts (delivery_id, claimed_at, reason) SELECT id, claimed_at, '' FROM deliveries WHERE status = 'sending'`)
				w.Exec(`UPDATE deliveries SET status = 'pending', lease_until = NULL WHERE status = 'sending'`)
			}
			for _, id := range ids {
				var started int64
				require.NoError(t, w.DB.With(t.Context()).Table("attempts a").Joins("JOIN deliveries d ON d.id = a.delivery_id").
					Where("d.broadcast_id = ?", id).Count(&started).Error)
				require.EqualValues(t, 2, started, "of broadcast %d", id)
			}
			require.Zero(t, countRows(t, w, `kind = 'copy' AND due_at > ?`, launched))
		})
	}
}

func TestOneBroadcastGoesOnBesideManyThatWait(t *testing.T) {
	w := sendtest.New(t, 1)
	launchMany(w, plain)
	w.Subscribe(2, 3, 4, 5, 6, 7)
	large := w.Launch(plain)
	w.Exec(`DELETE FROM deliveries WHERE broadcast_id = ? AND chat_id = 1`, large)
	p := newProcess(t, w)

	w.Exec(`UPDATE deliveries SET due_at = due_at + interval '1 hour' WHERE chat_id = 1`)
	require.Equal(t, 3, p.kindsIn(3)[outbox.KindCopy], "beside those that are not due")

	w.Exec(`UPDATE deliveries SET due_at = now() WHERE chat_id = 1`)
	w.Exec(`INSERT INTO chat_rests VALUES (1, 1, now() + interval '1 hour')`)
	require.Eventually(t, func() bool { return len(p.claim().Jobs) == 1 }, 10*time.Second, time.Millisecond)
	require.Equal(t, 2, p.kindsIn(2)[outbox.KindCopy], "beside those that wait for their chat")

	w.Exec(`UPDATE deliveries SET due_at = now() + interval '2 hours' WHERE chat_id = 1`)
	w.Exec(`UPDATE deliveries SET due_at = now() + interval '1 hour' WHERE chat_id = 1 AND broadcast_id = ?`, large-1)
	require.WithinDuration(t, time.Now().Add(time.Hour), p.claim().Next, time.Minute)
}

func TestACopyThatWasSkippedForItsChatGoesOnTheNextLap(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	w.Launch(plain)
	w.Exec(`UPDATE deliveries SET due_at = due_at - interval '1 minute'`)
	w.Exec(`INSERT INTO chat_rests VALUES (1, 1, now() + interval '1 hour')`)
	p := newProcess(t, w)
	require.Equal(t, []int64{2}, chatsOf(p.claim()))
	require.Equal(t, []int64{3}, chatsOf(p.claim()))
	require.False(t, p.claim().Next.IsZero())

	w.EndSpacing()
	require.Equal(t, []int64{1}, chatsOf(p.claim()))
}

func TestAReplyThatGoesAheadTakesAlongTheEarlierOnesToItsChat(t *testing.T) {
	w := sendtest.New(t)
	queueMany(w, outbox.KindReply, 1000)
	reply(t, w, 1, "welcome")
	w.Exec(`UPDATE deliveries SET due_at = due_at - interval '1 minute'`)
	p := newProcess(t, w)
	p.claim()

	stopped := outbox.SingleMessage{BotID: w.BotID, ChatID: 1, Kind: outbox.KindReply, Key: "2", Message: content.Message{Text: "stopped"}, Ahead: true}
	require.NoError(t, outbox.Enqueue(w.DB.With(t.Context()), stopped))
	for _, want := range []string{"welcome", "stopped", "x"} {
		w.EndSpacing()
		require.Equal(t, want, p.claim().Jobs[0].Call.Message.Text)
	}
}
