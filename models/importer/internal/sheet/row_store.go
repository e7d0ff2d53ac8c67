package sheet

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
)

// RowStore is the rows of a Book as StoreRows stored them. Unlike text or a
// workbook, it can be written with some cells changed and all else as it was read.
type RowStore struct {
	File  *io.SectionReader
	Names []string
}

type storedRow struct {
	Sheet string
	Row   Row
}

// Each calls visit with every row of every sheet.
func Each(book Book, visit func(sheet string, row Row) error) error {
	for _, name := range book.Sheets() {
		reader, err := book.Read(name)
		for err == nil {
			var row Row
			if row, err = reader.Next(); err == nil {
				err = visit(name, row)
			}
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// StoreRows stores every row as change returns it.
func StoreRows(into io.Writer, book Book, change func(sheet string, row Row) Row) error {
	buffer := bufio.NewWriter(into)
	encoder := gob.NewEncoder(buffer)
	err := Each(book, func(sheet string, row Row) error { return encoder.Encode(storedRow{sheet, change(sheet, row)}) })
	if err != nil {
		return err
	}
	return buffer.Flush()
}

// Sheets are those of the original.
func (s RowStore) Sheets() []string { return s.Names }

// Read starts at the top of a sheet.
func (s RowStore) Read(sheet string) (Reader, error) {
	_, err := s.File.Seek(0, io.SeekStart)
	return storeReader{gob.NewDecoder(s.File), sheet}, err
}

type storeReader struct {
	decoder *gob.Decoder
	sheet   string
}

func (r storeReader) Next() (Row, error) {
	for {
		var stored storedRow
		err := r.decoder.Decode(&stored)
		if errors.Is(err, io.EOF) {
			return Row{}, io.EOF
		}
		if err != nil {
			return Row{}, fmt.Errorf("read the stored rows of a file: %w", err)
		}
		if stored.Sheet == r.sheet {
			return stored.Row, nil
		}
	}
}
