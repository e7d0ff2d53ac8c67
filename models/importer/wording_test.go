package importer_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
)

func TestStoredMessagesKeepTheirFormatsAndOldRowsTheirEnglish(t *testing.T) {
	f := peopletest.New(t)
	loaded := f.Load("chat_id,timezone\n9100023768,Mars\n")
	draft := uploadDraft(f, "chat_id,status\n9100023768,odd\n9100015849,even\n9100031111,prime\n")
	_, err := f.Imports.Cancel(t.Context(), peopletest.Operator, draft.ID)
	require.NoError(t, err)
	read := func() []i18n.Text {
		noted, err := f.Imports.GetWithRemarks(t.Context(), peopletest.Operator, loaded.ID)
		require.NoError(t, err)
		require.Len(t, noted.Remarks, 1)
		cancelled, err := f.Imports.Get(t.Context(), peopletest.Operator, draft.ID)
		require.NoError(t, err)
		answer, err := json.Marshal([]importer.Import{noted, cancelled})
		require.NoError(t, err)
		assert.NotContains(t, strings.ToLower(string(answer)), "wording")
		return []i18n.Text{noted.Remarks[0].Text(), cancelled.Layout.Doubt, cancelled.Failure()}
	}

	worded := read()
	assert.Equal(t, `Sluice cannot tell whether people have left where "status" (column 2) holds "odd" or "even" or "prime".`, worded[1].String())
	f.Exec(`UPDATE imports SET error_wording = NULL, layout = layout - 'doubt_wording'`)
	f.Exec(`UPDATE import_rejections SET wording = NULL`)
	for i, english := range read() {
		assert.False(t, worded[i].Is(english), "%s has lost its format", english)
		assert.Equal(t, worded[i].String(), english.String())
	}
}

// badAttribute is a row whose remark quotes the start of name.
func badAttribute(chatID int64, name string) string {
	return fmt.Sprintf(`%d,"{""%s"":""x""}"`+"\n", chatID, name)
}

func TestRemarkThatQuotesANulIsKeptInEnglish(t *testing.T) {
	f := peopletest.New(t)
	imp := f.Load("chat_id,attributes\n" + badAttribute(9100023768, `a\u0000b`))
	imp, err := f.Imports.GetWithRemarks(t.Context(), peopletest.Operator, imp.ID)
	require.NoError(t, err)
	require.Len(t, imp.Remarks, 1)
	assert.Contains(t, imp.Remarks[0].Text().String(), `"a\x00b"`)
}

func TestRemarkStoresNoMoreOfACellThanItsReasonShows(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,username\n9100015849,made_up_zoe\n")
	f.Erase(9100015849)

	long := strings.Repeat("word ", 30)
	f.Load("chat_id,attributes\n" + badAttribute(9100023768, long+"@made_up_zoe") + badAttribute(9100031111, long+"9100015849"))
	require.EqualValues(t, 2, f.Count(`import_rejections WHERE wording IS NOT NULL`))
	assert.Zero(t, f.Count(`import_rejections r WHERE r::text ~ 'made_up_zoe|9100015849'`))
}

func TestErasureKeepsARemarkOnSomeoneWhoseFirstNameIsTheErasedUsername(t *testing.T) {
	f := peopletest.New(t)
	f.Load("chat_id,first_name,username\n9100015849,Zoe,marianne\n9100023768,Bo,\n")
	f.Load("chat_id,first_name\n9100023768,Marianne\n")
	const remark = `import_rejections WHERE kind = 'changed' AND value = '9100023768'`
	require.EqualValues(t, 1, f.Count(remark))

	f.Erase(9100015849)
	assert.EqualValues(t, 1, f.Count(remark))
}
