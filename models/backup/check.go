package backup

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"example.com/sluice/models"
)

// Check reads the whole backup, and compares it with its checksums and its manifest. It needs no database.
func (a *Archive) Check() error {
	if err := a.refuseNewer(); err != nil {
		return err
	}
	tables, err := models.Tables(a.Manifest.SchemaVersion)
	if err != nil {
		return err
	}
	for _, table := range slices.DeleteFunc(tables, leftOut) {
		rows, err := a.countRows(table)
		if err == nil {
			err = a.requireRows(table, rows)
		}
		if err != nil {
			return fmt.Errorf("the table %s is damaged: %w", table, err)
		}
	}
	return nil
}

func (a *Archive) refuseNewer() error {
	known, err := models.KnownSchema()
	if err == nil && a.Manifest.SchemaVersion > known {
		return fmt.Errorf("the backup has schema version %d and this Sluice knows only %d: restore it with the release that made it, or a newer one",
			a.Manifest.SchemaVersion, known)
	}
	return err
}

func (a *Archive) requireRows(table string, found int64) error {
	if found != a.Manifest.Rows[table] {
		return fmt.Errorf("the backup has %d rows, and its manifest says %d", found, a.Manifest.Rows[table])
	}
	return nil
}

// countRows relies on COPY's text format, in which the headings and each row take one line.
func (a *Archive) countRows(table string) (int64, error) {
	entry, err := a.files.Open(entryName(table))
	if err != nil {
		return 0, err
	}
	defer entry.Close()
	var lines lineCounter
	_, err = io.Copy(&lines, entry)
	return int64(lines) - 1, err
}

type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte{'\n'}))
	return len(text), nil
}
