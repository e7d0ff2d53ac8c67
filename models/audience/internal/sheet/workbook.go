package sheet

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/sluice/models"
)

const (
	tempPattern = "sluice-import-*"
	maxUnpacked = 2 << 30
	// excelize unpacks sheets and shared strings of more than this to disk.
	spillAbove = 1 << 20
	// It keeps every other part in memory, and an index of the shared strings.
	maxInMemory      = 32 << 20
	maxSharedStrings = 256 << 20
)

// Workbook is an open xlsx file. Close it to remove its temporary files.
type Workbook struct {
	dir  string
	file *excelize.File
	open []*excelize.Rows
}

// OpenWorkbook unpacks an xlsx file into a temporary folder.
func OpenWorkbook(file *io.SectionReader) (_ *Workbook, err error) {
	removeLeftovers()
	w := &Workbook{}
	if w.dir, err = os.MkdirTemp("", tempPattern); err != nil {
		return nil, fmt.Errorf("unpack a workbook: %w", err)
	}
	defer func() {
		if err != nil {
			w.Close()
		}
	}()
	path := filepath.Join(w.dir, "import.xlsx")
	if err := copyTo(path, file); err != nil {
		return nil, fmt.Errorf("unpack a workbook: %w", err)
	}
	if err := checkParts(path); err != nil {
		return nil, err
	}
	w.file, err = excelize.OpenFile(path, excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: spillAbove, TmpDir: w.dir})
	if err != nil || len(w.file.GetSheetList()) == 0 {
		return nil, notAWorkbook()
	}
	return w, nil
}

// removeLeftovers clears up after processes that stopped with a workbook open.
func removeLeftovers() {
	dirs, _ := filepath.Glob(filepath.Join(os.TempDir(), tempPattern))
	for _, dir := range dirs {
		if info, err := os.Lstat(dir); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(dir) // It may be another user's.
		}
	}
}

func notAWorkbook() error {
	return models.Invalid("file", "This is not a whole xlsx workbook: it is damaged, or another kind of archive. Save it again as .xlsx or CSV.")
}

func copyTo(path string, file *io.SectionReader) error {
	out, err := os.Create(filepath.Clean(path))
	if err != nil {
		return err
	}
	_, err = io.Copy(out, io.NewSectionReader(file, 0, file.Size()))
	return errors.Join(err, out.Close())
}

// checkParts refuses, before anything is unpacked, a workbook that would not fit.
func checkParts(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return notAWorkbook()
	}
	defer func() { _ = archive.Close() }()
	var unpacked, inMemory, shared uint64
	for _, part := range archive.File {
		name, size := strings.ToLower(part.Name), min(part.UncompressedSize64, maxUnpacked+1)
		unpacked += size
		if name == "xl/sharedstrings.xml" {
			shared += size
		} else if size <= spillAbove || !strings.HasPrefix(name, "xl/worksheets/sheet") {
			inMemory += size
		}
	}
	if unpacked > maxUnpacked || inMemory > maxInMemory || shared > maxSharedStrings {
		return models.Refuse(models.CodeTooLarge,
			"Unpacked, a workbook may take %d GB, of which %d MB of distinct texts and %d MB of pictures and other parts. This one takes more: save the sheet as CSV.",
			maxUnpacked>>30, maxSharedStrings>>20, maxInMemory>>20)
	}
	return nil
}

// Sheets names the sheets that are not hidden.
func (w *Workbook) Sheets() []string {
	var names []string
	for _, name := range w.file.GetSheetList() {
		if visible, _ := w.file.GetSheetVisible(name); visible {
			names = append(names, name)
		}
	}
	return names
}

// Read starts at the top of a sheet.
func (w *Workbook) Read(sheet string) (Reader, error) {
	rows, err := w.file.Rows(sheet)
	if err != nil {
		return nil, notAWorkbook()
	}
	w.open = append(w.open, rows)
	return &sheetReader{rows: rows}, nil
}

// Close is safe on a nil Workbook. The files were only read, so no error matters.
func (w *Workbook) Close() {
	if w == nil {
		return
	}
	for _, rows := range w.open {
		_ = rows.Close()
	}
	if w.file != nil {
		_ = w.file.Close()
	}
	_ = os.RemoveAll(w.dir)
}

type sheetReader struct {
	rows *excelize.Rows
	line int64
}

func (r *sheetReader) Next() (Row, error) {
	for r.rows.Next() {
		r.line++
		// Formatted, a long id would read 1.23E+12.
		cells, err := r.rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return Row{}, notAWorkbook()
		}
		for i, cell := range cells {
			cells[i] = plainNumber(cell)
		}
		if cells = tidy(cells); len(cells) > 0 {
			return Row{Line: r.line, Cells: cells}, nil
		}
	}
	if r.rows.Error() != nil {
		return Row{}, notAWorkbook()
	}
	return Row{}, io.EOF
}

// Google Sheets and Java programs store 123456789 as 1.23456789E8, with every
// digit. The rounded form that a spreadsheet displays has a plus sign.
var storedExponent = regexp.MustCompile(`^-?\d\.\d+E\d\d?$`)

func plainNumber(cell string) string {
	if !strings.Contains(cell, "E") || !storedExponent.MatchString(cell) {
		return cell
	}
	number, _ := strconv.ParseFloat(cell, 64) // The pattern admits only numbers.
	return strconv.FormatFloat(number, 'f', -1, 64)
}
