package bot

import (
	"context"
	"io"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// MaxDownload is the largest file, in bytes, that Telegram gives a bot.
const MaxDownload = 20 << 20

// Why a file cannot be had.
var (
	ErrFileTooLarge = models.Refuse(models.CodeTooLarge, "This file is larger than 20 MB, and Telegram gives a bot no larger ones. Ask the person for a smaller file or a link.")
	ErrFileGone     = models.NotFound("Telegram no longer has this file, or cannot give it now. Try again later, or ask the person to send it again.")
	// ErrFileNotServed is a self-hosted Bot API server's, which has no downloads of its own.
	ErrFileNotServed = models.NotFound("Your own Bot API server did not hand this file over. It may have deleted it, or keep files only on its disk: an admin can have a web server in front of it serve them under /file/.")
)

// Download is a file on its way from Telegram. Reading fails past MaxDownload, and no error holds the token.
type Download struct {
	io.ReadCloser
	// Size is negative if the server did not say.
	Size int64
}

// Download begins to fetch a file that the bot was sent. The caller has checked who asks, and closes it.
func (s *Store) Download(ctx context.Context, botID int64, fileID string) (Download, error) {
	credentials, err := s.Credentials(ctx, botID)
	if err != nil {
		return Download{}, err
	}
	download, err := s.config.Telegram.Download(ctx, credentials, fileID)
	if err != nil && models.CodeOf(err) == "" {
		err = telegramRefusal(err, i18n.T("The file could not be fetched from Telegram. %s", err.Error()))
	}
	return download, err
}
