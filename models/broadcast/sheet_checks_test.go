package broadcast_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

var tooLong = strings.Repeat("x", content.MaxCellLength+1)

func TestTheLaunchWaitsUntilEachRecipientsRowFits(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	w.Exec(`UPDATE subscribers SET language = 'de' WHERE chat_id = 3`)
	caption, link := w.Photo(strings.Repeat("x", 1020)+"{{row.code}}"), sendtest.Text(`<a href="{{row.code}}">Pay</a>`)
	translated := sendtest.Text("{{row.code}}")
	translated.Variants["de"] = content.Variant{Text: "Hallo"}
	// Chat 9 is no subscriber, so its row stops nothing.
	for _, tt := range []struct {
		message content.Content
		codes   map[int64]string
		want    string
	}{
		{sendtest.Text("{{row.cdoe|none}}"), map[int64]string{1: "A"}, "no column for {{row.cdoe}}. Its columns are {{row.code}}."},
		{sendtest.Text("Use {{row.code}}"), map[int64]string{1: "", 2: "B", 3: "", 9: ""}, "missing for 2 of the recipients, whose message would have a gap. See lines 2 and 4 of"},
		{sendtest.Text("{{row.code|}}"), map[int64]string{1: "A", 2: ""}, "See line 3 of"},
		{sendtest.Text("Use {{row.code|none}}"), map[int64]string{1: ""}, ""},
		{caption, map[int64]string{1: "four", 2: "five!", 9: "five!"}, "too long for the message, for 1 of the recipients. No value is ever cut. See line 3 of"},
		{sendtest.Text("{{row.code}}"), map[int64]string{1: tooLong}, "too long"},
		{sendtest.Text("No cell"), map[int64]string{1: tooLong, 2: ""}, ""},
		{translated, map[int64]string{1: "A", 3: tooLong}, ""},
		{link, map[int64]string{1: "tg://resolve?domain=a", 2: "soon", 3: "https://a.b/"}, "is no address such as https://example.com/, for 1 of the recipients. See line 3 of"},
	} {
		id := withCodes(w, tt.message, tt.codes)
		preflight, err := w.Broadcasts.Preflight(t.Context(), operator, id)
		require.NoError(t, err)
		require.ElementsMatch(t, preflight.Blockers, preflight.SheetBlockers)
		if tt.want == "" {
			require.Empty(t, preflight.Blockers)
			continue
		}
		require.Len(t, preflight.Blockers, 1)
		_, err = w.Confirm(id)
		require.ErrorContains(t, err, tt.want)
		_, err = w.Broadcasts.RequestApproval(t.Context(), operator, id)
		require.ErrorContains(t, err, tt.want)
	}

	id := w.Draft(plain).ID
	w.Revise(id, sendtest.Text("{{row.code|none}}"))
	_, err := w.Confirm(id)
	require.ErrorContains(t, err, "has no sheet")
}

func TestTheClaimGuardsTheRowsOfThoseWhoJoinBeforeAScheduledStart(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(20)...)
	codes := map[int64]string{21: "", 22: "soon"}
	for _, chatID := range sendtest.Chats(20) {
		codes[chatID] = "https://example.com/"
	}
	id := withCodes(w, sendtest.Text(`<a href="{{row.code}}">Pya</a>`), codes)
	w.Must(w.Broadcasts.Revise(t.Context(), operator, id, func(plan *broadcast.Plan) error {
		plan.SendAt = "2100-01-01T00:00"
		return nil
	}))
	w.Must(w.Confirm(id))
	w.Subscribe(21, 22, 23, 24)
	w.Exec(`UPDATE broadcasts SET starts_at = now(), send_at = '', send_zone = ''`)
	require.EqualValues(t, 22, w.Get(id).Counts.Total)

	// Those two rows would fail on either version, so they do not stop a correction.
	w.Must(w.Broadcasts.Pause(t.Context(), operator, id))
	w.Revise(id, sendtest.Text(`<a href="{{row.code}}">Pay</a>`))
	w.Must(w.Broadcasts.Resume(t.Context(), operator, id, 3))
	require.Len(t, w.Drain(), 20)
	require.Equal(t, outbox.ReasonMissingValue, w.Copy(id, 21).Reason)
	require.Equal(t, outbox.ReasonUnfitValue, w.Copy(id, 22).Reason)
}

func TestANewerVersionMustFitTheFrozenSheet(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Draft(plain).ID
	w.AttachRows(id, []string{"sent", "unsent", "gap"}, map[int64][]string{1: {"12345", "1", ""}, 2: {"1", tooLong, "B"}})
	w.Revise(id, w.Photo("Hi"))
	w.Must(w.Confirm(id))
	w.Get(id)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Must(w.Broadcasts.Pause(t.Context(), operator, id))
	for text, want := range map[string]string{
		"{{row.other}}":  "no column for {{row.other}}",
		"{{row.unsent}}": "too long for the message, for 1 of the recipients. No value is ever cut. See line 3",
		"{{row.gap}}":    "missing for 1 of the sent copies, whose message would have a gap. See line 2",
		// The sent copy keeps its photo, so this text is its caption.
		strings.Repeat("x", 1020) + "{{row.sent}}": "See line 2",
	} {
		w.Revise(id, sendtest.Text(text))
		_, err := w.Broadcasts.Correct(t.Context(), operator, id, w.Get(id).Version)
		require.Equal(t, models.CodeConflict, models.CodeOf(err), text)
		require.ErrorContains(t, err, want)
	}
}

func TestTheSameWordsWithOtherCodesAreAnotherMessage(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	message := sendtest.Text("Use {{row.code}}")
	same, other := withCodes(w, message, map[int64]string{1: "A", 2: "C"}), withCodes(w, message, map[int64]string{1: "B", 2: "A"})
	w.Must(w.Confirm(withCodes(w, message, map[int64]string{1: "A"})))
	for id, warnings := range map[int64]int{same: 1, other: 0} {
		preflight, err := w.Broadcasts.Preflight(t.Context(), operator, id)
		require.NoError(t, err)
		warned := 0
		for _, warning := range preflight.Warnings {
			warned += strings.Count(warning.String(), "The same message")
		}
		require.Equal(t, warnings, warned)
	}
}

func TestSheetWarningsNeedNoRow(t *testing.T) {
	w := sendtest.New(t)
	b := w.AttachRows(w.Draft(plain).ID, []string{"code", "note"}, map[int64][]string{1: {"", tooLong}})
	require.Empty(t, b.SheetWarnings(sendtest.Text("Use {{row.code|none}}")))
	for text, want := range map[string]string{"{{row.code}}": "1 row has no value for {{row.code}}", "{{row.note}}": "too long", "{{row.x}}": "no column"} {
		warnings := b.SheetWarnings(sendtest.Text(text))
		require.Len(t, warnings, 1)
		require.Contains(t, warnings[0].String(), want)
	}
}

func TestADuplicateHasNoSheetAndDoesNotGoToTheWholeTopic(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := withCodes(w, sendtest.Text("For the sheet's chats alone"), map[int64]string{1: "A"})
	for range 2 {
		duplicate := w.Must(w.Broadcasts.Duplicate(t.Context(), operator, "", id, broadcast.Destination{}))
		require.Nil(t, duplicate.Sheet)
		id = duplicate.ID
		w.Preview(id)
		_, err := w.Confirm(id)
		require.ErrorContains(t, err, "meant for a sheet")
	}
}

func TestTheBotGoesOnSendingWhileANewerVersionIsHeldAgainstTheSheet(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := withCodes(w, sendtest.Text("Pay at {{row.code}}"), map[int64]string{1: "https://example.com/", 2: "soon"})
	w.Must(w.Confirm(id))
	w.Get(id)
	w.Must(w.Broadcasts.Pause(t.Context(), operator, id))
	w.Revise(id, sendtest.Text(`<a href="{{row.code}}">Pay</a>`))
	ctx, db := t.Context(), w.DB.With(t.Context())
	for _, action := range []func() (broadcast.Broadcast, error){
		func() (broadcast.Broadcast, error) { return w.Broadcasts.Correct(ctx, operator, id, 3) },
		func() (broadcast.Broadcast, error) { return w.Broadcasts.Resume(ctx, operator, id, 3) },
		func() (broadcast.Broadcast, error) { return w.Broadcasts.RequestApproval(ctx, operator, id) },
	} {
		// The lock stands for a sheet that takes long to read.
		slow := db.Begin()
		require.NoError(t, slow.Exec(`LOCK sheet_rows`).Error)
		refusal := make(chan error, 1)
		go func() {
			_, err := action()
			refusal <- err
		}()
		require.Eventually(t, func() (reading bool) {
			return db.Raw(`SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation')`).Scan(&reading).Error == nil && reading
		}, time.Minute, 5*time.Millisecond)
		held := db.Exec(`SELECT FROM lanes, broadcasts FOR NO KEY UPDATE NOWAIT`).Error
		slow.Rollback()
		require.NoError(t, held)
		require.ErrorContains(t, <-refusal, "See line 3")
	}
}
