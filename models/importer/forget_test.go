package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func uploadDraft(f peopletest.Fixture, file string) importer.Import {
	f.T.Helper()
	imp, err := f.Imports.Create(f.T.Context(), peopletest.Operator, peopletest.BotID, importer.Upload{Topic: "news", Consent: "Made up", File: strings.NewReader(file), Draft: true})
	require.NoError(f.T, err)
	return imp
}

func filesHolding(f peopletest.Fixture, text string) int64 {
	f.T.Helper()
	return f.Count(fmt.Sprintf(`blob_chunks WHERE position('%s'::bytea IN data) > 0`, text)) + f.Count(fmt.Sprintf(`imports WHERE layout::text LIKE '%%%s%%'`, text))
}

func TestImportThatRunsGoesOnWithoutAnErasedPerson(t *testing.T) {
	f := peopletest.New(t)
	imp, err := f.Upload(list(4100) + "9100015849,Zoe,English,\n9100023768,Bo,en,\n")
	require.NoError(t, err)
	require.True(t, f.Step())

	f.Erase(9100015849)
	assert.Zero(t, filesHolding(f, "Zoe"))
	imp = f.Finish(imp, nil)
	assert.Equal(t, []int64{4102, 4101, 1, 0}, []int64{imp.Imported, imp.Subscribed, imp.OptedOut, imp.Rejected})
	assert.Zero(t, f.Count(`blobs`))
}

func TestErasureFindsAPersonWhileTheColumnOfIDsIsInDoubt(t *testing.T) {
	f := peopletest.New(t)
	imp := uploadDraft(f, "user_id,telegram_id,tg_id,name\n1,71,9100015849,Zoe\n2,72,9100023768,Bo\n")
	f.Erase(9100015849)
	assert.Zero(t, filesHolding(f, "Zoe"))

	fields := []importer.Field{importer.FieldIgnore, importer.FieldIgnore, importer.FieldChatID, importer.FieldFirstName}
	_, err := f.Imports.Map(t.Context(), peopletest.Operator, imp.ID, importer.Mapping{Columns: fields})
	require.NoError(t, err)
	f.Finish(f.Imports.Start(t.Context(), peopletest.Operator, imp.ID))
	assert.Equal(t, []int64{9100023768}, f.Members(peopletest.Everyone, f.Now()))
}

func TestSumIsStillNoChatOnceOneOfItsPartsIsErased(t *testing.T) {
	f := peopletest.New(t)
	imp := uploadDraft(f, "chat_id\n5100000011\n410000022\n5510000033\n")
	f.Erase(410000022)
	f.Finish(f.Imports.Start(t.Context(), peopletest.Operator, imp.ID))
	assert.Equal(t, []int64{5100000011}, f.Members(peopletest.Everyone, f.Now()))
}

func TestErasureFindsAPersonInEachReadingOfADoubtfulQuote(t *testing.T) {
	f := peopletest.New(t)
	uploadDraft(f, "chat_id,name,note\n9100023768,Bo,x\n9100015849,Zoe,\"Call\n79160000001,a,b\nor write\"\n")
	f.Erase(9100015849)
	assert.Zero(t, filesHolding(f, "Zoe")+filesHolding(f, "9100015849"))
}

func TestErasureClearsSamplesAndNotesThatTellOfThePerson(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,username\n9100015849,made_up_zoe\n")
	f.Load("chat_id,timezone\n9100023768,@made_up_zoe\n")
	imp := uploadDraft(f, "name,chat_id\nZoe, Jr.,9100015849\nBo,9100023768\n")
	f.Erase(9100015849)
	assert.Zero(t, filesHolding(f, "Zoe"))
	assert.Zero(t, f.Count(`import_rejections WHERE reason LIKE '%made_up_zoe%'`))

	imp, err := f.Imports.Get(t.Context(), peopletest.Operator, imp.ID)
	require.NoError(t, err)
	assert.Equal(t, []string{"Bo"}, imp.Layout.Columns[0].Samples)
}

func TestWorkbookKeepsItsSheetsThroughAnErasure(t *testing.T) {
	f := peopletest.New(t)
	book := excelize.NewFile()
	for _, sheet := range []string{"Sheet1", "Second"} {
		_, err := book.NewSheet(sheet)
		require.NoError(t, err)
		for i, row := range [][]any{{"chat_id", "name", "status"}, {9100015849, "Zoe", "active"}, {9100023768, sheet, "active"}, {9100031111, "Cy", "blocked"}} {
			require.NoError(t, book.SetSheetRow(sheet, fmt.Sprintf("A%d", i+1), &row))
		}
	}
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	imp := uploadDraft(f, file.String())
	f.Erase(9100015849)
	assert.Zero(t, filesHolding(f, "Zoe"))

	_, err = f.Imports.Map(t.Context(), peopletest.Operator, imp.ID, importer.Mapping{Sheet: "Second"})
	require.NoError(t, err)
	f.Finish(f.Imports.Start(t.Context(), peopletest.Operator, imp.ID))
	assert.Equal(t, "Second", f.Chat(9100023768).FirstName)
	assert.Equal(t, subscriber.StatusBlocked, f.Chat(9100031111).Status)
	assert.EqualValues(t, 2, f.Count(`subscribers`))
}

func TestRowThatSaysLeftWinsOverAnotherForTheSameChat(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,subscribed\n11,yes\n11,no\n12,no\n12,yes\n13,yes\n")
	assert.Equal(t, []int64{13}, f.Members(peopletest.Everyone, f.Now()))
	assert.EqualValues(t, 1, f.Count(`subscriber_events WHERE kind = 'subscribed'`))
}
