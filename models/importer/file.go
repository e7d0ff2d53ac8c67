package importer

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
	"example.com/sluice/models/internal/blob"
)

const (
	sampleRows = 200
	// Enough for sampleRows of any usual width.
	sampleBytes = 1 << 20
	// sampleMemory ends a sample of huge rows early.
	sampleMemory = 2 << 20
)

// importFile is an import's file, as it was uploaded or as an erasure has rewritten it.
type importFile struct {
	*io.SectionReader
	rewritten bool
	// clears says that an empty cell clears a value, so that even a column of nothing else counts.
	clears bool
}

func (s *Store) openFile(ctx context.Context, imp Import) (importFile, error) {
	file, err := blob.Open(ctx, s.db, imp.BlobID)
	return importFile{SectionReader: file, rewritten: imp.Rewritten, clears: imp.Mode == ModeMirror}, err
}

func (s *Store) openBook(ctx context.Context, imp Import) (sheet.Book, error) {
	file, err := s.openFile(ctx, imp)
	if err != nil {
		return nil, err
	}
	return file.book(imp.Layout)
}

func (f importFile) book(layout Layout) (sheet.Book, error) {
	switch {
	case f.rewritten && layout.Format == FormatWorkbook:
		return sheet.RowStore{File: f.SectionReader, Names: layout.Sheets}, nil
	case f.rewritten:
		return sheet.RowStore{File: f.SectionReader, Names: []string{""}}, nil
	case layout.Format == FormatText:
		return sheet.TextFile{File: f.SectionReader, Separator: layout.Separator, Encoding: layout.Encoding, Exact: layout.Export}, nil
	case layout.Format == FormatWorkbook:
		return sheet.OpenWorkbook(f.SectionReader, layout.Export)
	default:
		return sheet.JSONFile{File: f.SectionReader, Encoding: layout.Encoding, ByLine: layout.Format == FormatJSONLines}, nil
	}
}

// detect reads the top of a file. For a workbook it takes the named sheet or,
// given no name, the one that holds a list.
func (f importFile) detect(known Layout, mapping Mapping) (Layout, error) {
	workbook, err := sheet.IsWorkbook(f)
	var best guess
	switch {
	case err != nil:
	case workbook || known.Format == FormatWorkbook:
		best, err = f.guessWorkbook(known.Sheets, mapping.Sheet)
	case f.rewritten:
		err = models.Conflict("A person was erased from this file, so it cannot be read in another encoding. Discard it, and upload it again.")
	default:
		best, err = f.guessText(mapping.Encoding)
	}
	switch {
	case err != nil:
		return Layout{}, err
	case len(best.Columns) == 0 && mapping.Sheet != "" && best.Format == FormatWorkbook:
		return Layout{}, models.Invalid("sheet", "The sheet %q has no rows.", mapping.Sheet)
	case len(best.Columns) == 0:
		return Layout{}, models.Invalid("file", "The file has no rows.")
	case len(best.Columns) > maxColumns:
		return Layout{}, models.Invalid("file", "The file has more than %d columns, which is the limit.", maxColumns)
	}
	return best.Layout, nil
}

func (f importFile) guessText(encoding string) (g guess, err error) {
	top := io.NewSectionReader(f, 0, sampleBytes)
	text, err := sheet.Decode(top, encoding)
	if err != nil {
		return g, err
	}
	read, err := io.ReadAll(text)
	if err != nil {
		return g, err
	}
	head := string(read)
	if f.Size() > sampleBytes {
		// The cut may have gone through a character.
		head = strings.TrimRightFunc(head, func(r rune) bool { return r == utf8.RuneError })
	}
	if firstLine, _, _ := strings.Cut(head, "\n"); strings.ContainsRune(firstLine, 0) || strings.Count(head, "\x00") > len(head)/1000+1 {
		return g, models.Invalid("file", `This is not UTF-8 text or an xlsx workbook. Save the list as "CSV UTF-8" or xlsx.`)
	}
	if isJSON, byLine := sheet.IsJSON(head); isJSON {
		file := sheet.JSONFile{File: f.SectionReader, Encoding: encoding, ByLine: byLine, KeepsEmptyKey: f.keepsEmptyKey}
		g, err = guessJSON(file, strings.HasPrefix(strings.TrimSpace(head), "{"))
	} else {
		g, err = guessDelimited(sheet.TextFile{File: top, Encoding: encoding}, head)
	}
	if g.Encoding = encoding; encoding == "" && !utf8.ValidString(head) {
		g.ask(AsksEncoding, i18n.T(`The file is not UTF-8 text, and Sluice does not guess its encoding. Save it as "CSV UTF-8" or xlsx, or say which encoding it has.`))
	}
	return g, err
}

// keepsEmptyKey leaves out a key that would only rival the one with the chat ids.
func (f importFile) keepsEmptyKey(key string) bool {
	return f.clears && len(chatIDColumns([]string{key})) == 0
}

func guessDelimited(file sheet.TextFile, head string) (best guess, err error) {
	separators := []string{",", ";", "\t", "|"}
	if i := slices.IndexFunc(separators, func(s string) bool { return sheet.QuotedWith(s, head, sampleRows) }); i >= 0 {
		separators = separators[i : i+1]
	}
	for i, separator := range separators {
		file.Separator = separator
		rows, err := sample(file, "")
		if err == nil && i == 0 {
			err = refuseSQL(rows)
		}
		if err != nil {
			return best, err
		}
		if g := guessLayout(rows); i == 0 || g.betterThan(best) {
			best, best.Separator, best.Format = g, separator, FormatText
		}
	}
	return best, nil
}

func guessJSON(file sheet.JSONFile, beginsWithObject bool) (g guess, err error) {
	rows, err := sample(file, "")
	if err != nil {
		return g, err
	}
	var keys []string
	// A file that begins with neither keys nor ids is no list, and not worth reading to its end.
	namesChat := func(row sheet.Row) bool { return slices.ContainsFunc(row.Cells, isChatID) }
	if len(rows) < sampleRows || slices.ContainsFunc(rows, namesChat) || file.HasKeys(len(rows)) {
		if keys, err = file.Keys(MaxRows); err != nil {
			return g, err
		}
	}
	if len(keys) > 0 {
		g = guessColumns(keys, rows)
	} else {
		g = guessLayout(rows)
	}
	if beginsWithObject && len(rows) == 1 && !g.isOnePerson(rows[0]) {
		return g, models.Invalid("file", "The JSON holds one object, and not a list of people. %s", sheet.NotAList)
	}
	if g.Format = FormatJSON; file.ByLine {
		g.Format = FormatJSONLines
	}
	return g, nil
}

// isOnePerson tells a lone record from an object that wraps a list, and whose "id" may be the list's own.
func (l Layout) isOnePerson(row sheet.Row) bool {
	if _, err := l.chatIDOf(row); err != nil {
		return false
	}
	return l.Columns[l.idColumn()].headedSurely() || !slices.ContainsFunc(row.Cells, func(cell string) bool {
		first, _, several := strings.Cut(cell, ", ")
		return strings.HasPrefix(cell, "{") || several && longNumber.MatchString(first)
	})
}

func (f importFile) guessWorkbook(knownSheets []string, sheetName string) (best guess, err error) {
	workbook, err := f.book(Layout{Format: FormatWorkbook, Sheets: knownSheets})
	if err != nil {
		return best, err
	}
	names := workbook.Sheets()
	if sheetName != "" && !slices.Contains(names, sheetName) {
		return best, models.Invalid("sheet", "The workbook has no sheet %.64q. It has %q.", sheetName, names)
	}
	var lists []string
	for _, name := range names {
		if sheetName != "" && name != sheetName {
			continue
		}
		rows, err := sample(workbook, name)
		if err != nil {
			return best, err
		}
		g := guessLayout(rows)
		if g.ids > 0 && g.idColumn() >= 0 {
			lists = append(lists, name)
		}
		if len(best.Columns) == 0 || g.betterThan(best) {
			best, best.Sheet = g, name
		}
	}
	best.Format, best.Sheets = FormatWorkbook, names
	if len(lists) > 1 {
		best.ask(AsksSheet, i18n.T("The sheets %q and %q both hold a list, and only one can be read.", lists[0], lists[1]))
	}
	return best, nil
}

// sample reads the first rows and, if those are hidden, a few that show.
func sample(book sheet.Book, sheetName string) (rows []sheet.Row, err error) {
	reader, err := book.Read(sheetName)
	for shown, size := 0, 0; err == nil && size < sampleMemory && (len(rows) < sampleRows || shown <= samplesShown); {
		var row sheet.Row
		if row, err = reader.Next(); err != nil || row.Erased || row.Hidden && len(rows) >= sampleRows {
			continue
		}
		size += row.Size()
		// That is enough to tell that a row is too wide.
		row.Cells = row.Cells[:min(len(row.Cells), sheet.MaxCells)]
		if rows = append(rows, row); !row.Hidden {
			shown++
		}
	}
	if errors.Is(err, io.EOF) {
		return rows, nil
	}
	return rows, err
}
