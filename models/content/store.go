package content

import (
	"context"
	"fmt"
	"io"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/internal/blob"
)

// Store keeps the files that messages carry.
type Store struct{ db *models.DB }

// NewStore returns a Store on db.
func NewStore(db *models.DB) *Store { return &Store{db: db} }

// selectVisibleFiles leaves out what an actor confined to some bots may not see: files
// that no token of those bots uploaded and none of their broadcasts carries. A file that no broadcast
// carries may be a receipt. It is only for those who may upload.
func selectVisibleFiles(tx *gorm.DB, actor account.Actor, ids []int64) (*gorm.DB, error) {
	permitted, err := actor.PermittedBots(account.ReadReports)
	if err != nil {
		return nil, err
	}
	return tx.Raw(`
		SELECT f.* FROM media_files f
		WHERE f.id = ANY (?) AND (? AND ? OR EXISTS (
			SELECT FROM broadcast_media m JOIN broadcasts b ON b.id = m.broadcast_id
			WHERE m.media_id = f.id AND ?))`,
		models.Array(ids), permitted.Condition("f.token_bot_id"), actor.Can(account.DraftBroadcasts), permitted.Condition("b.bot_id")), nil
}

func visibleFiles(tx *gorm.DB, actor account.Actor, ids []int64) (files []File, err error) {
	query, err := selectVisibleFiles(tx, actor, ids)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	if err := query.Scan(&files).Error; err != nil {
		return nil, fmt.Errorf("read media files: %w", err)
	}
	for i := range files {
		files[i].annotate()
	}
	return files, nil
}

// CheckAccess refuses, as CodeInvalid, media that the actor may not see. Without
// it a confined token could read any file by putting its id in a draft.
func CheckAccess(tx *gorm.DB, actor account.Actor, media []Media) error {
	if err := checkMedia(media); err != nil {
		return err
	}
	visible, err := visibleFiles(tx, actor, mediaIDs(media))
	if err != nil {
		return err
	}
	return HeldFiles{visible}.Check(media)
}

// HeldFiles are files that an actor may send.
type HeldFiles struct{ files []File }

// HoldFiles reads the files of many messages at once, and keeps the sweep from them until tx ends.
func HoldFiles(tx *gorm.DB, actor account.Actor, messages [][]Media) (HeldFiles, error) {
	var ids []int64
	for _, media := range messages {
		if checkMedia(media) == nil {
			ids = append(ids, mediaIDs(media)...)
		}
	}
	if len(ids) == 0 {
		return HeldFiles{}, nil
	}
	if err := tx.Exec(`SELECT FROM media_files WHERE id = ANY (?) FOR KEY SHARE`, models.Array(ids)).Error; err != nil {
		return HeldFiles{}, fmt.Errorf("hold media files: %w", err)
	}
	files, err := visibleFiles(tx, actor, ids)
	return HeldFiles{files}, err
}

// Check is CheckAccess for one of the messages.
func (h HeldFiles) Check(media []Media) error {
	if err := checkMedia(media); err != nil {
		return err
	}
	_, err := inOrder(h.files, media)
	return err
}

// Describe returns those files of media that are still stored, in no order.
func (s *Store) Describe(ctx context.Context, actor account.Actor, media []Media) ([]File, error) {
	return visibleFiles(s.db.With(ctx), actor, mediaIDs(media))
}

// File returns a stored file, or CodeNotFound.
func (s *Store) File(ctx context.Context, actor account.Actor, id int64) (File, error) {
	query, err := selectVisibleFiles(s.db.With(ctx), actor, []int64{id})
	if err != nil {
		return File{}, err
	}
	file, found, err := models.ReadOne[File](query)
	if err != nil {
		return File{}, fmt.Errorf("read media file %d: %w", id, err)
	}
	if !found {
		return File{}, models.NotFound("There is no such file.")
	}
	file.annotate()
	return file, nil
}

// Open returns a stored file and its bytes, which can be read until ctx ends.
func (s *Store) Open(ctx context.Context, actor account.Actor, id int64) (File, io.ReadSeeker, error) {
	file, err := s.File(ctx, actor, id)
	if err != nil {
		return File{}, nil, err
	}
	data, err := blob.Open(ctx, s.db, file.BlobID)
	return file, data, err
}

// SweepUploads deletes the partial uploads, of media or of imports, that a dead process left.
func (s *Store) SweepUploads(ctx context.Context) error { return blob.Sweep(s.db.With(ctx)) }

// Sweep deletes one file that is over a week old and in no version or direct message. The week
// is for unsaved work, which only its author's browser knows of. Call it again
// at once if it worked; any number of processes may.
func (s *Store) Sweep(ctx context.Context) (worked bool, err error) {
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		file, found, err := models.ReadOne[File](tx.Raw(`
			DELETE FROM media_files WHERE id = (
				SELECT id FROM media_files f
				WHERE created_at < clock_timestamp() - interval '7 days'
				  AND NOT EXISTS (SELECT FROM broadcast_media WHERE media_id = f.id)
				  AND NOT EXISTS (SELECT FROM delivery_media WHERE media_id = f.id)
				LIMIT 1 FOR UPDATE SKIP LOCKED)
			RETURNING blob_id`))
		if err != nil {
			return fmt.Errorf("sweep unused files: %w", err)
		}
		if !found {
			return nil
		}
		worked = true
		return blob.Delete(tx, file.BlobID)
	})
	return worked && err == nil, err
}
