package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"io"
	"maps"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// oneSheet is a workbook whose style 1 has the format, given as a code or a built-in number.
func oneSheet(t *testing.T, properties, format, rows string) Reader {
	t.Helper()
	id, codes := format, ""
	if n, err := strconv.Atoi(format); err != nil || n == 0 {
		id, codes = "164", fmt.Sprintf(`<numFmts><numFmt numFmtId="164" formatCode="%s"/></numFmts>`, html.EscapeString(format))
	}
	book, err := openParts(t, zip.Deflate, map[string]string{
		"xl/workbook.xml": `<workbook xmlns:r="r"><workbookPr ` + properties + `/><sheets><sheet name="List" r:id="a"/></sheets></workbook>`,
		"xl/styles.xml":   `<styleSheet>` + codes + `<cellXfs><xf/><xf numFmtId="` + id + `"/></cellXfs></styleSheet>`,
		"xl/list.xml":     `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
	})
	require.NoError(t, err)
	reader, err := book.Read("List")
	require.NoError(t, err)
	return reader
}

// openParts opens a workbook of one sheet, List, with some of its parts replaced.
func openParts(t *testing.T, method uint16, replaced map[string]string) (*Workbook, error) {
	t.Helper()
	parts := map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook xmlns:r="r"><sheets><sheet name="List" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="/xl/list.xml"/>
			<Relationship Type="x/styles" Target="styles.xml"/><Relationship Type="x/sharedStrings" Target="sharedStrings.xml"/></Relationships>`,
		"xl/sharedStrings.xml": `<sst><si><r><t>山</t></r><r><t>田</t></r><rPh><t>ヤマダ</t></rPh></si><si><t>a_x000A_b</t></si></sst>`,
		"xl/list.xml":          `<worksheet><sheetData><row><c t="s"><v>0</v></c></row></sheetData></worksheet>`,
	}
	maps.Copy(parts, replaced)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		require.NoError(t, err)
		_, err = io.WriteString(part, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return OpenWorkbook(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), false)
}

func shownCell(t *testing.T, properties, format, cell string) string {
	t.Helper()
	row, err := oneSheet(t, properties, format, `<row><c><v>1</v></c>`+cell+`</row>`).Next()
	require.NoError(t, err)
	return row.Cell(1)
}

func TestNumberReadsAsItsCellShowsIt(t *testing.T) {
	t.Parallel()
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	for _, c := range []struct{ format, stored, want string }{
		{"General", "0.30000000000000004", "0.3"},
		{"General", "1.23456789E8", "123456789"},
		{"General", "1.5E-7", "0.00000015"},
		{"General", "-1001234567890", "-1001234567890"},
		{`General" kg"`, "-2.5", "-2.5 kg"},
		{"49", "421", "421"},
		{"0", "2.5", "3"},
		{"9", "0.15", "15%"},
		{"9", "7.0000000000000007E-2", "7%"},
		{"0.0%", "-0.1255", "-12.6%"},
		{"00000", "421", "00421"},
		{"000-0000", "1000001", "100-0001"},
		{"2", "1.005", "1.01"},
		{"2", "-0.001", "0.00"},
		{"0.##", "1.5", "1.5"},
		{"3", "1234567", "1,234,567"},
		{"4", "-1234.5", "-1,234.50"},
		{"7", "19.9", "$19.90"},
		{"39", "-5", "(5.00)"},
		{"11", "12345", "1.23E+04"},
		{"12", "1.5", "1 1/2"},
		{`#,##0.00\ "₽"`, "1990", "1,990.00 ₽"},
		{`#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]`, "-9.5", "-9.50 €"},
		{`[$¥-411]#,##0`, "1200", "¥1,200"},
		{`[$USD]\ 0.00`, "3", "USD 3.00"},
		{accounting, "1234.5", "$1,234.50"},
		{accounting, "-3", "$(3.00)"},
		{accounting, "0", "$-"},
		{`0" days"`, "30", "30 days"},
		{`"SALE-"0000`, "42", "SALE-0042"},
		{`#,##0,"K"`, "25000", "25K"},
		{`"Yes";;"No"`, "1", "Yes"},
		{`"Yes";;"No"`, "0", "No"},
		{`0;-0;`, "0", ""},
		{`[<=9999999]###\-####;\(###\)\ ###\-####`, "5550100", "555-0100"},
		{`[<=9999999]###\-####;\(###\)\ ###\-####`, "2125550100", "(212) 555-0100"},
		{"14", "46387", "2026-12-31"},
		{"14", "46387.75", "2026-12-31"},
		{"14", "0", ""},
		{"14", "59", "1900-02-28"},
		{"31", "46387", "2026-12-31"},
		{`[$-419]d\ mmmm\ yyyy\ "г.";@`, "46387", "2026-12-31"},
		{`yyyy"年"m"月"d"日"`, "46387", "2026-12-31"},
		{"DD.MM.YYYY", "46387", "2026-12-31"},
		{"22", "46387.395833333328", "2026-12-31T09:30"},
		{"yyyy-mm-dd hh:mm:ss", "46387.396006944444", "2026-12-31T09:30:15"},
		{"yyyy-mm-dd hh:mm:ss", "46387", "2026-12-31"},
		{"18", "0.75", "18:00"},
		{"h:mm:ss AM/PM", "0", "00:00:00"},
		{"[h]:mm", "1.5", "36:00"},
	} {
		assert.Equal(t, c.want, shownCell(t, "", c.format, `<c s="1"><v>`+c.stored+`</v></c>`), "%s as %s", c.stored, c.format)
	}
	assert.Equal(t, "2026-12-31", shownCell(t, `date1904="1"`, "14", `<c s="1"><v>44925</v></c>`))
}

func TestOtherCellsReadAsTheyShow(t *testing.T) {
	t.Parallel()
	for cell, want := range map[string]string{
		`<c t="b"><v>1</v></c>`:                           "TRUE",
		`<c t="b"><f>1=2</f><v>0</v></c>`:                 "FALSE",
		`<c t="e"><f>NA()</f><v>#N/A</v></c>`:             "",
		`<c t="str"><f>A1&amp;"x"</f><v>1x</v></c>`:       "1x",
		`<c t="str"><f>""</f><v></v></c>`:                 "",
		`<c><f>A1*2</f><v/></c>`:                          Uncalculated,
		`<c t="s"><v>0</v></c>`:                           "山田",
		`<c t="s"><v>1</v></c>`:                           "a\nb",
		`<c t="inlineStr"><is><t>1.50E3</t></is></c>`:     "1.50E3",
		`<c t="inlineStr" s="1"><is><t>007</t></is></c>`:  "No. 007",
		`<c t="d"><v>2026-12-31T00:00:00.000Z</v></c>`:    "2026-12-31",
		`<c r="C1" t="inlineStr"><is><t>far</t></is></c>`: "",
	} {
		assert.Equal(t, want, shownCell(t, "", `"No. "@`, cell), cell)
	}
}

func TestFormattedNumberKeepsItsDigitsForAnID(t *testing.T) {
	t.Parallel()
	row, err := oneSheet(t, "", "11", `<row r="7"><c s="1"><v>5100015849</v></c></row>`).Next()
	require.NoError(t, err)
	assert.Equal(t, Row{Line: 7, Cells: []string{"5.10E+09"}, Numbers: []string{"5100015849"}}, row)
}

func TestBrokenSheetIsNotTakenForItsEnd(t *testing.T) {
	t.Parallel()
	reader := oneSheet(t, "", "General", `<row><c><v>1</v></c></row><row><c t="str"><v>a & b</v></c></row>`)
	_, err := reader.Next()
	require.NoError(t, err)
	_, err = reader.Next()
	require.ErrorContains(t, err, "damaged at row 2")
}

func TestRowIsSeenAsAPersonSeesIt(t *testing.T) {
	t.Parallel()
	reader := oneSheet(t, "", "General", `<row><c t="e"><v>#N/A</v></c></row><row ht="0.0"><c><v>1</v></c></row>`)
	for _, want := range []Row{{Line: 1, Cells: []string{"#N/A"}}, {Line: 2, Cells: []string{"1"}, Hidden: true}} {
		row, err := reader.Next()
		require.NoError(t, err)
		assert.Equal(t, want, row)
	}
}
