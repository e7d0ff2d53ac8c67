package journal

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/pool"
)

const batchSize = 5000

// Writer keeps the journal in a folder up to date. Any number may share a database, or a folder.
type Writer struct {
	db      *models.DB
	chatKey installation.ChatKey
	dir     string

	// lock is a mutex that a caller can give up waiting for.
	lock chan struct{}
	// flushedAsOf is when the last Flush that succeeded began.
	flushedAsOf time.Time
}

// NewWriter returns a Writer. It makes dir when it first needs it.
func NewWriter(db *models.DB, chatKey installation.ChatKey, dir string) *Writer {
	return &Writer{db: db, chatKey: chatKey, dir: dir, lock: make(chan struct{}, 1)}
}

func keyCheck(key installation.ChatKey) []byte { return key.DigestText("journal")[:8] }

// Flush returns once all that was committed before the call is on disk. On standby it does nothing.
func (w *Writer) Flush(ctx context.Context) error {
	asked := time.Now()
	select {
	case w.lock <- struct{}{}:
		defer func() { <-w.lock }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if w.flushedAsOf.After(asked) {
		return nil
	}
	began := time.Now()
	// Intake waits for the lock, so its holder must not wait behind other work for a connection.
	if err := w.flush(pool.For(ctx, pool.Intake)); err != nil {
		return fmt.Errorf("write the journal, which a restore needs: %w", err)
	}
	w.flushedAsOf = began
	return nil
}

func (w *Writer) flush(ctx context.Context) error {
	type progress struct {
		Term       string
		Now        time.Time
		Last       int64
		Unnumbered bool
	}
	state, live, err := models.ReadOne[progress](w.db.With(ctx).Raw(`
		SELECT term, clock_timestamp() AS now, (SELECT COALESCE(max(position), 0) FROM journal_entries) AS last,
		       EXISTS (SELECT FROM journal_entries WHERE position IS NULL) AS unnumbered
		FROM installation WHERE installation_is_live()`))
	if err != nil || !live || state.Term == "" {
		return err
	}
	for more := state.Unnumbered; more; {
		err := w.db.Pipelined(ctx, func(tx *gorm.DB) (err error) {
			state.Last, more, err = w.number(tx)
			return err
		})
		if err != nil {
			return err
		}
	}

	file, err := lockFile(w.dir, state.Term)
	if err != nil {
		return fmt.Errorf("%w; give the server a data directory that it may write to", err)
	}
	defer file.close()
	for file.header.Last < state.Last {
		var entries []entry
		err := w.db.With(ctx).Table("journal_entries").Where("position > ?", file.header.Last).Order("position").Limit(batchSize).Find(&entries).Error
		if err != nil || len(entries) == 0 {
			return err
		}
		if err := file.add(entries); err != nil {
			return err
		}
	}
	return file.finish(keyCheck(w.chatKey), state.Now)
}

// number gives positions to a batch of new entries, and swaps their subscribers for digests.
func (w *Writer) number(tx *gorm.DB) (last int64, more bool, err error) {
	// A rush of opt-outs makes the table outgrow a plan that was cached while it was small.
	err = models.ExecLater(tx, "wait for the turn to number",
		`SELECT pg_advisory_xact_lock(hashtextextended('number the journal', 0)), set_config('enable_seqscan', 'off', true)`)
	if err != nil {
		return 0, false, err
	}
	type unnumbered struct {
		ID     string
		ChatID int64
	}
	// A group that has moved goes by its first id: any backup has that id, or the move from it.
	readRows := models.ReadLater[unnumbered](tx, "read new entries", `
		SELECT e.id::text, COALESCE((
			SELECT COALESCE((SELECT min(old_chat_id) FROM chat_moves m WHERE m.new_chat_id = s.chat_id AND m.bot_id = s.bot_id), s.chat_id)
			FROM subscribers s WHERE s.id = e.subscriber), 0) AS chat_id
		FROM journal_entries e WHERE e.position IS NULL LIMIT ?`, batchSize)
	positions, err := models.ReadLater[int64](tx, "read the last position", `SELECT COALESCE(max(position), 0) FROM journal_entries`)()
	rows, rowsErr := readRows()
	if err := cmp.Or(rowsErr, err); err != nil {
		return 0, false, err
	}
	last = positions[0]
	ids, digests := make([]string, len(rows)), make([][]byte, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
		// A subscriber who is gone was erased, and that has an entry of its own.
		if row.ChatID != 0 {
			digests[i] = w.chatKey.Digest(row.ChatID)
		}
	}
	err = models.ExecLater(tx, "number entries", `
		UPDATE journal_entries e SET position = ? + n.place, subscriber = NULL, digest = COALESCE(e.digest, n.digest)
		FROM unnest(?::text[], ?::bytea[]) WITH ORDINALITY AS n(id, digest, place) WHERE e.id = n.id::uuid`,
		last, models.Array(ids), models.Array(digests))
	return last + int64(len(rows)), len(rows) == batchSize, err
}
