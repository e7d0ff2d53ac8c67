package content

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/content/internal/mediafile"
	"example.com/sluice/models/internal/blob"
)

// Dimensions are what Telegram must be told of a film, or it shows a square tile with no length.
// Each is zero if the file does not say.
type Dimensions struct {
	Width  int64 `json:"width,omitempty"`
	Height int64 `json:"height,omitempty"`
	// Duration is in seconds.
	Duration int64 `json:"duration,omitempty"`
}

func dimensionsOf(info mediafile.Info) Dimensions {
	d := Dimensions{Width: int64(info.Width), Height: int64(info.Height)}
	if info.Duration > 0 {
		d.Duration = max(int64(info.Duration.Round(time.Second)/time.Second), 1)
	}
	return d
}

// Measure reads the dimensions of a file that is Unmeasured, and stores them.
func Measure(ctx context.Context, db *models.DB, file File) (Dimensions, error) {
	data, err := blob.Open(ctx, db, file.BlobID)
	if err != nil {
		return Dimensions{}, err
	}
	// A file that is damaged was accepted once, so it still goes.
	info, err := mediafile.Inspect(data)
	if _, unread := errors.AsType[*blob.ReadError](err); unread {
		return Dimensions{}, err
	}
	d := dimensionsOf(info)
	err = db.With(ctx).Exec(`UPDATE media_files SET width = ?, height = ?, duration = ?, unmeasured = false WHERE id = ?`,
		d.Width, d.Height, d.Duration, file.ID).Error
	if err != nil {
		return Dimensions{}, fmt.Errorf("store the dimensions of file %d: %w", file.ID, err)
	}
	return d, nil
}
