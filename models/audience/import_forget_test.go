package audience_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"example.com/sluice/models/audience"
)

func (f fixture) draft(file string) audience.Import {
	f.t.Helper()
	imp, err := f.CreateImport(f.t.Context(), operator, botID, audience.Upload{Topic: "news", Consent: "Made up", File: strings.NewReader(file), Draft: true})
	require.NoError(f.t, err)
	return imp
}

func (f fixture) filesHolding(text string) int64 {
	f.t.Helper()
	return f.count(fmt.Sprintf(`blob_chunks WHERE position('%s'::bytea IN data) > 0`, text)) + f.count(fmt.Sprintf(`imports WHERE layout::text LIKE '%%%s%%'`, text))
}

func TestImportThatRunsGoesOnWithoutAnErasedPerson(t *testing.T) {
	f := setup(t)
	imp, err := f.upload(list(4100) + "9100015849,Zoe,English,\n9100023768,Bo,en,\n")
	require.NoError(t, err)
	require.True(t, f.step())

	f.erase(9100015849)
	assert.Zero(t, f.filesHolding("Zoe"))
	imp = f.finish(imp, nil)
	assert.Equal(t, []int64{4102, 4101, 1, 0}, []int64{imp.Imported, imp.Subscribed, imp.OptedOut, imp.Rejected})
	assert.Zero(t, f.count(`blobs`))
}

func TestErasureFindsAPersonWhileTheColumnOfIDsIsInDoubt(t *testing.T) {
	f := setup(t)
	imp := f.draft("user_id,telegram_id,tg_id,name\n1,71,9100015849,Zoe\n2,72,9100023768,Bo\n")
	f.erase(9100015849)
	assert.Zero(t, f.filesHolding("Zoe"))

	fields := []audience.Field{audience.FieldIgnore, audience.FieldIgnore, audience.FieldChatID, audience.FieldFirstName}
	_, err := f.MapImport(t.Context(), operator, imp.ID, audience.Mapping{Columns: fields})
	require.NoError(t, err)
	f.finish(f.StartImport(t.Context(), operator, imp.ID))
	assert.Equal(t, []int64{9100023768}, f.members(everyone, f.now()))
}

func TestSumIsStillNoChatOnceOneOfItsPartsIsErased(t *testing.T) {
	f := setup(t)
	imp := f.draft("chat_id\n5100000011\n410000022\n5510000033\n")
	f.erase(410000022)
	f.finish(f.StartImport(t.Context(), operator, imp.ID))
	assert.Equal(t, []int64{5100000011}, f.members(everyone, f.now()))
}

func TestErasureFindsAPersonInEachReadingOfADoubtfulQuote(t *testing.T) {
	f := setup(t)
	f.draft("chat_id,name,note\n9100023768,Bo,x\n9100015849,Zoe,\"Call\n79160000001,a,b\nor write\"\n")
	f.erase(9100015849)
	assert.Zero(t, f.filesHolding("Zoe")+f.filesHolding("9100015849"))
}

func TestErasureClearsSamplesAndNotesThatTellOfThePerson(t *testing.T) {
	f := setup(t)
	f.load("chat_id,username\n9100015849,made_up_zoe\n")
	f.load("chat_id,timezone\n9100023768,@made_up_zoe\n")
	imp := f.draft("name,chat_id\nZoe, Jr.,9100015849\nBo,9100023768\n")
	f.erase(9100015849)
	assert.Zero(t, f.filesHolding("Zoe"))
	assert.Zero(t, f.count(`import_rejections WHERE reason LIKE '%made_up_zoe%'`))

	imp, err := f.Import(t.Context(), operator, imp.ID)
	require.NoError(t, err)
	assert.Equal(t, []string{"Bo"}, imp.Layout.Columns[0].Samples)
}

func TestWorkbookKeepsItsSheetsThroughAnErasure(t *testing.T) {
	f := setup(t)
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
	imp := f.draft(file.String())
	f.erase(9100015849)
	assert.Zero(t, f.filesHolding("Zoe"))

	_, err = f.MapImport(t.Context(), operator, imp.ID, audience.Mapping{Sheet: "Second"})
	require.NoError(t, err)
	f.finish(f.StartImport(t.Context(), operator, imp.ID))
	assert.Equal(t, "Second", f.chat(9100023768).FirstName)
	assert.Equal(t, audience.StatusBlocked, f.chat(9100031111).Status)
	assert.EqualValues(t, 2, f.count(`subscribers`))
}

func TestRowThatSaysLeftWinsOverAnotherForTheSameChat(t *testing.T) {
	f := setup(t)
	f.load("chat_id,subscribed\n11,yes\n11,no\n12,no\n12,yes\n13,yes\n")
	assert.Equal(t, []int64{13}, f.members(everyone, f.now()))
	assert.EqualValues(t, 1, f.count(`subscriber_events WHERE kind = 'subscribed'`))
}
