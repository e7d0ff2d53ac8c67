package broadcast_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// withCodes previews a draft whose sheet has the column "code".
func withCodes(w *sendtest.World, message content.Content, codes map[int64]string) int64 {
	id, rows := w.Draft(plain).ID, map[int64][]string{}
	for chatID, code := range codes {
		rows[chatID] = []string{code}
	}
	w.AttachRows(id, []string{"code"}, rows)
	w.Revise(id, message)
	return id
}

func textsOf(calls []outbox.Call) map[int64]string {
	texts := map[int64]string{}
	for _, call := range calls {
		texts[call.ChatID] = call.Message.Text
	}
	return texts
}

func TestTwoSheetsAtOnceKeepEachChatsOwnCode(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3, -4)
	january := withCodes(w, sendtest.Text("Jan {{row.code}}"), map[int64]string{1: "J1", 2: "J2", -4: "J4", 9: "J9"})
	february := withCodes(w, sendtest.Text("Feb {{row.code}}"), map[int64]string{2: "F2", 3: "F3"})
	w.Must(w.Broadcasts.Revise(t.Context(), operator, january, func(plan *broadcast.Plan) error {
		plan.Audience, plan.Name = audience.Definition{Topic: "news"}, "January"
		return nil
	}))
	w.Must(w.Confirm(january))
	w.Must(w.Confirm(february))
	w.Get(january)
	var texts []string
	for range 2 {
		w.EndSpacing()
		for _, text := range textsOf(w.Drain()) {
			texts = append(texts, text)
		}
	}
	require.ElementsMatch(t, []string{"Jan J1", "Jan J2", "Jan J4", "Feb F2", "Feb F3"}, texts)
	require.Equal(t, content.StoredValues{"row.code": "J2"}, w.Copy(january, 2).Values)
	require.Equal(t, map[int64]string{1: "January J1", 2: "January J2", -4: "January J4"}, correct(t, w, january, "January {{row.code}}"))
}

func TestACorrectionMayShowAnotherColumn(t *testing.T) {
	w := sendtest.New(t, 1, -2)
	id := withCodes(w, sendtest.Text("Your code follows"), map[int64]string{1: "A", -2: "B"})
	w.Must(w.Confirm(id))
	w.Get(id)
	w.Drain()
	require.NoError(t, subscriber.MoveChat(w.DB.With(t.Context()), w.BotID, -2, -1002))
	require.Equal(t, map[int64]string{1: "A", -2: "B"}, correct(t, w, id, "{{row.code}}"))
	report, err := w.Broadcasts.SheetReport(t.Context(), operator, id)
	require.NoError(t, err)
	require.EqualValues(t, 2, report.Recipients)
}

func TestRowsThatGetNothingAddUpAndOutlastTheLaunch(t *testing.T) {
	const stays, left, blocked, german, stranger, leavesAtLaunch, outside, markedLeft = 1, 2, 3, 4, 5, 6, 7, 8
	d := newSupportFixture(t, stays, left, blocked, leavesAtLaunch, outside, markedLeft)
	d.join(german, subscriber.Changes{Language: new("de")})
	d.leave(left)
	d.block(blocked)
	id := withCodes(d.World, sendtest.Text("{{row.code}}"), map[int64]string{stays: "A", left: "", blocked: "C", german: "D", stranger: "E", leavesAtLaunch: "F"})
	d.Exec(`INSERT INTO sheet_rows (sheet_id, line, chat_id, omission) VALUES (1, 8, NULL, 'bad_id'), (1, 9, NULL, 'erased'), (1, 10, ?, 'left')`, markedLeft)
	d.Must(d.Broadcasts.Revise(t.Context(), operator, id, func(plan *broadcast.Plan) error {
		plan.Audience.Exclude = []audience.Rule{{Kind: audience.RuleLanguage, Values: []string{"de"}}}
		return nil
	}))
	expect := func(recipients int64, causes map[int64]audience.Cause) {
		t.Helper()
		report, err := d.Broadcasts.SheetReport(t.Context(), helpdesk, id)
		require.NoError(t, err)
		require.Equal(t, []int64{9, recipients, 9 - recipients}, []int64{report.Rows, report.Recipients, int64(len(report.LeftOut))})
		listed := map[int64]audience.Cause{}
		for page := (models.PageRequest{Limit: 4}); ; {
			rows, err := d.Broadcasts.SheetRows(t.Context(), operator, id, audience.RowsLeftOut, page)
			require.NoError(t, err)
			for _, row := range rows.Items {
				listed[row.Line] = row.Cause
				alone, err := d.Broadcasts.SheetRows(t.Context(), operator, id, audience.RowChoice(row.Cause), models.PageRequest{})
				require.NoError(t, err)
				require.Equal(t, []audience.SheetRow{row}, alone.Items)
			}
			if page.After = rows.Next; page.After == "" {
				break
			}
		}
		require.Equal(t, causes, listed)
	}
	causes := map[int64]audience.Cause{3: "unsubscribed", 4: "blocked", 5: "segment", 6: "stranger", 8: "bad_id", 10: "left"}
	expect(2, causes)

	sample, err := d.Broadcasts.RowSample(t.Context(), operator, id, 3)
	require.NoError(t, err)
	require.Equal(t, []int64{2, 3, 7}, []int64{sample.Previous, sample.Line, sample.Next})
	require.Equal(t, "This row has no value for {{row.code}}.", sample.Problem.String())
	_, err = d.Broadcasts.RowSample(t.Context(), helpdesk, id, 0)
	require.Equal(t, models.CodeForbidden, models.CodeOf(err))
	values, err := d.Broadcasts.ValuesFor(t.Context(), helpdesk, id, subscriber.Subscriber{ChatID: stays})
	require.NoError(t, err)
	require.Empty(t, values.Row)

	d.Must(d.Confirm(id))
	d.leave(leavesAtLaunch)
	d.Get(id)
	d.leave(stays)
	d.join(german, subscriber.Changes{Language: new("en")})
	d.join(stranger, subscriber.Changes{})
	causes[6], causes[7] = "not_subscribed", "left_at_launch"
	expect(1, causes)
	d.expect(id, outside, broadcast.Excluded, "this one is not in the sheet")
	d.expect(id, markedLeft, broadcast.Excluded, "marked in the sheet as having left")
	d.Exec(`UPDATE sheets SET pruned = true`)
	d.expect(id, outside, outbox.Unknown, "retention has removed its rows")
}

func TestAPreviewIsFilledFromARealRowAndKeepsNoneOfIt(t *testing.T) {
	w := sendtest.New(t, 2, 3)
	id := withCodes(w, sendtest.Text("Use {{row.code}}"), map[int64]string{1: "a stranger's", 2: "B", 3: "C"})
	preview := func(line int64) outbox.Call {
		w.Must(w.Broadcasts.Preview(t.Context(), operator, id, line))
		w.EndSpacing()
		return w.Drain()[0]
	}
	first := preview(0)
	require.Equal(t, "Use B", first.Message.Text)
	require.Equal(t, "Use C", preview(4).Message.Text)
	refused(t, models.CodeInvalid)(w.Broadcasts.Preview(t.Context(), operator, id, 5))
	previews, err := w.Broadcasts.Previews(t.Context(), operator, id)
	require.NoError(t, err)
	require.Empty(t, previews[0].Values)

	w.AttachRows(id, []string{"code"}, map[int64][]string{2: {tooLong}, first.ChatID: {"mine"}})
	require.Equal(t, "Use mine", preview(0).Message.Text)
	require.Equal(t, "Use [code]", preview(2).Message.Text)
}
