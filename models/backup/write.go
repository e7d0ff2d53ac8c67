package backup

import (
	"archive/zip"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/sluice/models"
)

// Write backs up the database as of one moment. Servers may go on sending meanwhile.
func Write(ctx context.Context, db *models.DB, out io.Writer) (Manifest, error) {
	w := writer{archive: zip.NewWriter(out), manifest: Manifest{Rows: map[string]int64{}, Sequences: map[string]int64{}}}
	err := inSession(ctx, db, sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, func(s session) error {
		w.session = s
		return w.writeAll()
	})
	if err != nil {
		// Without its directory, what was written cannot pass for a backup.
		return Manifest{}, err
	}
	return w.manifest, w.archive.Close()
}

type writer struct {
	session
	archive  *zip.Writer
	manifest Manifest
}

func (w *writer) writeAll() error {
	schema, err := models.ReadSchema(w.tx)
	if err := errors.Join(err, schema.RefuseNewer()); err != nil {
		return err
	}
	if schema.Stored == 0 {
		return errors.New("this database holds no Sluice data: give the server's SLUICE_DATABASE_URL or SLUICE_DATA_DIR")
	}
	w.manifest.SchemaVersion = schema.Stored
	if w.manifest.TakenAt, err = models.Now(w.tx); err != nil {
		return err
	}
	tables, err := w.tables()
	if err != nil {
		return err
	}
	tables = slices.DeleteFunc(tables, leftOut)
	for _, table := range tables {
		if err := w.writeTable(table); err != nil {
			return fmt.Errorf("back up %s: %w", table, err)
		}
	}
	if err := w.readSequences(tables); err != nil {
		return err
	}
	entry, err := w.create(manifestName)
	if err != nil {
		return err
	}
	return json.NewEncoder(entry).Encode(w.manifest)
}

func (w *writer) create(name string) (io.Writer, error) {
	return w.archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: w.manifest.TakenAt})
}

func (w *writer) writeTable(table string) error {
	entry, err := w.create(entryName(table))
	if err != nil {
		return err
	}
	w.manifest.Rows[table], err = w.copy(func(ctx context.Context, conn *pgconn.PgConn) (pgconn.CommandTag, error) {
		return conn.CopyTo(ctx, entry, `COPY `+quoted(table)+` TO STDOUT (HEADER)`)
	})
	return err
}

// readSequences gets current values, which the snapshot does not freeze, so none is below an id in the backup.
func (w *writer) readSequences(tables []string) error {
	sequences, err := w.sequencesOf(tables)
	for _, sequence := range sequences {
		if sequence.Value != nil {
			w.manifest.Sequences[sequence.Name] = *sequence.Value
		}
	}
	return err
}
