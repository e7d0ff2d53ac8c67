package backup

import (
	"archive/zip"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/standby"
)

const actionRestored account.Action = "database.restore"

// Archive is a backup that is open for reading.
type Archive struct {
	Manifest Manifest
	files    *zip.ReadCloser
}

// Open reads a backup's manifest. Damage further in shows when it is restored.
func Open(path string) (*Archive, error) {
	files, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return nil, fmt.Errorf("%s is not a Sluice backup, or is cut short", path)
	}
	if err != nil {
		return nil, err
	}
	archive := &Archive{files: files}
	manifest, err := fs.ReadFile(files, manifestName)
	if err == nil {
		err = json.Unmarshal(manifest, &archive.Manifest)
	}
	if err == nil && archive.Manifest.SchemaVersion < 1 {
		err = errors.New("its manifest names no schema version")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is not a Sluice backup: %w", path, err), files.Close())
	}
	// A backup of v0.1 may hold another program's tables too, which are passed over.
	own, err := models.Tables(archive.Manifest.SchemaVersion)
	if err != nil {
		return nil, errors.Join(err, files.Close())
	}
	maps.DeleteFunc(archive.Manifest.Rows, func(table string, _ int64) bool { return !slices.Contains(own, table) })
	return archive, nil
}

// Close closes the file.
func (a *Archive) Close() error { return a.files.Close() }

// Restore fills an empty database, migrates it, and puts it on standby. That is
// one transaction, so a failure leaves nothing and no server ever sees it live.
func (a *Archive) Restore(ctx context.Context, db *models.DB, actor account.Actor, journalDir string) (stopped standby.Stopped, err error) {
	if err := cmp.Or(actor.RequireOnInstallation(account.ManageInstallation), a.refuseNewer()); err != nil {
		return stopped, err
	}
	if _, err := models.CheckServer(db.With(ctx)); err != nil {
		return stopped, err
	}
	err = inSession(ctx, db, sql.TxOptions{}, func(s session) error {
		if err := s.requireEmpty(); err != nil {
			return err
		}
		known, err := models.KnownSchema()
		if err != nil {
			return err
		}
		if err := models.MigrateWithin(s.tx, a.Manifest.SchemaVersion); err != nil {
			return err
		}
		if err := a.load(s); err != nil {
			return err
		}
		if err := models.MigrateWithin(s.tx, known); err != nil {
			return err
		}
		if stopped, err = standby.Begin(s.tx, installation.Restored, a.Manifest.TakenAt, journalDir); err != nil {
			return err
		}
		summary := i18n.T("Restored the backup of %s", a.Manifest.TakenAt.UTC().Format(time.DateTime+" MST"))
		return account.Audit(s.tx, actor, account.Deed{Action: actionRestored, Summary: summary})
	})
	return stopped, err
}

// requireEmpty also rules out a running server, which would have made its tables.
func (s session) requireEmpty() error {
	tables, err := s.tables()
	if err == nil && len(tables) > 0 {
		return fmt.Errorf("the database is not empty: it has the table %s. Name a new database in SLUICE_DATABASE_URL, "+
			"or a new directory in SLUICE_DATA_DIR, and restore before any other command uses it", tables[0])
	}
	return err
}

func (a *Archive) load(s session) error {
	tables, err := s.tables()
	if err != nil {
		return err
	}
	tables = slices.DeleteFunc(tables, leftOut)
	after, err := s.prepareForLoad(tables)
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := a.loadTable(s, table); err != nil {
			return fmt.Errorf("restore %s: %w", table, err)
		}
	}
	sequences, err := s.sequencesOf(tables)
	if err != nil {
		return err
	}
	for _, sequence := range sequences {
		if value, used := a.Manifest.Sequences[sequence.Name]; used {
			if err := s.tx.Exec(`SELECT setval(?::regclass, ?)`, quoted(sequence.Name), value).Error; err != nil {
				return fmt.Errorf("restore %s: %w", sequence.Name, err)
			}
		}
	}
	return s.run(after)
}

// prepareForLoad empties tables and turns off their foreign keys and triggers, so that they load in
// any order, and returns the statements that undo it. Triggers would count each delivery a second time.
func (s session) prepareForLoad(tables []string) (after []string, err error) {
	var keys []struct{ Relation, Name, Definition string }
	err = s.tx.Raw(`
		SELECT conrelid::regclass::text AS relation, quote_ident(conname) AS name, pg_get_constraintdef(oid) AS definition
		FROM pg_constraint WHERE contype = 'f' AND connamespace = to_regnamespace(quote_ident(current_schema()))
		  AND conrelid IN (SELECT oid FROM pg_class WHERE relname IN ?)`, slices.Concat(tables, signInTables)).Scan(&keys).Error
	if err != nil {
		return nil, fmt.Errorf("list foreign keys: %w", err)
	}
	var before []string
	for _, key := range keys {
		before = append(before, fmt.Sprintf(`ALTER TABLE %s DROP CONSTRAINT %s`, key.Relation, key.Name))
		after = append(after, fmt.Sprintf(`ALTER TABLE %s ADD CONSTRAINT %s %s`, key.Relation, key.Name, key.Definition))
	}
	for _, table := range tables {
		// A migration may have put rows there, which the backup has too.
		before = append(before, `TRUNCATE `+quoted(table), `ALTER TABLE `+quoted(table)+` DISABLE TRIGGER USER`)
		after = append(after, `ALTER TABLE `+quoted(table)+` ENABLE TRIGGER USER`, `ANALYZE `+quoted(table))
	}
	return after, s.run(before)
}

func (s session) run(statements []string) error {
	if err := s.tx.Exec(strings.Join(statements, ";")).Error; err != nil {
		return fmt.Errorf("restore: %w", err)
	}
	return nil
}

func (a *Archive) loadTable(s session, table string) error {
	// The reader checks the entry's checksum at its end.
	entry, err := a.files.Open(entryName(table))
	if err != nil {
		return err
	}
	defer entry.Close()
	rows, err := s.copy(func(ctx context.Context, conn *pgconn.PgConn) (pgconn.CommandTag, error) {
		return conn.CopyFrom(ctx, entry, `COPY `+quoted(table)+` FROM STDIN (HEADER MATCH)`)
	})
	if err != nil {
		return err
	}
	return a.requireRows(table, rows)
}
