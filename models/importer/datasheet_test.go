package importer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

// readSheet returns each row as its values, or as its omission in brackets.
func readSheet(t *testing.T, f peopletest.Fixture, file string, upload importer.SheetUpload) (sheet datasheet.Sheet, shown []string, err error) {
	t.Helper()
	upload.File = strings.NewReader(file)
	if sheet, err = importer.ReadSheet(t.Context(), f.DB, installation.ChatKey{}, peopletest.BotID, upload); err != nil {
		return sheet, nil, err
	}
	var rows []datasheet.Row
	require.NoError(t, f.Tx.Table("sheet_rows").Where("sheet_id = ?", sheet.ID).Order("line").Find(&rows).Error)
	require.Len(t, rows, int(sheet.Rows))
	for _, row := range rows {
		var values []string
		for _, name := range sheet.Names() {
			values = append(values, row.Cells[name])
		}
		if row.Omission != datasheet.Good {
			require.Nil(t, row.Cells)
			values = []string{"(" + string(row.Omission) + ")"}
		}
		shown = append(shown, strings.Join(values, "|"))
	}
	return sheet, shown, nil
}

func TestASheetIsReadAsItsAuthorMeantIt(t *testing.T) {
	f := peopletest.New(t)
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -5, -1005))
	const repeats = "chat_id,code\n1,A\n1,B\n2,C\n1,A\n2,C\n-5,D\n-1005,E\n1,B\n"
	type upload = importer.SheetUpload
	for _, tt := range []struct {
		name, file  string
		upload      upload
		names, rows string
	}{
		{"EveryColumnIsAValue", "Name;Promo code;Chat ID;language;status\nAnn;00421;1;xx;cancelled\nBob;1E5;2;;paused\n", upload{},
			"name promo_code language status", "Ann|00421|xx|cancelled Bob|1E5||paused"},
		{"IDsAlone", "100001\n100002\n", upload{}, "", " "},
		{"NoHeadings", "100001,A\n", upload{}, "column_2", "A"},
		{"TitlesAndIndexesAreNoData", "Codes for May\n,chat_id,code\n0,1,A\n1,@ann,B\n", upload{}, "code", "A (bad_id)"},
		{"AYearAsAHeading", "user_id,2024,unsubscribed\n100001,5,yes\n100002,6,no\n", upload{}, "2024 unsubscribed", "(left) 6|no"},
		{"ShiftedIntoAnEmptyLastCell", "chat_id,name,code,note\n1,Smith, John,A,\n2,Ann,B,\n", upload{}, "name code note", "(bad_id) Ann|B|"},
		{"EachRowEndsWithASeparator", "chat_id,name,code\n1,Ann,A,\n2,Bob,B,\n", upload{}, "name code", "Ann|A Bob|B"},
		{"OrderNumbersBesideShortIDs", "order_id,chat_id\n55500011,101\n", upload{}, "order_id", "55500011"},
		{"OnlyAPlainTotalIsOne", "item,chat_id\nTotal Care,-1001234567890\nTea,101\nTea,777000111\nTotal,3\n", upload{}, "item", "Total Care Tea Tea (bad_id)"},
		{"JSON", `[{"chat_id": 1, "order": {"id": "007"}}, {"chat_id": 2}]`, upload{}, "order_id", "007 "},
		{"WordsForNoneAreEmpty", "chat_id,code\n1,NULL\n2,#N/A\n3,Null\n4,\u2800\n5,a\x00b\n", upload{}, "code", "  Null  ab"},
		{"UnlessTheyAreText", "chat_id,code\n1,NULL\n2,None\n", upload{NullWords: datasheet.NullWordsText}, "code", "NULL None"},
		{"ChosenChatColumn", "order,customer\n555000111,777000111\n", upload{ChatColumn: 2}, "order", "555000111"},
		{"IgnoredColumn", "chat_id,code,Code\n1,A,B\n", upload{Columns: []importer.Field{"chat_id", "ignore", "attribute"}}, "code", "B"},
		{"Encoding", "chat_id,name\n1,\xc0\xed\xff\n", upload{Encoding: "windows-1251"}, "name", "Аня"},
		{"SameValuesCountOnce", "chat_id,code\n1,A\n1,A\n", upload{}, "code", "A (repeated)"},
		{"First", repeats, upload{Repeats: datasheet.RepeatsFirst}, "code", "A (conflicting) C (repeated) (repeated) D (conflicting) (conflicting)"},
		{"Last", repeats, upload{Repeats: datasheet.RepeatsLast}, "code", "(conflicting) (repeated) (repeated) (conflicting) C (conflicting) E B"},
		{"LeaveOut", repeats, upload{Repeats: datasheet.RepeatsLeaveOut}, "code", "(conflicting) (conflicting) C (conflicting) (repeated) (conflicting) (conflicting) (conflicting)"},
		{"LeavingOutranksOtherRows", "chat_id,unsubscribed\n1,no\n1,yes\n2,2024-05-01\n2,\n3,no\n", upload{}, "unsubscribed", "(left) (left) (left) (left) no"},
		{"PlainWaysToLeave", "chat_id,status,consent\n1,Unsubscribed,yes\n2,blocked,yes\n3,inactive,no\n4,inactive,yes\n5,STOP,yes\n", upload{}, "status consent", "(left) (left) (left) inactive|yes (left)"},
		{"OtherThingsEnd", "chat_id,left,cancelled,card status,email opt-out\n1,1,yes,blocked,yes\n", upload{}, "left cancelled card_status email_opt_out", "1|yes|blocked|yes"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			sheet, rows, err := readSheet(t, f, tt.file, tt.upload)
			require.NoError(t, err)
			assert.Equal(t, tt.names, strings.Join(sheet.Names(), " "))
			assert.Equal(t, tt.rows, strings.Join(rows, " "))
		})
	}

	for _, tt := range []struct {
		name, file  string
		upload      upload
		field, says string
	}{
		{"Empty", "", upload{}, "file", "no rows"},
		{"OnlyHeadings", "chat_id,code\n", upload{}, "file", "no rows"},
		{"NoGoodRow", "chat_id,code\n1.2E+09,A\n", upload{}, "file", "No usable chat id: 1. About line 2: A spreadsheet has rounded"},
		{"TwoHeadingsOneName", "chat_id,Promo code,promo-code\n1,A,B\n", upload{}, "file", "row.promo_code"},
		{"Conflict", repeats, upload{}, "repeats", "Chat 1 has different values in lines 2 and 3. In all, 2 chats"},
		{"WhichColumn", "order,customer\n555000111,777000111\n", upload{}, "columns", "chat_column=2"},
		{"AnOrdersID", "id,customer\n555000111,777000111\n", upload{}, "columns", `Either "id" (column 1) or "customer"`},
		{"NoSuchColumn", "chat_id\n1\n", upload{ChatColumn: 2}, "chat_column", "no column 2"},
		{"LateEncoding", "chat_id,name\n" + strings.Repeat("1,"+strings.Repeat("a", 60_000)+"\n", 18) + "2,\xc0\n", upload{}, "encoding", "Line 20"},
		{"UnknownAnswer", "chat_id\n1\n", upload{Repeats: "both"}, "repeats", "leave_out"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			_, _, err := readSheet(t, f, tt.file, tt.upload)
			var refusal *models.Error
			require.ErrorAs(t, err, &refusal)
			assert.Equal(t, tt.field, refusal.Field)
			assert.ErrorContains(t, err, tt.says)
		})
	}
	assert.Zero(t, f.Count("subscribers"))
}

func TestASheetsColumnsAreMeasuredAndItsRepeatsFoundAcrossBatches(t *testing.T) {
	f := peopletest.New(t)
	var file strings.Builder
	fmt.Fprintf(&file, "chat_id,code,note\n1,FIRST,%s\n2,NULL,\n", strings.Repeat("я", 5000))
	for chatID := 3; chatID <= 5500; chatID++ {
		fmt.Fprintf(&file, "%d,C,n\n", chatID)
	}
	sheet, rows, err := readSheet(t, f, file.String()+"3,LAST,n\n", importer.SheetUpload{Repeats: datasheet.RepeatsLast})
	require.NoError(t, err)
	assert.Equal(t, []datasheet.Column{
		{Name: "code", Heading: "code", Empty: 1, NullWords: 1, Longest: 5},
		{Name: "note", Heading: "note", Empty: 1, Longest: 5000},
	}, sheet.Columns)
	assert.Equal(t, []string{"FIRST|" + strings.Repeat("я", content.MaxCellLength+1), "|", "(conflicting)"}, rows[:3])
	assert.Equal(t, "LAST|n", rows[5500])
}

func TestAnErasureAndAMoveAmidTheRepeatsOfAnUpload(t *testing.T) {
	f := peopletest.New(t)
	var file strings.Builder
	file.WriteString("chat_id,code\n-5,GROUP\n")
	// The repeats take two steps.
	for line := range 2 * 5002 {
		fmt.Fprintf(&file, "%d,C\n", 1+line%5002)
	}
	// The trigger stops the upload in the first of them, with some of its rows locked.
	f.Exec(`CREATE FUNCTION wait_for_test() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END'`)
	f.Exec(`CREATE TRIGGER wait_for_test AFTER UPDATE ON sheet_rows FOR EACH ROW WHEN (NEW.chat_id = 1) EXECUTE FUNCTION wait_for_test()`)
	holding := f.Tx.Begin()
	defer holding.Rollback()
	require.NoError(t, holding.Exec(`SELECT pg_advisory_xact_lock(1)`).Error)
	awaitWaiting := func(count int64) {
		require.Eventually(t, func() bool {
			return f.Count(`pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`) == count
		}, 20*time.Second, 5*time.Millisecond)
	}

	var sheet datasheet.Sheet
	var both errgroup.Group
	both.Go(func() (err error) {
		sheet, err = importer.ReadSheet(t.Context(), f.DB, installation.ChatKey{}, peopletest.BotID, importer.SheetUpload{File: strings.NewReader(file.String())})
		return err
	})
	awaitWaiting(1)
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -5, -1005))
	both.Go(func() error {
		_, err := f.Subscribers.Erase(t.Context(), peopletest.Operator, peopletest.BotID, 5001, subscriber.EveryBot)
		return err
	})
	awaitWaiting(2)
	require.NoError(t, holding.Commit().Error)
	require.NoError(t, both.Wait())
	require.NoError(t, sheet.Attach(f.Tx, "operator"))

	omitted, err := sheet.Omitted(f.Tx)
	require.NoError(t, err)
	assert.Equal(t, map[datasheet.Omission]int64{datasheet.OmittedErased: 2, datasheet.OmittedRepeated: 5001}, omitted)
	assert.EqualValues(t, 1, f.Count(`sheet_rows WHERE chat_id = -1005 AND omission = ''`))
}
