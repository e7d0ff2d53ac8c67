package outbox_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// direct is a message whose key is its text.
func direct(chatID int64, text string) outbox.Direct {
	return outbox.Direct{Key: text, ChatID: chatID, Single: content.Single{Text: text}}
}

func sendDirect(t *testing.T, w *sendtest.World, message outbox.Direct) (outbox.DirectDelivery, error) {
	return w.Outbox.SendDirect(t.Context(), sendtest.Operator, w.BotID, "", message)
}

func sendAll(t *testing.T, w *sendtest.World, messages ...outbox.Direct) []outbox.DirectAccepted {
	t.Helper()
	batch, err := w.Outbox.SendDirectBatch(t.Context(), sendtest.Operator, w.BotID, messages)
	require.NoError(t, err)
	require.Empty(t, batch.Rejected)
	return batch.Items
}

func TestADirectMessageKeepsTheValuesOfItsRequest(t *testing.T) {
	w := sendtest.New(t, 1)
	message := direct(1, "Your code is {{attr.code}}")
	_, err := sendDirect(t, w, message)
	require.ErrorContains(t, err, "no value for {{attr.code}}")

	w.Exec(`UPDATE subscribers SET attributes = '{"code": "<A>"}'`)
	first := sendAll(t, w, message)[0]
	w.Exec(`UPDATE subscribers SET attributes = '{}'`)
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.NeverWritten, Reason: outbox.ReasonNoConnection})
	w.SkipWaits()
	assert.Equal(t, "Your code is &lt;A&gt;", w.Next().Call.Message.Text)

	assert.Equal(t, first.ID, sendAll(t, w, message)[0].ID, "a repeat needs no value")
	message.Text = first.Message.Text
	_, err = sendDirect(t, w, message)
	assert.Equal(t, models.CodeConflict, models.CodeOf(err), "the filled text is another request")
}

func TestAMessageOfTheFirstReleaseRepeatsAndGoesAsItWasWritten(t *testing.T) {
	w := sendtest.New(t)
	w.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, key, message) VALUES (1, 5, 'direct', 'direct:{{first_name}}', '{"text": "{{first_name}}"}')`)
	sendAll(t, w, direct(5, "{{first_name}}"))
	calls := w.Drain()
	require.Len(t, calls, 1)
	assert.Equal(t, "{{first_name}}", calls[0].Message.Text)
}

func TestABatchRejectsOnlyItsBadItems(t *testing.T) {
	w := sendtest.New(t)
	reused, strayTopic, strayFile, lonelyButton := direct(2, "other"), direct(3, "topic"), direct(4, "file"), direct(5, "button")
	reused.Key, strayTopic.Topic, lonelyButton.UnsubscribeButton = "a", new("news\x00"), true
	endless := direct(7, "endless")
	endless.ExpiresAt = new(time.Date(10000, time.January, 2, 0, 0, 0, 0, time.UTC))
	strayFile.Media = []content.Media{{ID: 9, Kind: content.MediaPhoto}}
	batch, err := w.Outbox.SendDirectBatch(t.Context(), sendtest.Operator, w.BotID, []outbox.Direct{
		direct(1, "a"), direct(1, "a"), reused, direct(0, "nobody"), direct(1, ""), direct(1, "<b>"), strayTopic, strayFile, lonelyButton, direct(6, "z"), endless,
	})
	require.NoError(t, err)
	fields := map[int]string{}
	for _, item := range batch.Rejected {
		fields[item.Index] = item.Field
	}
	assert.Equal(t, map[int]string{2: "key", 3: "chat_id", 4: "key", 5: "text", 6: "topic", 7: "media", 8: "unsubscribe_button", 10: "expires_at"}, fields)
	require.Len(t, batch.Items, 3)
	assert.Equal(t, batch.Items[0].ID, batch.Items[1].ID)
	assert.Equal(t, 9, batch.Items[2].Index)
	assert.Equal(t, []int64{1, 6}, sendtest.ChatsOf(w.Drain()))
}

func TestBatchesThatMeetQueueEachMessageOnce(t *testing.T) {
	w := sendtest.New(t)
	var forward []outbox.Direct
	for _, chatID := range sendtest.Chats(models.MaxBatch) {
		forward = append(forward, direct(chatID, fmt.Sprint("Receipt ", chatID)))
	}
	backward := slices.Clone(forward)
	slices.Reverse(backward)
	var group errgroup.Group
	for _, messages := range [][]outbox.Direct{forward, backward} {
		group.Go(func() error {
			batch, err := w.Outbox.SendDirectBatch(t.Context(), sendtest.Operator, w.BotID, messages)
			assert.Len(t, batch.Items, models.MaxBatch)
			return err
		})
	}
	require.NoError(t, group.Wait())
	assert.EqualValues(t, models.MaxBatch, countRows(t, w, "true"))

	_, err := w.Outbox.SendDirectBatch(t.Context(), sendtest.Operator, w.BotID, append(forward, direct(1, "one more")))
	assert.Equal(t, models.CodeTooLarge, models.CodeOf(err))
}

func TestAChatGetsItsDirectMessagesInOrderAndHoldsUpNoOther(t *testing.T) {
	w := sendtest.New(t)
	sendAll(t, w, direct(1, "first"), direct(1, "second"), direct(1, "third"), direct(2, "other"))
	first := w.Next()
	w.EndSpacing()
	require.Equal(t, []int64{2}, sendtest.ChatsOf(w.Drain()), "none overtakes a slow call")

	w.Settle(first, outbox.Outcome{Kind: outbox.NeverWritten, Reason: outbox.ReasonNoConnection})
	for _, want := range []string{"first", "second", "third"} {
		w.EndSpacing()
		w.Exec(`UPDATE deliveries SET due_at = now() - id * interval '1 ms'`)
		job := w.Next()
		require.Equal(t, want, job.Call.Message.Text)
		w.Settle(job, sendtest.Delivered)
	}
}

func TestOnlyAMessageThatMayStillGoHoldsBackItsChat(t *testing.T) {
	w := sendtest.New(t)
	w.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, message, status, due_at, expires_at)
		SELECT 1, 1, 'direct', '{}', status, now() + interval '5 minutes', CASE status WHEN 'retry' THEN now() END
		FROM unnest('{held, unknown, failed, retry}'::text[]) status`)
	sendAll(t, w, direct(1, "code"))
	assert.Len(t, w.Drain(), 1)
}

func TestAMessageSentAloneOvertakesABatchButNotItsOwnChat(t *testing.T) {
	w := sendtest.New(t)
	var receipts []outbox.Direct
	for _, chatID := range sendtest.Chats(50) {
		receipts = append(receipts, direct(chatID, fmt.Sprint("Receipt ", chatID)))
	}
	sendAll(t, w, receipts...)
	sendAll(t, w, direct(50, "code"))
	for _, want := range []string{"Receipt 50", "code", "Receipt 1"} {
		w.EndSpacing()
		job := w.Next()
		require.Equal(t, want, job.Call.Message.Text)
		w.Settle(job, sendtest.Delivered)
	}
}

func TestARunOfDirectMessagesLetsTheAnswerToAStopThrough(t *testing.T) {
	w := sendtest.New(t)
	sendAll(t, w, direct(1, "first"), direct(1, "second"))
	stopped := outbox.SingleMessage{BotID: w.BotID, ChatID: 1, Kind: outbox.KindReply, Key: "1", Message: content.Message{Text: "stopped"}, Ahead: true}
	require.NoError(t, outbox.Enqueue(w.DB.With(t.Context()), stopped))
	assert.Equal(t, "stopped", w.Next().Call.Message.Text)
}

func TestATopicMakesADirectMessageNeedConsentWhenItsTurnComes(t *testing.T) {
	const stays, leaves, blocks, joins, stranger, group = 1, 2, 3, 4, 5, -6
	w := sendtest.New(t, stays, leaves, blocks, group)
	var messages []outbox.Direct
	for _, chatID := range []int64{stays, leaves, blocks, joins, stranger, group} {
		message := direct(chatID, fmt.Sprint("Offer ", chatID))
		message.Topic, message.UnsubscribeButton = new("news"), true
		messages = append(messages, message)
	}
	queued := sendAll(t, w, append(messages, direct(leaves, "Receipt"))...)
	w.Subscribe(joins)
	w.Exec(`UPDATE subscriptions SET active = false FROM subscribers s WHERE s.id = subscriber_id AND chat_id = ?`, leaves)
	w.Exec(`UPDATE subscriptions SET thread = '{"id": 7}' FROM subscribers s WHERE s.id = subscriber_id AND chat_id = ?`, group)
	w.Exec(`UPDATE subscribers SET reach = 'blocked' WHERE chat_id = ?`, blocks)

	calls := w.Drain()
	w.SkipWaits()
	calls = append(calls, w.Drain()...)
	require.Equal(t, []int64{stays, joins, group, leaves}, sendtest.ChatsOf(calls))
	assert.Equal(t, subscriber.LeaveLink("made_up_bot", 1), calls[0].Message.Buttons[0][0].URL)
	assert.Equal(t, subscriber.LeaveData(1), calls[2].Message.Buttons[0][0].Data)
	assert.EqualValues(t, 7, calls[2].Thread.ID)
	assert.Equal(t, "Receipt", calls[3].Message.Text)
	for i, reason := range map[int]outbox.Reason{1: outbox.ReasonNotSubscribed, 2: outbox.ReasonNotReachable, 4: outbox.ReasonNotSubscribed} {
		assert.EqualValues(t, 1, countRows(t, w, `id = ? AND status = 'cancelled' AND reason = ?`, queued[i].ID, reason))
	}

	w.Exec(`UPDATE topics SET archived = true`)
	sendAll(t, w, messages[0])
	messages[0].Key = "new"
	_, err := sendDirect(t, w, messages[0])
	assert.ErrorContains(t, err, "is archived")
}

func TestAMessageWithATopicWaitsWhileOptOutsMayBeMissedAndLetsACodePass(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Exec(`UPDATE bots SET opt_out_failed_at = now()`)
	offer := direct(1, "offer")
	offer.Topic = new("news")
	sendAll(t, w, offer, direct(1, "code"))
	calls := w.Drain()
	require.Len(t, calls, 1)
	assert.Equal(t, "code", calls[0].Message.Text)

	w.Exec(`UPDATE bots SET opt_out_failed_at = NULL`)
	w.SkipWaits()
	assert.Equal(t, "offer", w.Next().Call.Message.Text)
}

func TestDirectMessagesUploadAFileOnceAndKeepItFromTheSweep(t *testing.T) {
	w := sendtest.New(t)
	first, second := direct(1, "first"), direct(2, "second")
	first.Media = w.Photo("").Media
	second.Media = first.Media
	sendAll(t, w, first, second, direct(3, "code"))
	w.Exec(`UPDATE media_files SET created_at = now() - interval '8 days'`)
	swept := func() bool {
		worked, err := content.NewStore(w.DB).Sweep(t.Context())
		require.NoError(t, err)
		return worked
	}
	require.False(t, swept())

	upload := w.Next()
	require.True(t, upload.Call.Uploads())
	require.Equal(t, []int64{3}, sendtest.ChatsOf(w.Drain()), "only the message with the same file waits")
	w.Settle(upload, outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{7}, RemoteFileIDs: []string{"remote"}})
	w.SkipWaits()
	byID := w.Next()
	require.Equal(t, "remote", byID.Call.Files[0].RemoteID)

	refused := outbox.Outcome{Kind: outbox.ContentRefused, Reason: outbox.ReasonBadMedia}
	w.Settle(byID, refused)
	w.SkipWaits()
	again := w.Next()
	require.True(t, again.Call.Uploads(), "an id that Telegram has forgotten loses no message")
	w.Settle(again, refused)
	require.EqualValues(t, 1, countRows(t, w, `status = 'failed'`))

	_, err := outbox.PruneSingleMessages(w.DB.With(t.Context()), time.Now().Add(time.Hour), 10)
	require.NoError(t, err)
	require.True(t, swept())
}
