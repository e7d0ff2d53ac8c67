package backup_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/backup"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/standby"
	"example.com/sluice/web/localdb/dbtest"
)

func backUp(t *testing.T, db *models.DB) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), db, &file)
	require.NoError(t, err)
	return file.Bytes()
}

func restore(t *testing.T, file []byte, db *models.DB) (standby.Stopped, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "backup.zip")
	require.NoError(t, os.WriteFile(path, file, 0o600))
	archive, err := backup.Open(path)
	if err != nil {
		return standby.Stopped{}, err
	}
	defer archive.Close()
	return archive.Restore(t.Context(), db, account.Shell(), t.TempDir())
}

func emptyDB(t *testing.T) *models.DB { return dbtest.Open(t, dbtest.EmptyURL(t)) }

// moveToRestored lets the world go on in a database that was restored from its own.
func moveToRestored(t *testing.T, w *sendtest.World) standby.Stopped {
	t.Helper()
	db := emptyDB(t)
	held, err := restore(t, backUp(t, w.DB), db)
	require.NoError(t, err)
	w.DB, w.Lanes, w.Broadcasts = db, lane.NewStore(db), broadcast.NewStore(db, installation.ChatKey{})
	w.Outbox = outbox.NewStore(db, installation.ChatKey{}, outbox.Limits{SendTimeout: time.Minute, MaxAttempts: 8, MaxRetryAge: time.Hour})
	return held
}

func texts(t *testing.T, db *models.DB, query string) (found []string) {
	t.Helper()
	require.NoError(t, db.With(t.Context()).Raw(query).Scan(&found).Error)
	return found
}

const listTables = `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`

func contents(t *testing.T, db *models.DB) map[string][]string {
	t.Helper()
	all := map[string][]string{
		"constraints": texts(t, db, `SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace ORDER BY 1`),
		"triggers":    texts(t, db, `SELECT tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1`),
		"sequences":   texts(t, db, `SELECT concat(sequencename, last_value) FROM pg_sequences WHERE sequencename NOT LIKE 'audit%' ORDER BY 1`),
		"migrations":  texts(t, db, `SELECT version_id::text FROM sluice_db_version ORDER BY id`),
	}
	for _, table := range texts(t, db, listTables+` AND tablename NOT IN ('sluice_db_version', 'installation')`) {
		all[table] = texts(t, db, `SELECT t::text FROM `+table+` t WHERE t::text !~ 'database.restore|installation.standby' ORDER BY 1`)
	}
	return all
}

func TestRoundTripKeepsEveryRowAndEndsSignIns(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Launch(broadcast.Options{})
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.Unanswered, Reason: outbox.ReasonTimeout})
	require.NoError(t, w.Outbox.FoldCounts(t.Context()))
	w.Drain()
	require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)
	w.Exec(`UPDATE subscribers SET first_name = ? WHERE chat_id = 1`, "Zoë\t\\N\r\n\\.\n😀")
	w.Exec(`UPDATE bots SET sealed_token = ?`, []byte{0, '\n', 255})
	w.Exec(`INSERT INTO users (username, password_hash, role) VALUES ('made-up', '', 'admin')`)
	want := contents(t, w.DB)
	w.Exec(`INSERT INTO sessions VALUES ('secret', 1, 'infinity')`)

	require.Zero(t, moveToRestored(t, w))
	require.Equal(t, want, contents(t, w.DB))
	require.NoError(t, w.DB.Migrate(t.Context()))
}

func TestRestoredDatabaseSendsNothingUntilPeopleDecide(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	ctx := t.Context()
	corrected := w.Launch(broadcast.Options{})
	w.Drain()
	w.Revise(corrected, sendtest.Text("second"))
	scheduled := w.Launch(broadcast.Options{SendAt: time.Now().AddDate(0, 0, 2).Format("2006-01-02T15:04")})
	halted := w.Launch(broadcast.Options{})
	require.NoError(t, outbox.StopBroadcast(w.DB.With(ctx), halted, outbox.Stop{Cause: outbox.StopManyRefusals}))
	running := w.Launch(broadcast.Options{})
	w.EndSpacing()
	w.Settle(w.Next(), sendtest.Delivered)
	inFlight := w.Next().Call.ChatID
	w.Must(w.Broadcasts.Correct(ctx, sendtest.Operator, corrected, 2)) // No chore has queued its edits yet.
	message := outbox.SingleMessage{BotID: w.BotID, ChatID: 3, Kind: outbox.KindDirect, Key: "k", Message: content.Message{Text: "Hello"}}
	require.NoError(t, outbox.Enqueue(w.DB.With(ctx), message))
	w.Exec(`UPDATE broadcasts SET starts_at = now() WHERE id = ?`, scheduled)

	require.Equal(t, standby.Stopped{Broadcasts: 2, CallsInFlight: 1}, moveToRestored(t, w))
	writers := texts(t, w.DB, `SELECT xmin::text FROM installation UNION SELECT xmin::text FROM broadcasts UNION SELECT xmin::text FROM deliveries UNION SELECT xmin::text FROM sluice_db_version`)
	require.Len(t, writers, 1, "a server could have seen the rows before they were held back")

	_, err := w.Outbox.NewClaimer().Claim(ctx, []outbox.WorkRequest{{BotID: w.BotID}})
	require.ErrorIs(t, err, installation.ErrStandby)
	for _, id := range []int64{scheduled, running} {
		b := w.Get(id)
		require.Equal(t, outbox.BroadcastPaused, b.Status)
		require.Equal(t, outbox.StopRestored, b.StopCause)
	}
	report, err := standby.NewStore(w.DB, installation.ChatKey{}, t.TempDir()).GoLive(ctx, account.Shell(), standby.Answer{})
	require.NoError(t, err)
	require.Equal(t, outbox.Doubted{Unknown: 3 + 3 + 1 + 1, Held: 3}, report.Doubted, "the copies of three broadcasts and a direct message; the edits")
	w.Exec(`UPDATE bots SET restored_as_of = NULL`)
	w.SkipWaits()
	require.Empty(t, w.Drain())
	require.Equal(t, outbox.Counts{Total: 3, Sent: 1, Unknown: 2}, w.Get(running).Counts)
	require.Equal(t, outbox.ReasonRestored, w.Copy(running, inFlight).Reason)

	again := outbox.DecisionRequest{Selection: outbox.Selection{BotID: w.BotID}, Decision: outbox.SendAgain}
	_, err = w.Outbox.Decide(ctx, sendtest.Operator, again)
	require.ErrorContains(t, err, "may have arrived")

	for _, id := range []int64{scheduled, halted, running} {
		w.Must(w.Broadcasts.Resume(ctx, sendtest.Operator, id, 0))
	}
	require.Empty(t, w.Drain())
}

// rewritten is a backup with a change in one of its entries, and checksums that fit.
func rewritten(t *testing.T, file []byte, name, from, to string) []byte {
	t.Helper()
	reader, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, entry := range reader.File {
		body, err := fs.ReadFile(reader, entry.Name)
		require.NoError(t, err)
		if entry.Name == name {
			require.Contains(t, string(body), from)
			body = []byte(strings.Replace(string(body), from, to, 1))
		}
		stored, err := writer.CreateHeader(&zip.FileHeader{Name: entry.Name, Method: zip.Store})
		require.NoError(t, err)
		_, err = stored.Write(body)
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	return out.Bytes()
}

func TestFailedRestoreLeavesTheDatabaseEmpty(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	good, db := backUp(t, w.DB), emptyDB(t)
	uncompressed := rewritten(t, good, "", "", "")

	for want, file := range map[string][]byte{
		"cut short":           good[:len(good)/2],
		"not a Sluice backup": []byte("-- PostgreSQL database dump"),
		"checksum":            bytes.Replace(uncompressed, []byte("News"), []byte("Mews"), 1),
		"its manifest says 4": rewritten(t, good, "sluice-backup.json", `"subscribers":3`, `"subscribers":4`),
		"knows only":          rewritten(t, good, "sluice-backup.json", `"schema_version":`, `"schema_version":999`),
		"foreign key":         rewritten(t, good, "tables/topics.tsv", "1\t1\tnews", "1\t7\tnews"),
	} {
		_, err := restore(t, file, db)
		require.ErrorContains(t, err, want)
		require.Empty(t, texts(t, db, listTables), want)
	}
	_, err := restore(t, uncompressed, db)
	require.NoError(t, err)
}

func TestRestoreRefusesADatabaseInUse(t *testing.T) {
	w := sendtest.New(t, 1)
	file := backUp(t, w.DB)
	w.Subscribe(2)
	before := contents(t, w.DB)

	_, err := restore(t, file, w.DB)
	require.ErrorContains(t, err, "not empty")
	require.Equal(t, before, contents(t, w.DB))
}

func TestBackupOfAnOlderSchemaIsMigratedAsItIsRestored(t *testing.T) {
	t.Parallel()
	old, db := emptyDB(t), emptyDB(t)
	_, err := backup.Write(t.Context(), old, new(bytes.Buffer))
	require.ErrorContains(t, err, "holds no Sluice data")
	require.NoError(t, old.Tx(t.Context(), func(tx *gorm.DB) error { return models.MigrateWithin(tx, 1) }))
	require.NoError(t, old.With(t.Context()).Exec(`INSERT INTO users (username, password_hash, role) VALUES ('made-up', '', 'admin')`).Error)

	_, err = restore(t, backUp(t, old), db)
	require.NoError(t, err)
	require.Equal(t, []string{"made-up"}, texts(t, db, `SELECT username FROM users`))
	require.Equal(t, contents(t, dbtest.New(t))["migrations"], contents(t, db)["migrations"])
}
