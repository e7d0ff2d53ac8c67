// Package sheet streams CSV downloads that are safe to open in a spreadsheet.
package sheet

import (
	"encoding/csv"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"time"

	"example.com/sluice/models"
)

const rowsPerRead = 1000

// Download describes a file with a row for each item of a list.
type Download[T any] struct {
	Filename string
	Headings []string
	Read     func(models.PageRequest) (models.Page[T], error)
	Row      func(T) []string
}

// Send writes the list a page at a time, so a slow client holds neither memory
// nor a transaction. If the first page is refused, nothing has been written.
func (d Download[T]) Send(w http.ResponseWriter) error {
	page, err := d.Read(models.PageRequest{Limit: rowsPerRead})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.Filename}))
	// Excel needs the byte order mark to read UTF-8.
	if _, err := w.Write([]byte("\uFEFF")); err != nil {
		return fmt.Errorf("send %s: %w", d.Filename, err)
	}
	out, rows := csv.NewWriter(w), [][]string{defuse(d.Headings)}
	for {
		for _, item := range page.Items {
			rows = append(rows, defuse(d.Row(item)))
		}
		if err := out.WriteAll(rows); err != nil {
			return fmt.Errorf("send %s: %w", d.Filename, err)
		}
		if page.Next == "" {
			return nil
		}
		if page, err = d.Read(models.PageRequest{Limit: rowsPerRead, After: page.Next}); err != nil {
			return err
		}
		rows = rows[:0]
	}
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
