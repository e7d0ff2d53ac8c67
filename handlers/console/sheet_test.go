package console_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
)

// sendSheet posts a file with what the upload form of a screen holds, and one more answer.
func (d *desk) sendSheet(screen apptest.Answer, file string, answer url.Values) apptest.Answer {
	d.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, field := range screen.Find("#sheet-upload input[type=hidden]").EachIter() {
		require.NoError(d.t, form.WriteField(field.AttrOr("name", ""), field.AttrOr("value", "")))
	}
	for name := range answer {
		require.NoError(d.t, form.WriteField(name, answer.Get(name)))
	}
	part, err := form.CreateFormFile("file", "codes.csv")
	require.NoError(d.t, err)
	_, err = part.Write([]byte(file))
	require.NoError(d.t, err)
	require.NoError(d.t, form.Close())
	return d.operator.Do(http.MethodPost, screen.Find("#sheet-upload").AttrOr("action", ""), form.FormDataContentType(), &body)
}

func (d *desk) attach(page, file string) {
	d.t.Helper()
	answer := d.sendSheet(d.operator.Get(page+"/sheet"), file, nil)
	require.Equal(d.t, http.StatusSeeOther, answer.Status, answer.Refusal())
}

// codes is a sheet with a code for each of the desk's first subscribers.
func codes(values ...string) string {
	lines := []string{"chat_id,code"}
	for i, value := range values {
		lines = append(lines, fmt.Sprintf("%d,%s", firstReader+i, value))
	}
	return strings.Join(lines, "\n")
}

func TestSheetsQuestionsAreAskedOneByOneAndKeepTheirAnswers(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 2)
	page := d.draft("Codes")
	// The last column says "Код" in Windows-1251.
	file := fmt.Sprintf("buyer,payer,code\n7000001,%[1]d,\xca\xee\xe4 1\n7000002,%[1]d,\xca\xee\xe4 2\n", firstReader)

	screen := d.sendSheet(d.operator.Get(page+"/sheet"), file, nil)
	for _, answer := range [][2]string{{"encoding", "windows-1251"}, {"chat_column", "2"}, {"repeats", "last"}} {
		require.Equal(t, http.StatusUnprocessableEntity, screen.Status)
		require.NotZero(t, screen.Find("#sheet-question [name="+answer[0]+"]").Length(), screen.Text("#sheet-upload"))
		require.Empty(t, screen.Refusal())
		screen = d.sendSheet(screen, file, url.Values{answer[0]: {answer[1]}})
	}
	require.Equal(t, page+"/sheet", screen.Location(), screen.Body)
	require.Contains(t, d.operator.Get(page+"/sheet/bubble").Text(".sheet-cells"), "Код 2")
}

func TestWorkbookWithTwoWorksheetsAsksWhichIsTheSheet(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 1)
	page := d.draft("Codes")
	book := excelize.NewFile()
	for _, month := range []string{"January", "February"} {
		_, err := book.NewSheet(month)
		require.NoError(t, err)
		require.NoError(t, book.SetSheetRow(month, "A1", &[]string{"chat_id", "code"}))
		require.NoError(t, book.SetSheetRow(month, "A2", &[]string{fmt.Sprint(firstReader), month + "-1"}))
	}
	file, err := book.WriteToBuffer()
	require.NoError(t, err)

	screen := d.sendSheet(d.operator.Get(page+"/sheet"), file.String(), nil)
	require.Equal(t, 1, screen.Find("#sheet-question [name=sheet][value=February]").Length(), screen.Text("#sheet-upload"))
	require.Zero(t, screen.Find("#sheet-question [checked]").Length())
	d.sendSheet(screen, file.String(), url.Values{"sheet": {"February"}})
	require.Contains(t, d.operator.Get(page+"/sheet/bubble").Text(".sheet-cells"), "February-1")
}

func TestNothingIsDoneWithASheetThatThePersonDidNotSee(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 2)
	page := d.draft("Codes")
	d.write(page, "Your code: {{row.code}}")
	d.attach(page, codes("JAN-1", "JAN-2"))
	d.preview(page)
	confirmation, screen := d.confirmation(page, "2"), d.operator.Get(page+"/sheet")

	d.attach(page, codes("FEB-1", "FEB-2"))
	d.preview(page)
	for action, answer := range map[string]apptest.Answer{
		"launch":  d.operator.Post(page+"/confirm", confirmation),
		"replace": d.sendSheet(screen, codes("MAR-1"), nil),
		"remove":  d.operator.Post(page+"/sheet/remove", url.Values{"seen": {screen.Find("#remove-sheet [name=seen]").AttrOr("value", "")}}),
	} {
		require.Equal(t, http.StatusConflict, answer.Status, action)
		require.Contains(t, answer.Refusal(), "sheet from “codes.csv", action)
	}

	screen = d.operator.Get(page + "/sheet")
	d.accepted(page+"/confirm", d.confirmation(page, "2"))
	late := d.sendSheet(screen, codes("MAR-1"), nil)
	require.Equal(t, http.StatusConflict, late.Status)
	require.NotEmpty(t, late.Refusal())
	require.Zero(t, late.Find("#sheet-upload, #remove-sheet").Length())
}

func TestWhatASheetLeavesToSettleShowsWhereverItCanBeMended(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 3)
	page := d.draft("Codes")
	d.write(page, "Your code: {{row.code}}")
	findings := d.operator.Get(page + "/write").Text("#composer-findings")
	require.Contains(t, findings, "has no sheet")
	require.NotContains(t, findings, "fallback", "a fallback is no cure for a missing sheet")

	d.attach(page, codes("JAN-1", ""))
	require.Contains(t, d.operator.Get(page+"/write").Text("#composer-findings"), "code")
	blocker := d.operator.Get(page + "/sheet/report").Text("[data-blocker]")
	require.Contains(t, blocker, "code")
	confirm := confirmScreen(d.operator, page)
	require.Contains(t, confirm.Text("[data-blocker]"), blocker)
	require.Contains(t, confirm.Text("#check"), "Go to the sheet")

	d.write(page, "Your code: {{row.code|WELCOME}}")
	require.Empty(t, d.operator.Get(page+"/sheet/report").Text("[data-blocker]"))
	require.Equal(t, "Your code: WELCOME", d.operator.Get(page+"/sheet/bubble?version=2&line=3").Text(".bubble-text"))
	for _, line := range []string{"4", "-1", "two", "99999999999"} {
		require.Equal(t, "The sheet has no such line.", d.operator.Get(page+"/sheet/bubble?version=2&line="+line).Text(".row-reader"), line)
	}
}

func TestComposerLearnsOfASheetFromAnotherTabAndOnlyThenRedrawsItsFields(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 1)
	page := d.draft("Codes")
	check := func(mark string) apptest.Answer {
		return d.operator.Post(page+"/write/check", url.Values{
			"base": {"0"}, "showing": {"en"}, "default_language": {"en"}, "other_variants": {"{}"}, "variants.en.text": {"{{row.code|none}}"}, "sheet_mark": {mark},
		})
	}
	d.attach(page, codes("JAN-1"))

	changed := check("")
	require.Equal(t, "JAN-1", changed.Text(".bubble-text"), changed.Body)
	require.NotZero(t, changed.Find(`#composer-placeholders option[value="row.code"]`).Length())
	require.Zero(t, check(changed.Find("[name=sheet_mark]").AttrOr("value", "")).Find("#sheet-line, #composer-placeholders").Length())
}

func TestSupportSeesThatThereIsASheetAndNothingOfItsRows(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 1)
	page := d.draft("Codes")
	d.write(page, "Your code: {{row.code}}")
	d.attach(page, codes("SECRET-1"))
	d.preview(page)
	d.accepted(page+"/confirm", d.confirmation(page, "1"))
	d.await(page, "1 of 1 sent")

	support := d.SignIn(account.Support)
	require.Contains(t, support.Get(page).Text(".facts"), "codes.csv")
	for _, tail := range []string{"", "/report", "/versions", "/timeline", "/sheet", "/sheet/report", "/sheet/rows", "/sheet/rows.csv", "/sheet/bubble"} {
		answer := support.Get(page + tail)
		require.Equal(t, strings.HasPrefix(tail, "/sheet"), answer.Status == http.StatusForbidden, tail)
		require.NotContains(t, answer.Body, "SECRET", tail)
		require.NotContains(t, answer.Body, fmt.Sprint(firstReader), tail)
		require.NotContains(t, answer.Body, page+`/sheet"`, tail)
	}
}
