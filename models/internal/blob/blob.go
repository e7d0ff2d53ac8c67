// Package blob keeps files in PostgreSQL, where every replica can reach them.
// They are written and read a chunk at a time, so their size costs no memory.
package blob

import (
	"context"
	"errors"
	"fmt"
	"io"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

const chunkSize = 256 << 10

// ErrTooLarge says that a file passed the limit given to Write.
var ErrTooLarge = errors.New("file is too large")

// Blob is a stored file.
type Blob struct{ ID, Size int64 }

type chunkRow struct {
	BlobID int64
	Number int
	Data   []byte
}

// Write stores up to limit bytes. It uses no transaction, since an upload can be
// slow: call Keep in the one that records the file, before ctx ends, or it is swept.
func Write(ctx context.Context, db *models.DB, file io.Reader, limit int64) (Blob, error) {
	var stored Blob
	err := db.With(ctx).Raw(`INSERT INTO blobs (leased_until) VALUES (clock_timestamp() + make_interval(secs => ?)) RETURNING id`,
		lease.Seconds()).Scan(&stored.ID).Error
	if err != nil {
		return Blob{}, fmt.Errorf("store a file: %w", err)
	}
	// The renewal stays out of any transaction in ctx, which only one goroutine may use.
	// A blob in such a transaction needs none: no sweep sees it before the commit.
	go renewLease(models.Apart(ctx), db, stored.ID)
	if stored.Size, err = writeChunks(db.With(ctx), stored.ID, file, limit); err != nil {
		return Blob{}, errors.Join(err, Delete(db.With(context.WithoutCancel(ctx)), stored.ID))
	}
	return stored, nil
}

func writeChunks(tx *gorm.DB, id int64, file io.Reader, limit int64) (size int64, err error) {
	for number := 0; ; number++ {
		// io.ReadFull would make an upload that was cut off look like a short last chunk.
		chunk, err := io.ReadAll(io.LimitReader(file, chunkSize))
		if err != nil {
			return 0, fmt.Errorf("receive a file: %w", err)
		}
		if len(chunk) == 0 {
			return size, tx.Table("blobs").Where("id = ?", id).Update("size", size).Error
		}
		if size += int64(len(chunk)); size > limit {
			return 0, ErrTooLarge
		}
		if err := tx.Table("blob_chunks").Create(&chunkRow{BlobID: id, Number: number, Data: chunk}).Error; err != nil {
			return 0, fmt.Errorf("store a file: %w", err)
		}
	}
}

// Keep saves a blob from the sweep.
func Keep(tx *gorm.DB, id int64) error {
	kept := tx.Table("blobs").Where("id = ?", id).Update("kept", true)
	if kept.Error != nil {
		return fmt.Errorf("keep file %d: %w", id, kept.Error)
	}
	if kept.RowsAffected == 0 {
		return models.Refuse(models.CodeUnavailable, "The database was out of reach for too long during the upload. Upload the file again.")
	}
	return nil
}

// Delete removes a blob, if it is there.
func Delete(tx *gorm.DB, id int64) error {
	if err := tx.Table("blobs").Where("id = ?", id).Delete(nil).Error; err != nil {
		return fmt.Errorf("delete file %d: %w", id, err)
	}
	return nil
}

// Open returns a reader for one goroutine. It holds no connection between
// reads and needs no closing. A missing blob is CodeNotFound.
func Open(ctx context.Context, db *models.DB, id int64) (*io.SectionReader, error) {
	stored, found, err := models.ReadOne[Blob](db.With(ctx).Table("blobs").Select("size").Where("id = ?", id))
	if err != nil {
		return nil, fmt.Errorf("open file %d: %w", id, err)
	}
	if !found {
		return nil, models.NotFound("There is no such file.")
	}
	return io.NewSectionReader(&chunkReader{db: db.With(ctx), id: id, number: -1}, 0, stored.Size), nil
}

// ReadError is a failure to fetch a chunk. Whoever parses a blob can tell it
// from a fault in the file itself.
type ReadError struct{ cause error }

func (e *ReadError) Error() string { return "read a stored file: " + e.cause.Error() }
func (e *ReadError) Unwrap() error { return e.cause }

// chunkReader remembers the last chunk, because readers ask for far less at a time.
type chunkReader struct {
	db     *gorm.DB
	id     int64
	number int64
	chunk  []byte
}

func (r *chunkReader) ReadAt(into []byte, offset int64) (int, error) {
	read := 0
	for read < len(into) {
		at := offset + int64(read)
		if number := at / chunkSize; number != r.number {
			chunk, found, err := models.ReadOne[chunkRow](r.db.Table("blob_chunks").Select("data").Where("blob_id = ? AND number = ?", r.id, number))
			if err != nil {
				return read, &ReadError{cause: err}
			}
			if !found {
				return read, &ReadError{cause: fmt.Errorf("file %d has no chunk %d", r.id, number)}
			}
			r.number, r.chunk = number, chunk.Data
		}
		read += copy(into[read:], r.chunk[at%chunkSize:])
	}
	return read, nil
}
