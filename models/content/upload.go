package content

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // For a photo's dimensions, as are the next two.
	_ "image/png"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode"

	_ "golang.org/x/image/webp"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/internal/blob"
)

// Upload is a file on its way in.
type Upload struct {
	// Name may be empty.
	Name string
	// Kind may be empty: the file's first bytes then decide.
	Kind MediaKind
	Data io.Reader
}

// kindRule is what Telegram takes as one kind of media.
type kindRule struct {
	kind MediaKind
	// contentTypes is nil if any will do, and formats names them for a person.
	contentTypes []string
	formats      string
	maxBytes     int64
}

// kindRules are in order of preference, for a file that comes without a kind.
var kindRules = []kindRule{
	{MediaPhoto, []string{"image/jpeg", "image/png", "image/webp"}, "JPEG, PNG or WebP", maxPhotoBytes},
	{MediaVideo, []string{"video/mp4"}, "MP4", MaxFileBytes},
	{MediaAnimation, []string{"image/gif", "video/mp4"}, "GIF or MP4", MaxFileBytes},
	{MediaDocument, nil, "", MaxFileBytes},
}

func (r kindRule) takes(contentType string) bool {
	return r.contentTypes == nil || slices.Contains(r.contentTypes, contentType)
}

func ruleFor(kind MediaKind, contentType string) (kindRule, error) {
	for _, rule := range kindRules {
		switch {
		case kind != "" && kind != rule.kind:
		case rule.takes(contentType):
			return rule, nil
		case kind != "":
			return rule, models.Invalid("file", "Telegram takes only %s as a %s, and this file is something else. Convert it, or send it as a document.", rule.formats, kind)
		}
	}
	return kindRule{}, unknownKind("kind", kind)
}

// Upload checks a file and stores it, a chunk at a time. One that Telegram would
// refuse is CodeInvalid or CodeTooLarge.
func (s *Store) Upload(ctx context.Context, actor account.Actor, upload Upload) (File, error) {
	if err := actor.RequireOn(account.Operator, actor.BotID); err != nil {
		return File{}, err
	}
	name, err := models.OptionalText("name", strings.Map(safeInName, upload.Name), maxFileNameLength)
	if err != nil {
		return File{}, err
	}
	data := bufio.NewReader(upload.Data)
	const sniffed = 512
	head, err := data.Peek(sniffed)
	if err != nil && !errors.Is(err, io.EOF) {
		return File{}, fmt.Errorf("receive a file: %w", err)
	}
	if len(head) == 0 {
		return File{}, models.Invalid("file", "The file is empty.")
	}
	contentType := http.DetectContentType(head)
	rule, err := ruleFor(upload.Kind, contentType)
	if err != nil {
		return File{}, err
	}
	stored, err := blob.Write(ctx, s.db, data, rule.maxBytes)
	if errors.Is(err, blob.ErrTooLarge) {
		return File{}, rule.tooLarge()
	}
	if err != nil {
		return File{}, err
	}
	file := File{BlobID: stored.ID, Kind: rule.kind, Name: cmp.Or(name, rule.defaultName(contentType)), ContentType: contentType, Size: stored.Size}
	if err := s.record(ctx, actor, &file); err != nil {
		_ = blob.Delete(s.db.With(context.WithoutCancel(ctx)), stored.ID) // A failure leaves it to the blobs' own sweep.
		return File{}, err
	}
	return file, nil
}

// safeInName replaces what could break a header, name a folder or disguise an extension.
func safeInName(r rune) rune {
	if r == '/' || r == '\\' || unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
		return '_'
	}
	return r
}

// defaultName has an extension where it can, because Telegram goes by it.
func (r kindRule) defaultName(contentType string) string {
	if _, extension, _ := strings.Cut(contentType, "/"); r.contentTypes != nil {
		return string(r.kind) + "." + extension
	}
	return string(r.kind)
}

func (r kindRule) tooLarge() error {
	advice := "Make it smaller, or link to it."
	if r.kind == MediaPhoto {
		advice = "Make it smaller, or send it as a document."
	}
	return models.Refuse(models.CodeTooLarge, "The %s is over Telegram's limit of %d MB. %s", r.kind, r.maxBytes>>20, advice)
}

func (s *Store) record(ctx context.Context, actor account.Actor, file *File) error {
	if file.Kind == MediaPhoto {
		data, err := blob.Open(ctx, s.db, file.BlobID)
		if err != nil {
			return err
		}
		if err := checkPhoto(data); err != nil {
			return err
		}
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		err := tx.Raw(`
			INSERT INTO media_files (blob_id, token_bot_id, kind, name, content_type, size)
			VALUES (?, NULLIF(?::bigint, 0), ?, ?, ?, ?) RETURNING id`,
			file.BlobID, actor.BotID, file.Kind, file.Name, file.ContentType, file.Size).Scan(&file.ID).Error
		if err != nil {
			return fmt.Errorf("record a file: %w", err)
		}
		if err := blob.Keep(tx, file.BlobID); err != nil {
			return err
		}
		return account.Audit(tx, actor, account.Event{Action: "media.upload", Summary: fmt.Sprintf("Uploaded the %s %q", file.Kind, file.Name), BotID: actor.BotID})
	})
}

// checkPhoto reads only the header: decoding would take memory for every pixel.
func checkPhoto(data io.Reader) error {
	size, _, err := image.DecodeConfig(data)
	if _, unread := errors.AsType[*blob.ReadError](err); unread {
		return err
	}
	switch long, short := max(size.Width, size.Height), min(size.Width, size.Height); {
	case err != nil || short == 0:
		return models.Invalid("file", "The picture is damaged. Save it again as JPEG or PNG.")
	case long+short > maxPhotoSides:
		return models.Invalid("file", "The photo is %d × %d pixels, and Telegram's limit for width plus height is %d. Scale it down, or send it as a document.", size.Width, size.Height, maxPhotoSides)
	case long > short*maxPhotoRatio:
		return models.Invalid("file", "The photo is %d × %d pixels, and Telegram takes none that is over %d times as long as it is wide. Crop it, or send it as a document.", size.Width, size.Height, maxPhotoRatio)
	}
	return nil
}
