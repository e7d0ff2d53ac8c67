package broadcast_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

var (
	operator = sendtest.Operator
	plain    = broadcast.Options{}
)

// refused returns a check that a use case refused with the code.
func refused(t *testing.T, code models.Code) func(broadcast.Broadcast, error) {
	return func(_ broadcast.Broadcast, err error) {
		t.Helper()
		require.Equal(t, code, models.CodeOf(err), "got: %v", err)
	}
}

func TestAnEmptyOrMistypedTopicIsRefused(t *testing.T) {
	w := sendtest.New(t, 1)
	for _, topic := range []string{"", "nwes"} {
		plan := broadcast.Plan{Name: "Made up", Audience: audience.Definition{Topic: topic}}
		refused(t, models.CodeInvalid)(w.Broadcasts.Create(t.Context(), operator, "", broadcast.NewDraft{BotID: w.BotID, Plan: plan, Content: new(sendtest.Text("hello"))}))
	}
}

func TestLaunchNeedsTheNewestVersionPreviewedInEveryLanguage(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Draft(plain).ID
	refused(t, models.CodeConflict)(w.Confirm(id))
	w.Preview(id)

	both := sendtest.Text("second")
	both.Variants["ru"] = content.Variant{Text: "второй"}
	require.False(t, w.Must(w.Broadcasts.Save(t.Context(), operator, id, both, nil)).Previewed)
	refused(t, models.CodeConflict)(w.Broadcasts.Launch(t.Context(), operator, id, broadcast.Confirmation{Version: 1, Recipients: 1}))

	w.Must(w.Broadcasts.Preview(t.Context(), operator, id, 0))
	w.EndSpacing()
	w.Settle(w.Next(), sendtest.Delivered)
	w.SkipWaits()
	russian := w.Next()
	require.Equal(t, "второй", russian.Call.Message.Text)
	refused(t, models.CodeConflict)(w.Confirm(id))

	w.Settle(russian, sendtest.Delivered)
	require.Equal(t, outbox.BroadcastPreparing, w.Must(w.Confirm(id)).Status)
}

func TestLaunchNeedsTheCountWithinOnePercent(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(500)...)
	id := w.Draft(plain).ID
	w.Preview(id)
	for _, wrong := range []int64{-1 << 63, 0, 10, 494, 506, 1<<63 - 1} {
		refused(t, models.CodeConflict)(w.Broadcasts.Launch(t.Context(), operator, id, broadcast.Confirmation{Version: 1, Recipients: wrong}))
	}
	require.Zero(t, w.Get(id).Counts.Total)
	w.Must(w.Broadcasts.Launch(t.Context(), operator, id, broadcast.Confirmation{Version: 1, Recipients: 495}))
}

func TestADoubleClickLaunchesOnce(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Draft(plain).ID
	w.Preview(id)
	var launched, conflicts atomic.Int32
	var clicks sync.WaitGroup
	for range 6 {
		clicks.Go(func() {
			if _, err := w.Broadcasts.Launch(t.Context(), operator, id, broadcast.Confirmation{Version: 1, Recipients: 1}); err == nil {
				launched.Add(1)
			} else if models.CodeOf(err) == models.CodeConflict {
				conflicts.Add(1)
			}
		})
	}
	clicks.Wait()
	require.EqualValues(t, 1, launched.Load())
	require.EqualValues(t, 5, conflicts.Load())
}

func TestTheAudienceIsEnqueuedInChunksAsOfTheLaunch(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(4500)...)
	id := w.Draft(plain).ID
	w.Preview(id)
	w.Must(w.Confirm(id))
	w.Subscribe(9000)

	_, err := w.Broadcasts.Advance(t.Context())
	require.NoError(t, err)
	partial := w.Must(w.Broadcasts.Get(t.Context(), operator, id))
	require.Equal(t, outbox.BroadcastPreparing, partial.Status)
	require.Less(t, partial.Counts.Total, int64(4500))
	require.Equal(t, outbox.KindCopy, w.Next().Call.Kind, "sending begins with the first chunk")

	require.Equal(t, outbox.BroadcastRunning, w.Get(id).Status)
	require.EqualValues(t, 4500, w.Get(id).Counts.Total)
}

func TestEditingNeverChangesWhatARunningBroadcastSends(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Revise(id, sendtest.Text("second"))
	require.Equal(t, "first", w.Next().Call.Message.Text)
	refused(t, models.CodeConflict)(w.Broadcasts.Revise(t.Context(), operator, id, func(*broadcast.Plan) error { return nil }))
	require.Error(t, w.DB.With(t.Context()).Exec(`UPDATE content_versions SET author = 'someone'`).Error)
}

func TestTwoEditorsGetAConflictNotALostEdit(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Draft(plain).ID
	require.Equal(t, 1, w.Must(w.Broadcasts.Save(t.Context(), operator, id, sendtest.Text("first"), new(1))).Version, "nothing changed")
	w.Must(w.Broadcasts.Save(t.Context(), operator, id, sendtest.Text("mine"), new(1)))
	refused(t, models.CodeConflict)(w.Broadcasts.Save(t.Context(), operator, id, sendtest.Text("theirs"), new(1)))
}

func TestDeletingADraftTakesItsPreviewsAlong(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Draft(plain).ID
	w.Must(w.Broadcasts.Preview(t.Context(), operator, id, 0))
	require.NoError(t, w.Broadcasts.Delete(t.Context(), operator, id))
	require.Empty(t, w.Claim().Jobs)
	require.Equal(t, models.CodeConflict, models.CodeOf(w.Broadcasts.Delete(t.Context(), operator, w.Launch(plain))))
}

func TestPreflightCountsVariantsAndWarns(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3, 4)
	w.Exec(`UPDATE bots SET paid = true, rate = 1000`)
	w.Exec(`UPDATE subscribers SET language = (ARRAY['en', 'ru', 'uk', ''])[chat_id]`)
	w.Exec(`UPDATE subscribers SET attributes = '{"plan": "gold"}' WHERE chat_id = 1`)
	message := sendtest.Text("Your plan: {{attr.plan|free}}")
	message.Variants["ru"] = content.Variant{Text: "Тариф"}
	earlier := w.Draft(plain).ID
	w.Revise(earlier, message)
	w.Must(w.Confirm(earlier))

	preflight, err := w.Broadcasts.Preflight(t.Context(), operator, w.Must(w.Broadcasts.Duplicate(t.Context(), operator, "", earlier, broadcast.Destination{})).ID)
	require.NoError(t, err)
	require.Equal(t, []broadcast.VariantCount{{Language: "en", Recipients: 3, FallingBack: 2}, {Language: "ru", Recipients: 1}}, preflight.Estimate.Variants)
	require.Equal(t, &broadcast.Cost{Seconds: 1, Stars: 1}, preflight.Estimate.Paid)
	require.Len(t, preflight.Blockers, 1)
	require.Contains(t, preflight.Blockers[0].String(), "test account")
	require.Len(t, preflight.Warnings, 3)
	require.Contains(t, preflight.Warnings[0].String(), "same message")
	require.Contains(t, preflight.Warnings[1].String(), "missing for 2", "the Russian text does not show it")
}

func TestLaunchNoticesAPlanChangedSinceItWasSeen(t *testing.T) {
	w := sendtest.New(t, 1)
	seen := w.Draft(plain)
	w.Preview(seen.ID)
	changed := w.Must(w.Broadcasts.Revise(t.Context(), operator, seen.ID, func(plan *broadcast.Plan) error {
		plan.Urgent = true
		return nil
	}))
	confirmation := broadcast.Confirmation{Version: 1, Recipients: 1, Revision: seen.Revision}
	refused(t, models.CodeConflict)(w.Broadcasts.Launch(t.Context(), operator, seen.ID, confirmation))
	confirmation.Revision = changed.Revision
	w.Must(w.Broadcasts.Launch(t.Context(), operator, seen.ID, confirmation))
}
