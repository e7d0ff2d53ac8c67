package broadcast_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/retention"
	"example.com/sluice/models/subscriber"
)

const januaryCodes, februaryCodes = "chat_id,code\n1,JAN-1\n2,JAN-2\n", "chat_id,code\n1,FEB-1\n2,FEB-2\n"

func attachFile(t *testing.T, w *sendtest.World, id int64, file io.Reader) (broadcast.Broadcast, error) {
	t.Helper()
	return w.Broadcasts.AttachSheet(t.Context(), sendtest.Operator, id, importer.SheetUpload{File: file})
}

// writeSheet does the part of an upload that comes before the sheet is attached.
func writeSheet(t *testing.T, w *sendtest.World, file string) datasheet.Sheet {
	t.Helper()
	sheet, err := importer.ReadSheet(t.Context(), w.DB, installation.ChatKey{}, w.BotID, importer.SheetUpload{File: strings.NewReader(file)})
	require.NoError(t, err)
	return sheet
}

// storedCodes returns every stored row as "chat:code", or with its omission for the code, once nothing is left to sweep.
func storedCodes(t *testing.T, w *sendtest.World) (codes []string) {
	t.Helper()
	for worked := true; worked; {
		var err error
		worked, err = w.Broadcasts.SweepSheets(t.Context())
		require.NoError(t, err)
	}
	require.NoError(t, w.DB.With(t.Context()).Raw(`SELECT concat(chat_id, ':', cells ->> 'code', omission) FROM sheet_rows ORDER BY sheet_id, line`).Scan(&codes).Error)
	return codes
}

// meanwhile is a file during whose upload something else happens.
type meanwhile func()

func (m meanwhile) Read([]byte) (int, error) { m(); return 0, io.EOF }

func uploadedDuring(file string, happen func()) io.Reader {
	return io.MultiReader(strings.NewReader(file), meanwhile(happen))
}

func TestAnotherSheetVoidsWhatWasAgreedAndTheSameOneDoesNot(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Draft(broadcast.Options{}).ID
	w.Preview(id)
	january := w.Must(attachFile(t, w, id, strings.NewReader(januaryCodes)))
	ask := func() { w.Must(w.Broadcasts.RequestApproval(t.Context(), sendtest.Operator, id)) }
	asked := func() bool {
		approval, err := w.Broadcasts.Approval(t.Context(), sendtest.Operator, id)
		require.NoError(t, err)
		return approval != nil
	}
	ask()

	assert.Equal(t, january.Facts().Seen(), w.Must(attachFile(t, w, id, strings.NewReader(januaryCodes))).Facts().Seen())
	assert.True(t, asked())

	february := w.Must(attachFile(t, w, id, strings.NewReader(februaryCodes)))
	assert.Equal(t, january.Revision+1, february.Revision)
	assert.False(t, asked())
	assert.Equal(t, []string{"1:FEB-1", "2:FEB-2"}, storedCodes(t, w))

	stale := sendtest.Operator
	stale.Seen = january.Facts().Seen()
	_, err := w.Broadcasts.Launch(t.Context(), stale, id, broadcast.Confirmation{Version: 1, Recipients: 2})
	require.ErrorContains(t, err, "since you looked: sheet from")
	_, err = w.Broadcasts.RemoveSheet(t.Context(), stale, id)
	require.ErrorContains(t, err, "since you looked: sheet from")

	ask()
	assert.Nil(t, w.Must(w.Broadcasts.RemoveSheet(t.Context(), sendtest.Operator, id)).Sheet)
	assert.False(t, asked())
	assert.Empty(t, storedCodes(t, w))

	w.Must(attachFile(t, w, id, strings.NewReader(januaryCodes)))
	require.NoError(t, w.Broadcasts.Delete(t.Context(), sendtest.Operator, id))
	assert.Empty(t, storedCodes(t, w))
}

func TestAnUploadThatDoesNotFinishLeavesTheSheetAsItWas(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Draft(broadcast.Options{}).ID
	w.Preview(id)
	january := w.Must(attachFile(t, w, id, strings.NewReader(januaryCodes)))
	requireJanuary := func() {
		t.Helper()
		require.Equal(t, january.SheetID, w.Get(id).SheetID)
		require.Equal(t, []string{"1:JAN-1", "2:JAN-2"}, storedCodes(t, w))
	}

	_, err := attachFile(t, w, id, io.MultiReader(strings.NewReader(februaryCodes), iotest.ErrReader(io.ErrUnexpectedEOF)))
	require.ErrorContains(t, err, "broke off")
	requireJanuary()

	_, err = attachFile(t, w, id, strings.NewReader(februaryCodes+"1,OTHER\n"))
	require.Equal(t, models.CodeInvalid, models.CodeOf(err))
	requireJanuary()

	// A process dies with its rows written. They stay for as long as it might be alive.
	writeSheet(t, w, februaryCodes)
	assert.Len(t, storedCodes(t, w), 4)
	w.Exec(`UPDATE sheets SET leased_until = leased_until - interval '1 hour'`)
	requireJanuary()

	_, err = attachFile(t, w, id, uploadedDuring(februaryCodes, func() { w.Must(w.Confirm(id)) }))
	require.ErrorContains(t, err, "Only a draft can change its sheet")
	_, err = w.Broadcasts.RemoveSheet(t.Context(), sendtest.Operator, id)
	require.Equal(t, models.CodeConflict, models.CodeOf(err))
	requireJanuary()
}

func TestOfTwoUploadsAtOnceOneIsKeptWhole(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	draft := w.Draft(broadcast.Options{})
	other := func() { w.Must(attachFile(t, w, draft.ID, strings.NewReader(januaryCodes))) }

	careful := sendtest.Operator
	careful.Seen = draft.Facts().Seen()
	_, err := w.Broadcasts.AttachSheet(t.Context(), careful, draft.ID, importer.SheetUpload{File: uploadedDuring(februaryCodes, other)})
	require.Equal(t, models.CodeConflict, models.CodeOf(err))
	assert.Equal(t, []string{"1:JAN-1", "2:JAN-2"}, storedCodes(t, w))

	w.Must(attachFile(t, w, draft.ID, uploadedDuring(februaryCodes, other)))
	assert.Equal(t, []string{"1:FEB-1", "2:FEB-2"}, storedCodes(t, w))
}

func TestASheetFollowsMovesAndErasuresBeforeAndAfterItIsAttached(t *testing.T) {
	w := sendtest.New(t)
	people := subscriber.NewStore(w.DB, installation.ChatKey{}, importer.NewStore(w.DB, installation.ChatKey{}))
	erase := func(chatID int64) {
		_, err := people.Erase(t.Context(), sendtest.Operator, w.BotID, chatID, subscriber.EveryBot)
		require.NoError(t, err)
	}
	move := func(group int64) {
		require.NoError(t, subscriber.MoveChat(w.DB.With(t.Context()), w.BotID, group, group-100))
	}
	erase(1)
	move(-1)
	sheet := writeSheet(t, w, "chat_id,code,unsubscribed\n1,A\n2,B\n3,C\n-1,D\n-2,E\n-3,F\n-4,G\n-104,H\n-5,I,yes\n-105,J\n")
	erase(2)
	move(-2)
	require.NoError(t, w.DB.Tx(t.Context(), func(tx *gorm.DB) error { return sheet.Attach(tx, "operator") }))
	erase(3)
	move(-3)
	move(-4)
	move(-5)
	assert.Equal(t, []string{":erased", ":erased", ":erased", "-101:D", "-102:E", "-103:F", "-104:conflicting", "-104:H", "-105:left", "-105:left"}, storedCodes(t, w))
}

func TestRetentionTakesTheSheetsOfEndedBroadcastsAndForgottenDrafts(t *testing.T) {
	w := sendtest.New(t, 1)
	ids := map[string]int64{}
	for _, name := range []string{"cancelled", "forgotten", "scheduled", "unscheduled", "fresh"} {
		ids[name] = w.Draft(broadcast.Options{}).ID
		w.Must(attachFile(t, w, ids[name], strings.NewReader(fmt.Sprintf("chat_id,code\n1,%s\n", name))))
	}
	w.Exec(`UPDATE broadcasts SET created_at = now() - interval '40 days', worked_on_at = CASE WHEN id = ? THEN worked_on_at ELSE now() - interval '40 days' END`, ids["fresh"])
	w.Exec(`UPDATE broadcasts SET status = 'cancelled', finished_at = worked_on_at WHERE id = ?`, ids["cancelled"])
	w.Exec(`UPDATE broadcasts SET status = 'scheduled', starts_at = now() + interval '1 day' WHERE id IN (?, ?)`, ids["scheduled"], ids["unscheduled"])
	w.Must(w.Broadcasts.Unschedule(t.Context(), sendtest.Operator, ids["unscheduled"]))

	_, err := retention.NewPruner(w.DB, 30).Prune(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"1:scheduled", "1:unscheduled", "1:fresh"}, storedCodes(t, w))
	assert.True(t, w.Get(ids["cancelled"]).Sheet.Pruned)
	assert.True(t, w.Get(ids["forgotten"]).AwaitsSheet, "it must not go to the whole topic")
	assert.False(t, w.Must(w.Broadcasts.RemoveSheet(t.Context(), sendtest.Operator, ids["forgotten"])).AwaitsSheet)
}

func TestASheetsSummaryAccountsForItsRows(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Draft(broadcast.Options{}).ID
	w.Must(attachFile(t, w, id, strings.NewReader("Promo code,chat_id\nA,1\nA,1\nB,4\nC,nobody\n")))
	summary, err := w.Broadcasts.SheetSummary(t.Context(), sendtest.Operator, id)
	require.NoError(t, err)
	assert.EqualValues(t, 4, summary.Rows)
	assert.EqualValues(t, 1, summary.Recipients)
	assert.Equal(t, []string{"promo_code"}, summary.ColumnNames)
	assert.Equal(t, map[datasheet.Omission]int64{datasheet.OmittedRepeated: 1, datasheet.OmittedBadID: 1}, summary.Omitted)
}

func TestASheetThatIsAttachedIsNeverAnsweredWithBusy(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	attached := w.Must(attachFile(t, w, w.Draft(broadcast.Options{}).ID, strings.NewReader(januaryCodes)))
	queue := heavy.NewQueue(1, func() bool { return false })
	ctx := queue.For(t.Context(), "script")
	const fullLine = 1000
	busy, free := context.WithCancel(ctx)
	defer free()
	for range 1 + fullLine {
		go func() {
			_, _ = heavy.Continue(busy, heavy.SmallScans, func(context.Context) (struct{}, error) { return <-busy.Done(), nil })
		}()
	}
	require.Eventually(t, func() bool { return queue.Waiting(heavy.SmallScans) == fullLine }, time.Minute, time.Millisecond)
	_, err := w.Broadcasts.SheetSummary(ctx, sendtest.Operator, attached.ID)
	require.ErrorIs(t, err, heavy.ErrBusy)

	go func() {
		assert.Eventually(t, func() bool { return queue.Waiting(heavy.SmallScans) > fullLine }, time.Minute, time.Millisecond)
		free()
	}()
	summary, err := w.Broadcasts.SummarizeAttached(ctx, attached)
	require.NoError(t, err)
	assert.EqualValues(t, 2, summary.Recipients)
}
