package content

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/blob"
)

// Upload is a file on its way in.
type Upload struct {
	// Name may be empty.
	Name string
	// Kind may be empty: what the file holds then decides.
	Kind MediaKind
	Data io.Reader
}

// Upload checks a file and stores it, a chunk at a time. One that Telegram would
// refuse is CodeInvalid or CodeTooLarge.
func (s *Store) Upload(ctx context.Context, actor account.Actor, upload Upload) (File, error) {
	botID, err := uploadOwner(actor)
	if err != nil {
		return File{}, err
	}
	name, err := models.OptionalText("name", i18n.T("name"), strings.Map(safeInName, upload.Name), maxFileNameLength)
	if err != nil {
		return File{}, err
	}
	if upload.Kind != "" && !slices.ContainsFunc(kindRules, func(r kindRule) bool { return r.kind == upload.Kind }) {
		return File{}, unknownKind("kind", upload.Kind)
	}
	stored, err := blob.Write(ctx, s.db, upload.Data, MaxFileBytes)
	if errors.Is(err, blob.ErrTooLarge) {
		return File{}, models.Refuse(models.CodeTooLarge, "The file is over Telegram's limit of %d MB. Make it smaller, or link to it.", MaxFileBytes>>20)
	}
	if err != nil {
		return File{}, err
	}
	file := File{BlobID: stored.ID, Kind: upload.Kind, Name: name, Size: stored.Size}
	if err := s.record(ctx, actor, botID, &file); err != nil {
		_ = blob.Delete(s.db.With(context.WithoutCancel(ctx)), stored.ID) // A failure leaves it to the blobs' own sweep.
		return File{}, err
	}
	return file, nil
}

// uploadOwner returns the bot that the actor's uploads belong to, or zero if the actor has every bot.
// An actor with several is refused: a guess would show the file to the wrong bot's tokens.
func uploadOwner(actor account.Actor) (botID int64, err error) {
	if botID, ok := actor.Bots.Single(); ok {
		return botID, actor.RequireOnBot(account.DraftBroadcasts, botID)
	}
	return 0, actor.RequireOnInstallation(account.DraftBroadcasts)
}

// AsKind returns a stored file as kind, or as its usual kind if that is empty. Telegram's id
// for a file holds for one kind only, so for another kind the file is stored again, under a new id.
func (s *Store) AsKind(ctx context.Context, actor account.Actor, id int64, kind MediaKind) (File, error) {
	file, data, err := s.Open(ctx, actor, id)
	if err != nil || file.Kind == cmp.Or(kind, file.UsualKind()) {
		return file, err
	}
	return s.Upload(ctx, actor, Upload{Name: file.Name, Kind: kind, Data: data})
}

// safeInName replaces what could break a header, name a folder or disguise an extension.
func safeInName(r rune) rune {
	if r == '/' || r == '\\' || unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
		return '_'
	}
	return r
}

// fileRow is a new row of media_files.
type fileRow struct {
	File
	// TokenBotID is set if the uploader was confined to one bot.
	TokenBotID *int64
}

func (s *Store) record(ctx context.Context, actor account.Actor, botID int64, file *File) error {
	data, err := blob.Open(ctx, s.db, file.BlobID)
	if err != nil {
		return err
	}
	if err := file.identify(data); err != nil {
		return err
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		row := fileRow{File: *file}
		if botID != 0 {
			row.TokenBotID = &botID
		}
		if err := tx.Table("media_files").Create(&row).Error; err != nil {
			return fmt.Errorf("record a file: %w", err)
		}
		file.ID = row.ID
		if err := blob.Keep(tx, file.BlobID); err != nil {
			return err
		}
		return account.Audit(tx, actor, account.Deed{Action: "media.upload", Summary: i18n.T("Uploaded the %s %q", file.Kind.Label(), file.Name), BotID: botID})
	})
}
