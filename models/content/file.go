package content

import (
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// File is stored media.
type File struct {
	ID          int64     `json:"id"`
	BlobID      int64     `json:"-"`
	Kind        MediaKind `json:"kind"`
	Name        string    `json:"name"`
	ContentType string    `json:"content_type"`
	Size        int64     `json:"size"`
	Dimensions
	// Unmeasured marks a film from before Sluice kept dimensions. Measure reads them.
	Unmeasured bool `json:"-"`
	// Note says why a picture, film or sound goes as a document and how to convert it, or that Telegram will change a document's name.
	Note i18n.Text `json:"note,omitzero" gorm:"-"`
	// RemoteID is Telegram's id for the file, if the bot in question has uploaded it.
	RemoteID string `json:"-" gorm:"->"`
}

// Files returns the stored files of media, in the order of WithCovers, as botID knows them. It
// refuses, as CodeInvalid, media that names no file of its kind.
func Files(tx *gorm.DB, botID int64, media []Media) ([]File, error) {
	return FilesLater(tx, botID, media)()
}

// FilesLater is Files for a pipelined transaction.
func FilesLater(tx *gorm.DB, botID int64, media []Media) models.Later[[]File] {
	if len(media) == 0 {
		return func() ([]File, error) { return nil, nil }
	}
	read := models.ReadLater[File](tx, "read media files", `
		SELECT f.*, COALESCE((SELECT remote_id FROM media_uploads WHERE bot_id = ? AND media_id = f.id), '') AS remote_id
		FROM media_files f
		WHERE f.id = ANY (?)`, botID, models.Array(mediaIDs(media)))
	return func() ([]File, error) {
		stored, err := read()
		if err != nil {
			return nil, err
		}
		return inOrder(stored, media)
	}
}

func inOrder(stored []File, media []Media) ([]File, error) {
	media = WithCovers(media)
	files := make([]File, len(media))
	for i, item := range media {
		at := slices.IndexFunc(stored, func(f File) bool { return f.ID == item.ID && f.Kind == item.Kind })
		if at < 0 {
			return nil, models.Invalid("media", "No %s is stored with id %d. Upload the file again.", item.Kind.Label(), item.ID)
		}
		files[i] = stored[at]
	}
	return files, nil
}

// referenceFiles keeps the sweep from deleting media while the broadcast exists. It
// locks before it checks, so a file cannot be swept in between.
func referenceFiles(tx *gorm.DB, broadcastID int64, media []Media) error {
	err := tx.Exec(`
		INSERT INTO broadcast_media (media_id, broadcast_id)
		SELECT id, ? FROM media_files WHERE id = ANY (?) FOR KEY SHARE
		ON CONFLICT DO NOTHING`, broadcastID, models.Array(mediaIDs(media))).Error
	if err != nil {
		return fmt.Errorf("reference the files of broadcast %d: %w", broadcastID, err)
	}
	_, err = Files(tx, 0, media)
	return err
}

// FileNames returns the names of files by id.
func FileNames(files []File) map[int64]string {
	names := make(map[int64]string, len(files))
	for _, file := range files {
		names[file.ID] = file.Name
	}
	return names
}

// RememberUploads records the ids that Telegram gave to media, in the order of WithCovers.
func RememberUploads(tx *gorm.DB, botID int64, media []Media, remoteIDs []string) error {
	err := tx.Exec(`
		INSERT INTO media_uploads (bot_id, media_id, remote_id)
		SELECT ?, media_id, remote_id
		FROM unnest(?::bigint[], ?::text[]) AS u(media_id, remote_id)
		WHERE media_id IS NOT NULL AND remote_id <> ''
		ON CONFLICT DO NOTHING`, botID, models.Array(mediaIDs(media)), models.Array(remoteIDs)).Error
	if err != nil {
		return fmt.Errorf("remember uploads of bot %d: %w", botID, err)
	}
	return nil
}

// ForgetUploads drops ids that Telegram has refused, so the next send uploads again.
func ForgetUploads(tx *gorm.DB, botID int64, media []Media) error {
	err := tx.Table("media_uploads").Where("bot_id = ? AND media_id IN ?", botID, mediaIDs(media)).Delete(nil).Error
	if err != nil {
		return fmt.Errorf("forget uploads of bot %d: %w", botID, err)
	}
	return nil
}

// mediaIDs is in the order of WithCovers.
func mediaIDs(media []Media) []int64 {
	ids := make([]int64, 0, len(media))
	for _, item := range WithCovers(media) {
		ids = append(ids, item.ID)
	}
	return ids
}
