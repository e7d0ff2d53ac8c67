package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Fewer new rows than this leave the planner's statistics good enough.
const analyzeAbove = 1000

const chunkTimeout = 30 * time.Second

// worker is this process's place in the file that it works on. It is only a
// cache: the import's row says where the work stands, so any process can go on.
type worker struct {
	sync.Mutex
	// name marks this process's leases.
	name     string
	importID int64
	pass     int
	blobID   int64
	rows     *rowCursor
	// ahead is the chunk that was read while the one before it was written.
	ahead *readChunk
	// dryRun covers the rows that a dry run has read.
	dryRun *dryRunMemory
	// comparison takes the place of these three in the stages before a mirror's rows.
	comparison *comparison
}

// readChunk keeps a failure to read until it is that chunk's turn, so that the rows before it go in.
type readChunk struct {
	chunk
	err error
}

func (w *worker) close() { w.rows, w.ahead, w.dryRun, w.comparison = nil, nil, nil, nil }

// canGoOn reports whether the worker has this file open, and has not passed the import's place in it.
func (w *worker) canGoOn(imp Import) bool {
	switch {
	case w.rows == nil, w.importID != imp.ID, w.pass != imp.Pass, w.blobID != imp.BlobID:
		return false
	case w.ahead != nil:
		return w.ahead.start == imp.RowsRead
	}
	return w.rows.read <= imp.RowsRead
}

// read returns the chunk that begins where the cursor stands.
func (w *worker) read(imp Import) *readChunk {
	next := &readChunk{chunk: chunk{start: w.rows.read}}
	next.err = survive(func() (err error) {
		next.chunk, err = w.rows.nextChunk(imp, chunkRowsAfter(w.rows.read))
		return err
	})
	return next
}

// ImportNext imports one chunk, and reports whether there was work.
func (s *Store) ImportNext(ctx context.Context) (worked bool, err error) {
	s.worker.Lock()
	defer s.worker.Unlock()
	imp, found, err := s.leaseImport(ctx)
	if err != nil || !found {
		s.worker.close()
		return false, err
	}
	err = survive(func() error { return s.importChunk(ctx, imp) })
	if err != nil {
		s.worker.close()
	}
	if models.CodeOf(err) != "" {
		ending := s.fenced(ctx, imp, func(tx *gorm.DB) error {
			if err := endImport(tx, imp, models.MessageOf(err)); err != nil {
				return err
			}
			return reportFailure(tx, imp, i18n.Text{})
		})
		// A panic is still returned, once, for the log.
		if ending != nil || !errors.Is(err, models.ErrPanic) {
			err = ending
		}
	}
	if err != nil {
		return false, fmt.Errorf("import %d: %w", imp.ID, err)
	}
	return true, nil
}

// leaseImport picks the import to work on. The lease only spares other replicas
// from reading the file in vain; fenced is what keeps a chunk from being counted twice.
func (s *Store) leaseImport(ctx context.Context) (Import, bool, error) {
	// An abandoned draft is picked too, and then ended, so that it does not keep people's details for good.
	// A mirror waits for the earlier files of its topic, so that the latest has the last word.
	imp, found, err := models.ReadOne[Import](s.db.With(ctx).Raw(`
		UPDATE imports SET worker = @me, leased_until = clock_timestamp() + interval '3 seconds'
		WHERE id = (
			SELECT id FROM imports i
			WHERE status NOT IN ('done', 'failed') AND (status IN ('checking', 'running') OR created_at < now() - interval '7 days')
				AND (worker = @me OR leased_until < clock_timestamp())
				AND NOT (mode = 'mirror' AND EXISTS (SELECT FROM imports WHERE status = 'running' AND topic_id = i.topic_id AND id < i.id))
			ORDER BY id = @current DESC, id LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING *`, map[string]any{"me": s.worker.name, "current": s.worker.importID}))
	if err != nil {
		return imp, false, fmt.Errorf("look for imports: %w", err)
	}
	return imp, found, nil
}

func (s *Store) importChunk(ctx context.Context, imp Import) error {
	if imp.Status != StatusChecking && imp.Status != StatusRunning {
		return models.Conflict("It was not started within 7 days, so its file was deleted.")
	}
	if imp.Stage != StageRows {
		return s.mirrorStep(ctx, imp)
	}
	if err := imp.readBot(s.db.With(ctx)); err != nil {
		return err
	}
	w := &s.worker
	if !w.canGoOn(imp) {
		if err := s.reopen(ctx, imp); err != nil {
			return err
		}
	}
	if w.rows.read < imp.RowsRead {
		return s.catchUp(ctx, imp, w.rows)
	}
	if w.ahead == nil {
		w.ahead = w.read(imp)
	}
	ch, err := w.ahead.chunk, w.ahead.err
	if err != nil {
		return err
	}
	// Reading a workbook can use up the caller's time. If that failed the
	// step, the next would open it again, and so on for ever.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), chunkTimeout)
	defer cancel()
	if ch.last && ch.end == imp.RowsRead {
		return s.finishPass(ctx, imp)
	}
	next := make(chan *readChunk, 1)
	go func() { next <- w.read(imp) }()
	var applied bool
	err = survive(func() (err error) {
		applied, err = s.commitChunk(ctx, imp, ch)
		return err
	})
	w.ahead = <-next
	if !applied && imp.Status == StatusChecking {
		// The dry run's memory lacks these rows, so it must read the file again.
		w.close()
	}
	return err
}

// commitChunk applies a chunk and moves the import past it, unless another process has done so.
func (s *Store) commitChunk(ctx context.Context, imp Import, ch chunk) (applied bool, err error) {
	err = s.fenced(ctx, imp, func(tx *gorm.DB) error {
		result, err := s.applyChunk(ctx, tx, imp, ch)
		if err != nil {
			return err
		}
		applied = true
		return tx.Exec(`
			UPDATE imports SET rows_read = ?, percent = ?, imported = imported + ?, skipped = skipped + ?, rejected = rejected + ?, hidden = hidden + ?,
				subscribed = subscribed + ?, opted_out = opted_out + ?, removed = removed + ?, noted = noted + ?, changed = changed + ?,
				unknown = unknown + ?, ?, worker = ?, leased_until = clock_timestamp() + interval '3 seconds'
			WHERE id = ?`,
			ch.end, ch.percent, result.imported, result.count(RowSkipped), result.count(RowRejected), ch.hidden,
			result.did.Subscribed, result.optedOut, result.did.Removed, result.count(RowNoted), result.did.Changed, result.unknown, result.did.added(), s.worker.name, imp.ID).Error
	})
	return applied, err
}

// catchUp passes over some of the rows that another process, or an earlier run,
// has done. A dry run decides them again, since they left nothing in the database.
func (s *Store) catchUp(ctx context.Context, imp Import, rows *rowCursor) error {
	if imp.Status == StatusRunning {
		for range min(imp.RowsRead-rows.read, 10*firstChunkRows) {
			if _, err := rows.next(); err != nil {
				return fmt.Errorf("find the place in the file: %w", err)
			}
		}
		return nil
	}
	ch, err := rows.nextChunk(imp, min(imp.RowsRead-rows.read, chunkRowsAfter(rows.read)))
	if err == nil && ch.last {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return fmt.Errorf("find the place in the file: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), chunkTimeout)
	defer cancel()
	_, err = s.applyEntries(ctx, s.db.With(ctx), imp, ch.entries)
	return err
}

// reopen puts the worker at the top of the import's file.
func (s *Store) reopen(ctx context.Context, imp Import) error {
	w := &s.worker
	w.close()
	// The reader outlives this step.
	file, err := s.openFile(context.WithoutCancel(ctx), imp)
	if err != nil {
		return err
	}
	if w.dryRun, err = newDryRunMemory(s.db.With(ctx), imp); err != nil {
		return err
	}
	w.importID, w.pass, w.blobID = imp.ID, imp.Pass, imp.BlobID
	w.rows, err = file.rows(imp.Layout)
	return err
}

// analyze reads the largest table beside the two others, which together take about as long.
func (s *Store) analyze(ctx context.Context) error {
	var readers errgroup.Group
	for _, tables := range []string{"subscribers", "subscriptions, subscriber_events"} {
		readers.Go(func() error {
			return s.db.Tx(ctx, func(tx *gorm.DB) error {
				// Plans need only the sizes of bots and topics. A quarter of the usual sample shows those, most of a second sooner.
				if err := tx.Exec(`SET LOCAL default_statistics_target = 25`).Error; err != nil {
					return err
				}
				return tx.Exec(`ANALYZE ` + tables).Error
			})
		})
	}
	return readers.Wait()
}

func (s *Store) finishPass(ctx context.Context, imp Import) error {
	s.worker.close()
	if imp.Status == StatusRunning && imp.Imported > analyzeAbove {
		// Before "done" shows, so that a launch right after it gets a good query plan.
		if err := s.analyze(ctx); err != nil {
			return err
		}
	}
	return s.fenced(ctx, imp, func(tx *gorm.DB) error {
		err := tx.Table("imports").Where("id = ?", imp.ID).Updates(map[string]any{"percent": 100, "status": StatusChecked}).Error
		if err != nil || imp.Status == StatusChecking {
			return err
		}
		return endImport(tx, imp, i18n.Text{})
	})
}

// fenced runs work unless the import has moved on since imp was read.
func (s *Store) fenced(ctx context.Context, imp Import, work func(tx *gorm.DB) error) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		now, err := lockImport(tx, imp.ID)
		if err != nil || now.Status != imp.Status || now.Pass != imp.Pass || now.RowsRead != imp.RowsRead || now.BlobID != imp.BlobID ||
			now.Stage != imp.Stage || now.RemovedUpTo != imp.RemovedUpTo {
			return err
		}
		return work(tx)
	})
}
