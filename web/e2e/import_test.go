package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"example.com/sluice/sender/simulator"
)

// The people in these files are made up.

const intoTopic = "consent=Made+up&topic="

func (r rig) upload(query, file string) answer {
	return r.api.call(http.MethodPost, r.path("/imports?%s", query), strings.NewReader(file))
}

type importCounts struct {
	Subscribed, Removed, Rejected int
	OptedOut                      int `json:"opted_out"`
}

func (r rig) finishImport(id int64) importCounts {
	r.api.t.Helper()
	require.Equal(r.api.t, "done", r.api.awaitImport(id).Status)
	return decode[importCounts](r.api.get(fmt.Sprintf("/imports/%d", id)))
}

func (r rig) load(query, file string) importCounts {
	r.api.t.Helper()
	return r.finishImport(idOf(r.upload(query, file)))
}

// standings words each chat's status and topics.
func (r rig) standings(chats ...int64) (words []string) {
	r.api.t.Helper()
	for _, chat := range chats {
		s := r.api.subscriber(r.botID, chat)
		words = append(words, strings.Join(append([]string{s.Status}, s.Topics...), " "))
	}
	return words
}

func (r rig) attributesOf(chat int64) map[string]string {
	r.api.t.Helper()
	return decode[struct{ Attributes map[string]string }](r.api.get(r.path("/subscribers/%d", chat))).Attributes
}

func TestWorkbookIsImportedAsItsCellsShow(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(0))
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"chat_id", "renews", "discount", "code", "member", "share", "first_name"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{5100015849, 46387, 0.15, 421, true, 0.30000000000000004, "#N/A"}))
	for cell, format := range map[string]string{"A2": "0.00E+00", "B2": "dd/mm/yy", "C2": "0%", "D2": "00000"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle("Sheet1", cell, cell, style))
	}
	var file bytes.Buffer
	require.NoError(t, book.Write(&file))

	r.load(intoTopic+topic, file.String())
	assert.Equal(t, map[string]string{"renews": "2026-12-31", "discount": "15%", "code": "00421", "member": "TRUE", "share": "0.3"}, r.attributesOf(5100015849))
	assert.Empty(t, r.api.subscriber(r.botID, 5100015849).FirstName)
}

func TestFileThatSaysWhoLeftIsStoredAsOptOutsAndBlocks(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(fast(0)))
	r.api.addTopic(r.botID, "offers")
	r.api.importChats(r.botID, "offers", []int64{5000004})
	const file = "chat_id,status,is_blocked,timezone\n5000001,active,false,\n5000002,unsubscribed,false,Mars\n5000003,active,true,\n5000004,unsubscribed,,\n"
	chats := chatRange(5000001, 4)

	assert.Equal(t, importCounts{Subscribed: 1, OptedOut: 3, Removed: 1}, r.load(intoTopic+topic, file))
	require.Equal(t, []string{"active news", "unsubscribed", "blocked", "unsubscribed"}, r.standings(chats...))
	r.load(intoTopic+"offers", "5000001\n5000002\n5000003\n5000004\n")
	require.Equal(t, []string{"active news offers", "unsubscribed", "blocked", "unsubscribed"}, r.standings(chats...))

	// The same file, a night later, undoes nobody's return.
	r.bot.Write(simulator.Person{ID: 5000002}, "/subscribe news")
	r.bot.Write(simulator.Person{ID: 5000003}, "/subscribe news")
	r.awaitIntake()
	r.load(intoTopic+topic, file)
	assert.Equal(t, []string{"active news", "active news"}, r.standings(5000002, 5000003))
	// A date decides between the file and the person.
	r.load(intoTopic+topic, "chat_id,unsubscribed_at\n5000001,2020-03-04\n5000002,2020-03-04\n")
	assert.Equal(t, []string{"unsubscribed", "active news"}, r.standings(5000001, 5000002))
}

func TestImportAsksWhatAnUnclearStatusMeans(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(0))
	const file = "chat_id,status\n5000001,1\n5000002,0\n5000003,pending\n"
	r.upload(intoTopic+topic, file).refused(http.StatusUnprocessableEntity)
	r.upload(intoTopic+topic+"&meaning=2:1:stays&meaning=2:0:left", file).refused(http.StatusUnprocessableEntity)

	r.load(intoTopic+topic+"&meaning=2:1:stays&meaning=2:0:left&meaning=2:pending:skip", file)
	assert.Equal(t, []string{"active news", "unsubscribed"}, r.standings(5000001, 5000002))
	r.api.get(r.path("/subscribers/5000003")).refused(http.StatusNotFound)

	// To call the column an attribute settles a doubt, and no more than that.
	r.load(intoTopic+topic+"&columns=chat_id,attribute", "chat_id,status\n5000004,0\n")
	r.load(intoTopic+topic+"&columns=chat_id,attribute", "chat_id,status\n5000005,unsubscribed\n")
	assert.Equal(t, []string{"active news", "unsubscribed"}, r.standings(5000004, 5000005))
}

func TestOwnExportBringsNobodyBack(t *testing.T) {
	t.Parallel()
	old, r := newRig(t, polled(fast(0))), newRig(t, fast(0))
	chats := chatRange(5000001, 4)
	old.api.addTopic(old.botID, "offers")
	old.api.importChats(old.botID, topic, chats)
	old.api.importChats(old.botID, "offers", chats)
	old.bot.Write(simulator.Person{ID: 5000002}, "/stop")
	old.bot.Block(simulator.Person{ID: 5000003})
	old.bot.Write(simulator.Person{ID: 5000004}, "/unsubscribe news")
	old.awaitIntake()

	for _, format := range []string{"csv", "xlsx"} {
		r.load(intoTopic+topic, string(old.api.get(old.path("/subscribers/export?format=%s", format)).body))
		assert.Equal(t, []string{"active news", "unsubscribed", "blocked"}, r.standings(chats[:3]...), format)
		r.api.get(r.path("/subscribers/5000004")).refused(http.StatusNotFound)
	}

	r.api.importChats(r.botID, topic, chats)
	r.load("mode=opt_out&topic="+topic, string(old.api.get(old.path("/subscribers/export")).body))
	assert.Equal(t, []string{"active news", "unsubscribed"}, r.standings(5000001, 5000004))
}

func TestImportGivesNothingToThoseWhoStayOut(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(fast(0)))
	const blocked, left, removed, stranger = 5000001, 5000002, 5000003, 5000004
	r.api.addTopic(r.botID, "offers")
	r.api.importChats(r.botID, topic, []int64{blocked, left})
	r.api.importChats(r.botID, "offers", []int64{removed})
	r.bot.Block(simulator.Person{ID: blocked})
	r.bot.Write(simulator.Person{ID: left}, "/stop")
	r.awaitIntake()
	r.api.put(r.path("/subscribers/%d", removed), object{"topics": []string{}}).ok()
	r.api.post(r.path("/subscribers/%d/unsubscribe", stranger), object{})

	counts := r.load(intoTopic+"offers", "chat_id,plan\n5000001,pro\n5000002,pro\n5000003,pro\n5000004,pro\n")
	r.bot.Write(simulator.Person{ID: blocked}, "Hello again")
	r.awaitIntake()
	assert.Equal(t, importCounts{Subscribed: 1, OptedOut: 3}, counts)
	assert.Equal(t, []string{"active news", "unsubscribed", "active offers", "unsubscribed"}, r.standings(blocked, left, removed, stranger))
	for _, chat := range []int64{blocked, left, stranger} {
		assert.Empty(t, r.attributesOf(chat), chat)
	}
}

func TestListOfOptOutsNeedsNoTopicAndBindsLaterImports(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(0))
	chats := chatRange(5000001, 5)
	r.api.addTopic(r.botID, "offers")
	r.api.importChats(r.botID, topic, chats[:4])
	r.api.importChats(r.botID, "offers", chats[:4])

	assert.Equal(t, importCounts{OptedOut: 2, Removed: 1}, r.load("mode=opt_out", "5000001\n5000005\n"))
	r.load("mode=opt_out&topic=offers", "5000002\n")
	r.load("mode=opt_out", "chat_id,status\n5000003,active\n5000004,blocked\n")
	r.api.importChats(r.botID, "offers", chats)
	assert.Equal(t, []string{"unsubscribed", "active news", "active news offers", "blocked news offers", "unsubscribed"}, r.standings(chats...))
}

func TestErasureReachesRejectedRowsAndImportsThatHaveNotStarted(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(0))
	const file = "chat_id,username,language,invited_by\n5100015849,zoe_quill,en,\n5100023768,bo_reed,en,5100015849\n" +
		"@Zoe_Quill,,,\n5100015849.0,,English,\n\"5100015849,zoe_quill\nnobody,,,\n"
	r.load(intoTopic+topic, strings.ReplaceAll(file, "en,5100015849", "en,"))
	draft := idOf(r.upload(intoTopic+topic+"&draft=true", file))

	r.api.call(http.MethodDelete, r.path("/subscribers/5100015849"), nil).ok()
	requireNoTrace := func() {
		t.Helper()
		stored := query[string](r.stage, `SELECT lower(concat(
			(SELECT string_agg(i::text, '') FROM imports i), (SELECT string_agg(r::text, '') FROM import_rejections r),
			(SELECT string_agg(encode(data, 'escape'), '') FROM blob_chunks)))`)
		require.Contains(t, stored, "nobody")
		require.NotContains(t, stored, "5100015849")
		require.NotContains(t, stored, "zoe_quill")
	}
	requireNoTrace()

	r.api.post(fmt.Sprintf("/imports/%d/start", draft), nil).ok()
	assert.Equal(t, importCounts{OptedOut: 4, Rejected: 1}, r.finishImport(draft))
	r.load(intoTopic+topic, "chat_id,language\n5100015849,English\n")
	requireNoTrace()
}

func TestWizardShowsWhatEachValueMeansAndTakesOptOuts(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, fast(0))
	news.api.importChats(news.botID, topic, chatRange(5000001, 3))
	path := filepath.Join(t.TempDir(), "left.csv")
	require.NoError(t, os.WriteFile(path, []byte("chat_id,name,status\n5000001,Ann,active\n5000002,Bo,unsubscribed\n5000003,Cy,paused\n"), 0o600))

	b := server.browser()
	b.signInAs("operator")
	b.visit(fmt.Sprintf("/bots/%d/imports", news.botID))
	b.screenshot("imports-start")
	b.press("Import opt-outs")
	b.awaitText("People who left")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{path}))
	b.screenshot("import-opt-outs")
	b.press("Upload and check the columns")
	b.awaitText(`holds "paused"`)
	b.screenshot("import-values")
	b.choose(".is-unclear select", "blocked")
	b.press("Start the dry run")
	b.awaitText("It would take out 2 subscribers")
	b.screenshot("import-values-dry-run")
	b.press("Import 3 rows")
	b.awaitText("The import is done")
	for chat, status := range map[int64]string{5000001: "active", 5000002: "unsubscribed", 5000003: "blocked"} {
		assert.Equal(t, status, news.api.subscriber(news.botID, chat).Status)
	}
}

func TestDraftFromBeforeTheUpgradeAsksAboutItsStatusColumn(t *testing.T) {
	t.Parallel()
	site := newSiteAtRelease(t, "v0.1")
	site.backstage().exec(`UPDATE imports SET status = 'checked'`)
	site.backstage().exec(`UPDATE imports SET layout = jsonb_set(layout, '{columns,1}', '{"field": "attribute", "attribute": "is_blocked"}') WHERE id = 2`)

	site.token("support") // Any such command migrates.
	assert.Equal(t, []string{"checked false", "draft true"},
		query[[]string](site.backstage(), `SELECT status || ' ' || (layout ->> 'doubt' <> '') FROM imports ORDER BY id`))
}
