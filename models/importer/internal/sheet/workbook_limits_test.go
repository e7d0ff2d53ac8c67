package sheet

import (
	"archive/zip"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sheetOf(rows string) map[string]string {
	return map[string]string{"xl/list.xml": `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`}
}

func TestWorkbookThatWouldBlowUpIsRefusedWithItsLimit(t *testing.T) {
	t.Parallel()
	const texts, styles, list = "xl/sharedStrings.xml", "xl/styles.xml", "xl/workbook.xml"
	repeated := sheetOf(`<row>` + strings.Repeat(`<c t="s"><v>0</v></c>`, 50) + `</row>`)
	repeated[texts] = `<sst><si><t>` + strings.Repeat("x", 100_000) + `</t></si></sst>`
	filler := strings.Repeat(" ", 1000)
	manyParts := map[string]string{}
	for i := range 2500 {
		manyParts[strconv.Itoa(i)+strings.Repeat("x", 1000)] = ""
	}
	for name, c := range map[string]struct {
		method uint16
		parts  map[string]string
		want   error
	}{
		"PackedRows":   {zip.Deflate, sheetOf(strings.Repeat(`<row/>`+filler, 10_000)), errFiller},
		"PackedTexts":  {zip.Deflate, map[string]string{texts: `<sst>` + strings.Repeat(`<a/>`+filler, 10_000) + `<si/></sst>`}, errFiller},
		"PackedStyles": {zip.Deflate, map[string]string{styles: `<s><cellXfs>` + strings.Repeat(`<xf/>`+filler, 10_000) + `</cellXfs></s>`}, errFiller},
		"LongCell":     {zip.Store, sheetOf(`<row><c><v>` + strings.Repeat("1", maxCellBytes+1) + `</v></c></row>`), errTooLarge},
		"HugeCell":     {zip.Deflate, sheetOf(`<row><c><v>` + strings.Repeat("1", 2*maxToken) + `</v></c></row>`), errTooLarge},
		"LongText":     {zip.Store, map[string]string{texts: `<sst><si><t>` + strings.Repeat("x", maxCellBytes+1) + `</t></si></sst>`}, errTooLarge},
		"LongRow":      {zip.Store, sheetOf(`<row>` + strings.Repeat(`<c r="A1" s="0"/>`+filler, 5000) + `</row>`), errTooLarge},
		"RepeatedText": {zip.Store, repeated, errTooLarge},
		"Attributes":   {zip.Store, map[string]string{styles: `<s` + strings.Repeat(` attribute=""`, 90_000) + `/>`}, errTooLarge},
		"Nesting":      {zip.Store, map[string]string{styles: strings.Repeat(`<s>`, 2000) + strings.Repeat(`</s>`, 2000)}, errTooLarge},
		"Styles":       {zip.Store, map[string]string{styles: `<s>` + strings.Repeat(`<xf/>`, maxStyles+1) + `</s>`}, errManyStyles},
		"Sheets":       {zip.Store, map[string]string{list: `<w><sheets>` + strings.Repeat(`<sheet id="a"/>`, maxSheets+1) + `</sheets></w>`}, errManySheets},
		"Parts":        {zip.Store, manyParts, errManyParts},
	} {
		book, err := openParts(t, c.method, c.parts)
		if err == nil {
			err = Each(book, func(string, Row) error { return nil })
		}
		require.ErrorIs(t, err, c.want, name)
	}
}

func TestListWithALongRepeatedValueIsReadHoweverWellItPacks(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&rows, `<row><c><v>%d</v></c><c t="inlineStr"><is><t>%s</t></is></c></row>`, 5100000000+i, strings.Repeat("We agreed. ", 300))
	}
	book, err := openParts(t, zip.Deflate, sheetOf(rows.String()))
	require.NoError(t, err)
	require.NotEmpty(t, book.unpacking.dense)
	read := 0
	require.NoError(t, Each(book, func(string, Row) error {
		read++
		return nil
	}))
	assert.Equal(t, 3000, read)
}

func TestManyTextsLeaveMemoryIfThereIsATemporaryFolder(t *testing.T) {
	const count = 900
	text := func(i int) string { return strconv.Itoa(i) + strings.Repeat("x", 10_000) }
	var texts strings.Builder
	for i := range count {
		texts.WriteString(`<si><t>` + text(i) + `</t></si>`)
	}
	for folder, usable := range map[string]bool{t.TempDir(): true, filepath.Join(t.TempDir(), "missing"): false} {
		t.Setenv("TMPDIR", folder)
		book, err := openParts(t, zip.Store, map[string]string{"xl/sharedStrings.xml": `<sst>` + texts.String() + `</sst>`})
		require.NoError(t, err)
		for i := count - 1; i >= 0; i-- {
			got, err := book.texts.at(strconv.Itoa(i))
			require.NoError(t, err)
			require.Equal(t, text(i), got)
		}
		assert.Equal(t, usable, len(book.texts.texts.recent) < spoolMemory)
	}
}

func TestCellFarBesideAListTakesNoRoom(t *testing.T) {
	t.Parallel()
	row, err := oneSheet(t, "", "General", `<row><c><v>1</v></c><c r="XFD1"><v>2</v></c></row>`).Next()
	require.NoError(t, err)
	assert.Len(t, row.Cells, MaxCells)
}

func TestTextsAreReadOnlyAsFarAsCellsAsk(t *testing.T) {
	t.Parallel()
	parts := sheetOf(`<row><c t="s"><v>0</v></c></row><row><c t="s"><v>50000</v></c></row><row><c t="s"><v>50001</v></c></row>`)
	parts["xl/sharedStrings.xml"] = `<sst>` + strings.Repeat(`<si><t>a</t></si>`, 50_000) + `<si><t>last</t></si><si><t>a & b</t></si></sst>`
	book, err := openParts(t, zip.Store, parts)
	require.NoError(t, err)
	reader, err := book.Read("List")
	require.NoError(t, err)
	_, err = reader.Next()
	require.NoError(t, err)
	assert.Less(t, book.texts.count(), 50_000)

	row, err := reader.Next()
	require.NoError(t, err)
	assert.Equal(t, []string{"last"}, row.Cells)
	_, err = reader.Next()
	require.ErrorContains(t, err, "damaged at row 3")
}
