package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"example.com/sluice/sender/simulator"
)

// The people in these files are made up.

// importReport is what an import says of its rows.
type importReport struct {
	ID                                                              int64
	Imported, Skipped, Rejected, Hidden, Subscribed, Noted, Changed int
	Remarks                                                         []struct{ Kind, Value, Reason string }
}

func (r rig) reportOf(id int64) importReport {
	return decode[importReport](r.api.get(fmt.Sprintf("/imports/%d", id)))
}

func (r rig) report(query, file string) importReport {
	r.api.t.Helper()
	id := idOf(r.upload(query, file))
	r.finishImport(id)
	return r.reportOf(id)
}

func (i importReport) told() string { return fmt.Sprint(i.Remarks) }

type listedPerson struct {
	ChatID             int64  `json:"chat_id"`
	ChatType           string `json:"chat_type"`
	FirstName          string `json:"first_name"`
	LastName           string `json:"last_name"`
	QuietHours         string `json:"quiet_hours"`
	Username           string
	Language, Timezone string
	Attributes         map[string]string
}

func (r rig) peopleIn(topic string) []listedPerson {
	return decode[struct{ Items []listedPerson }](r.api.get(r.path("/subscribers?status=active&limit=100&topic=%s", topic))).Items
}

func (r rig) chatsIn(topic string) (chats []int64) {
	for _, person := range r.peopleIn(topic) {
		chats = append(chats, person.ChatID)
	}
	return chats
}

func (r rig) person(chat int64) listedPerson {
	return decode[listedPerson](r.api.get(r.path("/subscribers/%d", chat)))
}

// inOwnTopic runs a subtest with a topic of its own, and gives it the query that imports into it.
func (r rig) inOwnTopic(t *testing.T, name string, test func(t *testing.T, r rig, into, topic string)) {
	t.Run(name, func(t *testing.T) {
		r.api.t = t
		key := strings.ToLower(name)
		r.api.addTopic(r.botID, key)
		test(t, r, intoTopic+key, key)
	})
}

// workbookOf has a sheet for each table, named Sheet1 and so on. It hides those rows of the first.
func workbookOf(t testing.TB, hidden []int, tables ...[][]any) string {
	t.Helper()
	book := excelize.NewFile()
	for i, table := range tables {
		name := fmt.Sprint("Sheet", i+1)
		_, err := book.NewSheet(name)
		require.NoError(t, err)
		for line, cells := range table {
			require.NoError(t, book.SetSheetRow(name, fmt.Sprint("A", line+1), &cells))
		}
	}
	for _, row := range hidden {
		require.NoError(t, book.SetRowVisible("Sheet1", row, false))
	}
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	return file.String()
}

// withXML replaces a text in every part of a workbook, as no XML writer would.
func withXML(t testing.TB, workbook, old, raw string) string {
	t.Helper()
	from, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	require.NoError(t, err)
	var file bytes.Buffer
	to := zip.NewWriter(&file)
	for _, part := range from.File {
		reader, err := part.Open()
		require.NoError(t, err)
		content, err := io.ReadAll(reader)
		require.NoError(t, err)
		writer, err := to.Create(part.Name)
		require.NoError(t, err)
		_, err = writer.Write(bytes.ReplaceAll(content, []byte(old), []byte(raw)))
		require.NoError(t, err)
	}
	require.NoError(t, to.Close())
	return file.String()
}

func (r rig) question(query, file string) string {
	r.api.t.Helper()
	answer := r.upload(query, file)
	answer.refused(http.StatusUnprocessableEntity)
	return string(answer.body)
}

func TestFilesSubscribeOnlyTheChatsThatWereMeant(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(0))
	three := []int64{5100000011, 410000022, 7300000033}

	r.inOwnTopic(t, "RowKeys", func(t *testing.T, r rig, into, topic string) {
		const file = "id,external_id,name\n2,5100015849,A\n3,5100023768,B\n"
		assert.Contains(t, r.question(into, file), "external_id")
		r.load(into, strings.Replace(file, "external_id", "user_id", 1))
		assert.ElementsMatch(t, []int64{5100015849, 5100023768}, r.chatsIn(topic))
	})
	r.inOwnTopic(t, "JSONArray", func(t *testing.T, r rig, into, topic string) {
		r.load(into, "[5100000011,410000022,7300000033]")
		assert.ElementsMatch(t, three, r.chatsIn(topic))
	})
	r.inOwnTopic(t, "JSONLines", func(t *testing.T, r rig, into, topic string) {
		r.load(into, `{"id":1,"chat_id":5100000041,"name":"Ann","plan":"pro"}`+"\n"+`{"id":2,"name":null,"chat_id":"5100000042"}`)
		assert.ElementsMatch(t, []int64{5100000041, 5100000042}, r.chatsIn(topic))
		assert.Equal(t, map[string]string{"id": "1", "plan": "pro"}, r.attributesOf(5100000041))
	})
	r.inOwnTopic(t, "HiddenRows", func(t *testing.T, r rig, into, topic string) {
		file := workbookOf(t, []int{3, 4}, [][]any{{"chat_id"}, {three[0]}, {three[1]}, {three[2]}})
		report := r.report(into, file)
		require.Equal(t, three[:1], r.chatsIn(topic))
		assert.Equal(t, []int{1, 2, 2}, []int{report.Imported, report.Skipped, report.Hidden})
		r.load(into+"&hidden=include", file)
		assert.ElementsMatch(t, three, r.chatsIn(topic))
	})
	r.inOwnTopic(t, "BrokenXML", func(t *testing.T, r rig, into, topic string) {
		table := [][]any{{"chat_id", "name"}}
		for i, chat := range chatRange(5100000100, 50) {
			table = append(table, []any{chat, fmt.Sprintf("Name%02d", i+1)})
		}
		for _, raw := range []string{"A\x02n", "A & n", "A</b>n"} {
			assert.Contains(t, r.question(into, withXML(t, workbookOf(t, nil, table), "Name03", raw)), "row 4", raw)
		}
		assert.Empty(t, r.chatsIn(topic))
	})
	r.inOwnTopic(t, "OtherNumbers", func(t *testing.T, r rig, into, topic string) {
		totals := r.report(into, "name,chat_id\nAnn,5100000011\nBo,2147483647\nCy,2147483647\nDee,2147483647\nTotal,5\n")
		bare := r.report(into, "2026\n410000022\n1767000000000\n7300000033\n")
		require.ElementsMatch(t, three, r.chatsIn(topic))
		assert.Equal(t, []int{4, 2}, []int{totals.Rejected, bare.Rejected})
		assert.Regexp(t, "32-bit.*totals.*year.*size", totals.told()+bare.told())
	})
	r.inOwnTopic(t, "SQL", func(t *testing.T, r rig, into, _ string) {
		assert.Regexp(t, "SQL.*CSV", r.question(into, "INSERT INTO u VALUES(5200000211,410000301,'Ann');\nINSERT INTO u VALUES(5200000212,410000302,'Bo');\n"))
	})
	r.inOwnTopic(t, "SwallowedRows", func(t *testing.T, r rig, into, _ string) {
		report := r.report(into, "chat_id,name\n5100000051,Ann\n5100000052,\"Boris\n5100000053,Cy\n5100000054,Dana\"\n5100000055,Eve\n")
		assert.Equal(t, []int{2, 3}, []int{report.Imported, report.Rejected})
		assert.Contains(t, report.told(), "swallow")
	})
	r.inOwnTopic(t, "SkippedLines", func(t *testing.T, r rig, into, _ string) {
		report := r.report(into, "Our readers\nivan_petrov\nn/a\n5100000011\n")
		assert.Equal(t, []int{1, 1, 2}, []int{report.Imported, report.Skipped, report.Rejected})
		assert.Regexp(t, "ivan_petrov.*n/a.*Our readers", report.told())
		assert.Contains(t, string(r.api.get(fmt.Sprintf("/imports/%d/rejections.csv?kind=skipped", report.ID)).body), "1,Our readers,")
	})
}

func TestCellsAreReadAsTheyWereMeant(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(fast(0)))

	r.inOwnTopic(t, "Python", func(t *testing.T, r rig, into, _ string) {
		r.load(into, "chat_id,first_name,last_name,city\n5100000011,Nan,None,nan\n")
		assert.Equal(t, listedPerson{ChatID: 5100000011, ChatType: "private", FirstName: "Nan", Attributes: map[string]string{}}, r.person(5100000011))
	})
	r.inOwnTopic(t, "Encoding", func(t *testing.T, r rig, into, _ string) {
		const file = "chat_id;\xc8\xec\xff\n5100000021;\xc0\xed\xed\xe0\n"
		assert.Regexp(t, "not UTF-8.*encoding=", r.question(into, file))
		assert.Contains(t, r.question(into+"&encoding=klingon", file), "not an encoding")
		r.load(into+"&encoding=cp1251", file)
		assert.Equal(t, "Анна", r.person(5100000021).FirstName)
	})
	r.inOwnTopic(t, "OptionalCells", func(t *testing.T, r rig, into, _ string) {
		report := r.report(into, "chat_id,name,timezone,language,quiet_hours,note\n5100000031,Ann,europe/berlin,English,N/A,\n"+
			"5100000032,Bo,utc,,,\n5100000033,Cy,UTC+3,,,\n5100000034,Dee,Mars,yes,,"+strings.Repeat("a", 300)+"\n")
		require.Equal(t, []int{4, 0, 1}, []int{report.Imported, report.Rejected, report.Noted})
		assert.Regexp(t, "timezone.*language.*note.*300", report.told())
		ann := r.person(5100000031)
		assert.Equal(t, []string{"Europe/Berlin", "en", "Dee"}, []string{ann.Timezone, ann.Language, r.person(5100000034).FirstName})
	})
	r.inOwnTopic(t, "ChangedDetails", func(t *testing.T, r rig, into, _ string) {
		r.load(into, "chat_id,name\n5100000041,Ann\n5100000042,Bo\n")
		dry := r.dryRun(into, "chat_id,name\n5100000041,Anna\n5100000042,Bo\n")
		require.Equal(t, 1, dry.Changed)
		assert.Contains(t, dry.told(), "first name from “Ann” to “Anna”")
		r.api.post(fmt.Sprintf("/imports/%d/start", dry.ID), nil).ok()
		r.finishImport(dry.ID)
		assert.Contains(t, string(r.api.get(r.path("/subscribers/5100000041/history")).body), "from “Ann” to “Anna”")
	})
	r.inOwnTopic(t, "ErasedAndBack", func(t *testing.T, r rig, into, topic string) {
		r.load(into, "5100000051\n")
		r.api.call(http.MethodDelete, r.path("/subscribers/5100000051"), nil).ok()
		r.bot.Write(simulator.Person{ID: 5100000051}, "/subscribe "+topic)
		r.awaitIntake()
		r.load(into, "chat_id,plan\n5100000051,pro\n")
		assert.Equal(t, map[string]string{"plan": "pro"}, r.attributesOf(5100000051))
	})
	r.inOwnTopic(t, "ListedTwice", func(t *testing.T, r rig, into, _ string) {
		var ids strings.Builder
		for _, chat := range chatRange(5200000000, 4000) {
			fmt.Fprintln(&ids, chat)
		}
		dry := r.dryRun(into, ids.String()+ids.String())
		assert.Equal(t, []int{8000, 4000}, []int{dry.Imported, dry.Subscribed})
	})
}

func (r rig) dryRun(query, file string) importReport {
	r.api.t.Helper()
	id := idOf(r.upload(query+"&draft=true", file))
	r.api.post(fmt.Sprintf("/imports/%d/check", id), nil).ok()
	waitFor(r.api.t, "the dry run to end", func() bool { return decode[apiImport](r.api.get(fmt.Sprintf("/imports/%d", id))).Status == "checked" })
	return r.reportOf(id)
}

func TestOwnExportComesBackExactly(t *testing.T) {
	t.Parallel()
	old := newRig(t, fast(0))
	for chat, details := range map[int64]object{
		5100000011: {"first_name": "=Ann", "last_name": "'=quoted", "username": "made_up", "language": "pt-br", "timezone": "Asia/Tokyo", "quiet_hours": "22:00-08:00", "attributes": object{
			"City": "+Oslo", "status": "trial", "unsubscribed": "true", "stage": "blocked", "id": "007", "name": "x", "-odd": "-5", "attributes": "{}",
			"note": "a, \"b\"\r\n5100000099,c\nd", "code": "_x0041_ & <b>", "rtl": "abc\u200f",
		}},
		5100000022:     {"first_name": "None", "last_name": "#N/A", "quiet_hours": "off", "attributes": object{"City": "NULL", "plan": "'tis"}},
		2026:           {"first_name": "Total"},
		-1001234567890: {"first_name": "@Club"},
	} {
		details["topics"], details["consent"] = []string{topic}, "Made up"
		old.api.put(old.path("/subscribers/%d", chat), details).ok()
	}
	old.stage.exec(`UPDATE subscribers SET chat_type = 'channel' WHERE chat_id < 0`)

	for _, format := range []string{"csv", "xlsx"} {
		r := newRig(t, fast(0))
		file := string(old.api.get(old.path("/subscribers/export?format=%s", format)).body)
		r.load(intoTopic+topic, file)
		assert.ElementsMatch(t, old.peopleIn(topic), r.peopleIn(topic), format)
		if format == "csv" {
			assert.Regexp(t, `created_at,.*City,.*plan,.*attr\.status`, file)
		}
	}

	// The first release wrote all attributes into one column.
	old.load(intoTopic+topic, "chat_id,status,topics,first_name,last_name,username,language,timezone,quiet_hours,chat_type,created_at,attributes\n"+
		`5100000033,active,news,'=Cy,,,,,,private,2026-03-04T10:00:00Z,"{""plan"":""pro""}"`+"\n")
	assert.Equal(t, listedPerson{ChatID: 5100000033, ChatType: "private", FirstName: "=Cy", Attributes: map[string]string{"plan": "pro"}}, old.person(5100000033))
}

func TestFileOfRejectedRowsCanBeMendedAndImported(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(0))
	report := r.report(intoTopic+topic+"&columns=ignore,chat_id,first_name,attribute,status&meaning=5:0:stays&meaning=5:1:left",
		"key,tg,who,Plan,gone\n1,5100000011,Ann,pro,0\n2,@bo,=Bo,\"free, for now\",0\n3,@cy,Cy,pro,1\n4,5100000044,Dee,Secretson,pro,0\nTotal,4\n")
	download := func() string { return string(r.api.get(fmt.Sprintf("/imports/%d/rejections.csv", report.ID)).body) }
	rows, err := csv.NewReader(strings.NewReader(download())).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 5)
	require.Contains(t, rows[1], "free, for now")

	mended := strings.NewReplacer("'@bo", "5100000022", "'@cy", "5100000033").Replace(download())
	again := r.report(intoTopic+topic+"&meaning=8:0:stays&meaning=8:1:left", mended)
	assert.Equal(t, []int{2, 2}, []int{again.Imported, again.Rejected}, "the rows that were not mended stay rejected")
	assert.Equal(t, listedPerson{ChatID: 5100000022, ChatType: "private", FirstName: "=Bo", Attributes: map[string]string{"plan": "free, for now"}}, r.person(5100000022))
	assert.Equal(t, []string{"unsubscribed"}, r.standings(5100000033))

	r.api.call(http.MethodDelete, r.path("/subscribers/5100000044"), nil).ok()
	r.load(intoTopic+topic, "chat_id,name,tg\n@dee,Secretson,5100000044\n")
	assert.NotContains(t, query[string](r.stage, `SELECT string_agg(r::text, '') FROM import_rejections r`), "Secretson")
}
