// Package sheet streams CSV downloads that are safe to open in a spreadsheet.
package sheet

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/heavy"
)

const rowsPerRead = 1000

// Download describes a file with a row for each item of a list.
type Download[T any] struct {
	Filename string
	Headings []string
	Read     func(context.Context, models.PageRequest) (models.Page[T], error)
	Row      func(T) []string
}

// Send writes the list a page at a time. A page is read and formatted in a turn of the queue, and sent after it, so a slow
// client holds only that page's bytes: no turn, connection or transaction. If the first page is refused, nothing has been written.
func (d Download[T]) Send(ctx context.Context, w http.ResponseWriter) error {
	for after := ""; ; {
		// A buffer for each page, so that an export which waits for its turn holds none.
		var unsent bytes.Buffer
		out := csv.NewWriter(&unsent)
		add := func(row []string) error { return out.Write(defuse(row)) }
		if after == "" {
			// Excel needs the byte order mark to read UTF-8.
			unsent.WriteString("\uFEFF")
			if err := add(d.Headings); err != nil {
				return err
			}
		}
		next, err := d.readPage(ctx, after, add)
		if err != nil {
			return err
		}
		if after == "" {
			d.setHeaders(w, "text/csv; charset=utf-8")
		}
		out.Flush()
		if _, err := unsent.WriteTo(w); err != nil {
			return fmt.Errorf("send %s: %w", d.Filename, err)
		}
		if after = next; after == "" {
			return nil
		}
	}
}

// readPage passes the rows of one page to add, in a turn of the queue. Only a first page can find that too busy.
func (d Download[T]) readPage(ctx context.Context, after string, add func(row []string) error) (next string, err error) {
	read := func(ctx context.Context) (string, error) {
		page, err := d.Read(ctx, models.PageRequest{Limit: rowsPerRead, After: after})
		if err != nil {
			return "", err
		}
		for _, item := range page.Items {
			if err := add(d.Row(item)); err != nil {
				return "", err
			}
		}
		return page.Next, nil
	}
	if after == "" {
		return heavy.Do(ctx, heavy.Exports, read)
	}
	return heavy.Continue(ctx, heavy.Exports, read)
}

func (d Download[T]) setHeaders(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.Filename}))
}

func defuse(cells []string) []string {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = models.DefuseFormula(cell)
	}
	return safe
}

// Time writes a moment in UTC.
func Time(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// OptionalID writes an id, or nothing for nil.
func OptionalID(id *int64) string {
	if id == nil {
		return ""
	}
	return strconv.FormatInt(*id, 10)
}
