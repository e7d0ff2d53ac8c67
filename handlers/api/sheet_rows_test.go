package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
)

func TestTheRowsThatGetNothingDownloadAsTextWithTheirReasons(t *testing.T) {
	t.Parallel()
	script := startWithTwoBots(t).Token(account.Operator, 0)
	for _, step := range []struct{ method, path, body string }{
		{http.MethodPut, "/bots/1/subscribers/1", `{"topics": ["news"], "consent": "Made up for a test"}`},
		{http.MethodPut, "/bots/1/subscribers/2", `{"topics": ["news"], "consent": "Made up for a test"}`},
		{http.MethodPost, "/broadcasts", `{"bot_id": 1, "name": "Codes", "audience": {"topic": "news"}, "content": {"variants": {"en": {"text": "Use {{row.promo_code}}"}}}}`},
	} {
		answer := script.JSON(step.method, step.path, step.body)
		require.Less(t, answer.Status, http.StatusMultipleChoices, answer.Body)
	}
	attached := script.Do(http.MethodPut, "/api/v1/broadcasts/1/sheet", "text/csv", strings.NewReader("chat_id,Promo code\n1,<007>\n3,=1+1\n1,<007>\n"))
	require.Equal(t, http.StatusOK, attached.Status, attached.Body)
	require.Equal(t, http.StatusOK, script.JSON(http.MethodPatch, "/broadcasts/1", `{"audience": {"topic": "news"}}`).Status)

	require.EqualValues(t, 1, apptest.Decode[broadcast.Estimate](script.JSON(http.MethodGet, "/broadcasts/1/estimate", ""), http.StatusOK).Recipients)
	require.Equal(t, "Use &lt;007&gt;", apptest.Decode[broadcast.RowSample](script.JSON(http.MethodGet, "/broadcasts/1/sheet/sample", ""), http.StatusOK).Message.Text)
	require.Equal(t, "\uFEFFline,chat_id,included,cause,reason,row.promo_code\n3,3,false,stranger,Not known to this bot,'=1+1\n4,1,false,repeated,Repeats an earlier row,\n",
		script.JSON(http.MethodGet, "/broadcasts/1/sheet/rows.csv?only=left_out", "").Body)
}
