package e2e

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"

	"github.com/stretchr/testify/require"
)

// addSheets shows a draft with something to settle, a duplicate that needs a sheet, and a frozen sheet.
func (s *showroom) addSheets() {
	var file bytes.Buffer
	require.NoError(s.api.t, csv.NewWriter(&file).WriteAll([][]string{
		{"chat_id", "code", hostile}, {fmt.Sprint(s.chats[0]), hostile, "NULL"}, {fmt.Sprint(s.chats[1]), "", hostile}, {"7000009", "Made up", ""}, {hostile, "", ""},
	}))
	draft := func(text string) int64 {
		id := s.hostileDraft(english(text), object{})
		s.api.call(http.MethodPut, broadcastPath(id)+"/sheet?chat_column=1&file_name="+url.QueryEscape(hostile), bytes.NewReader(file.Bytes())).ok()
		s.api.preview(id)
		return id
	}
	unsettled := draft("Your code: {{row.code}}")
	s.showBroadcast("sheet-draft", unsettled, "sheet", "write", "audience", "confirm")
	s.show("sheet-rows", broadcastPath(unsettled)+"/sheet/rows?only=left_out")
	s.showBroadcast("sheet-needed", idOf(s.api.post(broadcastPath(unsettled)+"/duplicate", nil)), "sheet")

	sent := draft("Your own code: {{row.code|none}}")
	s.api.launch(sent)
	s.api.awaitStatus(sent, "completed")
	s.showBroadcast("sheet-sent", sent, "")
}
