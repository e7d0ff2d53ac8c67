package sheet

import (
	"bytes"
	"context"
	"fmt"
	"net/http"

	"github.com/xuri/excelize/v2"

	"example.com/sluice/models"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/scratch"
)

// A workbook is packed in memory, unlike a CSV file.
const maxWorkbookRows = 250_000

// SendWorkbook is Send as xlsx. Every cell is text, so a spreadsheet neither
// rounds a long id nor takes anything for a formula.
func (d Download[T]) SendWorkbook(ctx context.Context, w http.ResponseWriter) error {
	// excelize spills a large sheet to a named file. With no usable temporary folder it stays in memory.
	var options excelize.Options
	if dir, err := scratch.NewDir(); err == nil {
		defer dir.Close()
		options.TmpDir = dir.Path()
	}
	file := excelize.NewFile(options)
	defer func() { _ = file.Close() }() // It only removes temporary files.
	out, err := file.NewStreamWriter(file.GetSheetName(0))
	if err == nil {
		err = out.SetColWidth(1, len(d.Headings), 18)
	}
	if err == nil {
		err = d.fill(ctx, out)
	}
	var packed *bytes.Buffer
	if err == nil {
		packed, err = heavy.Continue(ctx, heavy.Exports, func(context.Context) (*bytes.Buffer, error) { return file.WriteToBuffer() })
	}
	if err != nil {
		return fmt.Errorf("make %s: %w", d.Filename, err)
	}
	d.setHeaders(w, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
	if _, err := packed.WriteTo(w); err != nil {
		return fmt.Errorf("send %s: %w", d.Filename, err)
	}
	return nil
}

func (d Download[T]) fill(ctx context.Context, out *excelize.StreamWriter) error {
	line := 0
	add := func(cells []string) error {
		values := make([]any, len(cells))
		for i, cell := range cells {
			values[i] = cell
		}
		line++
		return out.SetRow(fmt.Sprintf("A%d", line), values)
	}
	if err := add(d.Headings); err != nil {
		return err
	}
	for after := ""; line <= maxWorkbookRows; {
		next, err := d.readPage(ctx, after, add)
		if err != nil {
			return err
		}
		if after = next; after == "" {
			return out.Flush()
		}
	}
	return models.Refuse(models.CodeTooLarge, "A workbook takes up to %d rows. Narrow the list, or export it as CSV.", maxWorkbookRows)
}
