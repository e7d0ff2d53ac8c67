package importer

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"example.com/sluice/models"
	"example.com/sluice/models/importer/internal/sheet"
	"example.com/sluice/models/subscriber"
)

// readFile reads a file's first chunk as an import without questions would.
func readFile(data, sheetName string) (chunk, error) {
	file := importFile{SectionReader: io.NewSectionReader(strings.NewReader(data), 0, int64(len(data)))}
	imp := Import{Status: StatusRunning, Mode: ModeAdd, TopicID: 1, Topic: "news", CreatedAt: uploadedAt, zone: eastZone}
	var err error
	if imp.Layout, err = file.mapped(imp, Mapping{Sheet: sheetName}); err == nil {
		err = imp.Layout.check()
	}
	if err != nil {
		return chunk{}, err
	}
	rows, err := file.rows(imp.Layout)
	if err != nil {
		return chunk{}, err
	}
	ch, err := rows.nextChunk(imp, firstChunkRows)
	for i := range ch.entries {
		ch.entries[i].line = 0
	}
	return ch, err
}

func (ch chunk) rejected() []Remark {
	return slices.DeleteFunc(slices.Clone(ch.remarks), func(r Remark) bool { return r.Kind != RowRejected })
}

// workbook has a sheet for each table, named Sheet1 and so on.
func workbook(t testing.TB, tables ...[][]any) string {
	t.Helper()
	file := excelize.NewFile()
	for i, table := range tables {
		name := fmt.Sprintf("Sheet%d", i+1)
		_, err := file.NewSheet(name)
		require.NoError(t, err)
		for line, cells := range table {
			require.NoError(t, file.SetSheetRow(name, fmt.Sprintf("A%d", line+1), &cells))
		}
	}
	data, err := file.WriteToBuffer()
	require.NoError(t, err)
	return data.String()
}

const cleanFile = "chat_id,first_name,language,plan\n123456789,Анна,ru,pro\n-1001234567890,\"Bo, Jr.\",pt-br,\n5000000001,,,free\n"

func TestMessyFilesReadAsTheCleanOne(t *testing.T) {
	t.Parallel()
	want := []entry{
		{chatID: 123456789, firstName: "Анна", language: "ru", attributes: subscriber.Attributes{"plan": "pro"}},
		{chatID: -1001234567890, firstName: "Bo, Jr.", language: "pt-br"},
		{chatID: 5000000001, attributes: subscriber.Attributes{"plan": "free"}},
	}
	separated := func(by string) string { return strings.NewReplacer(`"Bo, Jr."`, "Bo, Jr.", ",", by).Replace(cleanFile) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(separated("\t"))
	require.NoError(t, err)
	_, body, _ := strings.Cut(cleanFile, "\n")

	for name, file := range map[string]string{
		"Clean":          cleanFile,
		"ByteOrderMark":  "\ufeff" + cleanFile,
		"Semicolons":     "sep=;\n" + separated(";"),
		"UTF16Tabs":      utf16,
		"CRLF":           strings.ReplaceAll(cleanFile, "\n", "\r\n"),
		"BareCR":         strings.ReplaceAll(cleanFile, "\n", "\r"),
		"NoLastLineEnd":  strings.TrimSpace(cleanFile),
		"HeaderSpelling": " Chat ID ,First-Name,LANGUAGE_CODE,Plan\n" + body,
		"Titles":         "Subscribers, by id\nTotal,3\nExported,20260101\n\n,,,\n" + cleanFile,
		"EmptyRows":      strings.ReplaceAll(cleanFile, "\n", ",,\n\n ,,, \n"),
		"Padding":        "chat_id, first_name, language, plan\n\u00a0123456789 , \"Анна\" , RU, pro\n-1001234567890, \"Bo, Jr.\", pt_BR,\n5000000001\t,,, free\n",
		"Pandas":         ",telegram_id,name,lang,plan\n0,123456789.0,Анна,ru,pro\n1,-1001234567890.0,\"Bo, Jr.\",pt-br,\n2,5000000001.0,,None,free\n",
		"KeptAsText":     strings.NewReplacer("\n123456789", "\n'123456789", "5000000001", `"=""5000000001"""`).Replace(cleanFile),
		"Psql":           " chat_id | first_name | language | plan\n---------+---+---+---\n 123456789 | Анна | ru | pro\n -1001234567890 | Bo, Jr. | pt-br | NULL\n 5000000001 | \\N | | free\n",
		"Workbook": workbook(t, [][]any{{"Read me"}}, [][]any{
			{"Subscribers"}, {}, {"Chat ID", "First name", "Language", "Plan"},
			{"1.23456789E8", "Анна", "ru", "pro"}, {}, {-1001234567890, "Bo, Jr.", "pt-br"}, {5000000001.0, nil, nil, "free"},
		}),
	} {
		ch, err := readFile(file, "")
		require.NoError(t, err, name)
		assert.Equal(t, want, ch.entries, name)
		assert.Empty(t, ch.rejected(), name)
	}
}

func TestListsWithoutAHeader(t *testing.T) {
	t.Parallel()
	for file, rejected := range map[string]int{
		"123456\n-789012\n":                  0,
		"My list, 2026\n\n123456\r\n-789012": 0,
		"@someone\n123456\n-789012\n":        1,
		"123456\n1,234,567\n-789012\n":       1,
		"123456,Budi,id\n-789012,Sri,id\n":   0,
	} {
		ch, err := readFile(file, "")
		require.NoError(t, err, file)
		assert.Equal(t, []int64{123456, -789012}, chatIDsOf(ch.entries), file)
		assert.Len(t, ch.rejected(), rejected, file)
	}
}

func TestBadRowIsRejectedAloneWithItsLineAndReason(t *testing.T) {
	t.Parallel()
	for row, reason := range map[string]string{
		"@someone":                          "username",
		"someone":                           "username",
		"+15550100":                         "phone",
		"1.23457E+11":                       "rounded",
		"123.000":                           "whole number",
		"1 234 567":                         "whole number",
		"00123":                             "leading zeros",
		"0":                                 "never 0",
		"9007199254740993":                  "this size",
		",Ann":                              "missing",
		`13,"Ann`:                           "never closed",
		"13,Ann,Lee,en,UTC":                 "shifted",
		"13," + strings.Repeat("a", 999999): "64 KB",
	} {
		ch, err := readFile("chat_id,name,language,timezone\n11,\"Two\nlines\"\n"+row+"\n12,\"Bo\"\n14,Cy \"the\" Third\n", "")
		require.NoError(t, err, reason)
		assert.Equal(t, []int64{11, 12, 14}, chatIDsOf(ch.entries), reason)
		require.Len(t, ch.rejected(), 1, reason)
		assert.EqualValues(t, 4, ch.rejected()[0].Line, reason)
		assert.Contains(t, ch.rejected()[0].Reason, reason)
	}
}

func TestUnclearFileIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	twoLists := workbook(t, [][]any{{"chat_id"}, {11}}, [][]any{{"chat_id"}, {12}})
	for file, cause := range map[string]string{
		"":                               "no rows",
		"username\nann\nbo\n":            "cannot write to a username",
		"@ann\n@bo\n":                    "cannot write to a username",
		"name,city\nAnn,Oslo\n":          "No column holds chat ids",
		"chat_id,Chat ID\n11,12\n":       "Either",
		"123456,789012\n345678,901234\n": "Either column 1 or column 2",
		"order,name\n123456,Ann\n":       "or something else",
		"phone\n15550100123\n":           "or something else",
		"id,name\n1,Ann\n2,Bo\n":         "row numbers",
		"\x89PNG\x00\x00":                "not UTF-8 text",
		"\xd0\xcf\x11\xe0":               ".xls",
		twoLists:                         "both hold a list",
		twoLists[:500]:                   "damaged",
		"[" + strings.Repeat("{},", 300) + "broken":                   "No column holds chat ids",
		strings.Repeat("a,", 30_000):                                  "more than 200 columns",
		strings.Repeat(`{"a":`, 600) + "1" + strings.Repeat("}", 600): "longer than the limit of 1024 bytes",
	} {
		_, err := readFile(file, "")
		require.ErrorContains(t, err, cause)
		assert.NotEmpty(t, models.CodeOf(err), cause)
	}
	ch, err := readFile(twoLists, "Sheet2")
	require.NoError(t, err)
	assert.Equal(t, []int64{12}, chatIDsOf(ch.entries))
}

func TestHugeRowsEndASampleAndAChunkEarly(t *testing.T) {
	wide := "[" + strings.Repeat("0,", 20_000) + "0]\n"
	text := "[5100000011]\n" + strings.Repeat(wide, 50)
	file := importFile{SectionReader: io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))}
	layout := Layout{Format: FormatJSONLines, Columns: []Column{{Field: FieldChatID}}}
	book, err := file.book(layout)
	require.NoError(t, err)
	sampled, err := sample(book, "")
	require.NoError(t, err)
	assert.Less(t, len(sampled), 10)

	rows, err := file.rows(layout)
	require.NoError(t, err)
	ch, err := rows.nextChunk(Import{Layout: layout}, firstChunkRows)
	require.NoError(t, err)
	assert.Less(t, ch.end, int64(10))
}

type panickingReader struct{}

func (panickingReader) Next() (sheet.Row, error) { panic("a bug") }

// Reading ahead has a goroutine of its own, where a panic would end the process.
func TestPanicWhileReadingAheadIsARefusal(t *testing.T) {
	w := worker{rows: &rowCursor{reader: panickingReader{}}}
	err := w.read(Import{}).err
	require.ErrorIs(t, err, models.ErrPanic)
	assert.Equal(t, models.CodeInvalid, models.CodeOf(err))
}

func FuzzImportFile(f *testing.F) {
	for _, seed := range []string{cleanFile, "Title\n\nid;name\r11;\"a\n\"\"b\"\r", "\xff\xfe1\x002\x00", "11\n@a\n\"", `[{"id": 5100000011, "a": {"b": [1]}}, 7]`, workbook(f, [][]any{{"chat_id"}, {11}})} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		ch, err := readFile(file, "")
		if err != nil {
			require.NotEmpty(t, models.CodeOf(err), "a bad file is a refusal, not a fault: %v", err)
			return
		}
		storable := func(text string) { require.Equal(t, models.Storable(text, len(text)), text) }
		for _, e := range ch.entries {
			require.True(t, models.PossibleChatID(e.chatID))
			storable(e.firstName + e.lastName + e.username + e.language + e.timezone + e.quietHours + fmt.Sprint(e.attributes))
		}
		line := int64(0)
		for _, rejection := range ch.rejected() {
			require.Greater(t, rejection.Line, line)
			line = rejection.Line
			storable(rejection.Value + rejection.Reason)
		}
	})
}

// BenchmarkReadMillion is an import without its database.
func BenchmarkReadMillion(b *testing.B) {
	var list strings.Builder
	list.WriteString("chat_id,first_name,language,plan\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&list, "%d,%s,en,pro\n", 5100000011+7*i, []string{"Ann", "Анна", "Maximilian", `"Bo, Jr."`}[i%4])
	}
	for b.Loop() {
		file := importFile{SectionReader: io.NewSectionReader(strings.NewReader(list.String()), 0, int64(list.Len()))}
		imp := Import{Mode: ModeAdd, TopicID: 1, Topic: "news"}
		var err error
		imp.Layout, err = file.mapped(imp, Mapping{})
		require.NoError(b, err)
		rows, err := file.rows(imp.Layout)
		require.NoError(b, err)
		read := 0
		for ch := (chunk{}); !ch.last; read += len(ch.entries) {
			ch, err = rows.nextChunk(imp, firstChunkRows)
			require.NoError(b, err)
		}
		require.Equal(b, 1_000_000, read)
	}
}
