package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/internal/blob"
	"example.com/sluice/models/subscriber"
)

// Upload is a file to import.
type Upload struct {
	// Mode is ModeAdd if it is empty. One that subscribes nobody needs neither Topic nor Consent.
	Mode Mode
	// Topic is a key or, in ModeAdd, TopicsInFile.
	Topic string
	// Consent says how these people agreed to the topic.
	Consent  string
	FileName string
	File     io.Reader
	Mapping
	// Draft waits for Start. Otherwise the import starts at once, or is
	// refused if its layout leaves a doubt.
	Draft bool
}

// Create stores a file for import in the background.
func (s *Store) Create(ctx context.Context, actor account.Actor, botID int64, upload Upload) (Import, error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return Import{}, err
	}
	imp, err := newImport(s.db.With(ctx), botID, upload)
	if err != nil {
		return Import{}, err
	}
	file, err := blob.Write(ctx, s.db, &lineLimit{file: upload.File}, MaxBytes)
	if errors.Is(err, blob.ErrTooLarge) {
		return Import{}, models.Refuse(models.CodeTooLarge, "An import takes up to %d GB and %d million rows. Split the file.", MaxBytes>>30, MaxRows/1_000_000)
	}
	if err != nil {
		return Import{}, err
	}
	imp.BlobID = file.ID
	if imp, err = s.recordImport(ctx, actor, imp, upload); err != nil {
		_ = blob.Delete(s.db.With(context.WithoutCancel(ctx)), file.ID) // Else it is swept in a day.
	}
	return imp, err
}

func newImport(tx *gorm.DB, botID int64, upload Upload) (imp Import, err error) {
	imp = Import{BotID: botID, Mode: cmp.Or(upload.Mode, ModeAdd)}
	if !slices.Contains(modes(), imp.Mode) {
		return imp, models.Invalid("mode", "%.40q is not a mode. Use one of %v.", imp.Mode, modes())
	}
	if imp.Mode == ModeMirror {
		imp.MaxRemovedPercent = new(DefaultMaxRemovedPercent)
	}
	if err := imp.setLimit(upload.MaxRemovedPercent); err != nil {
		return imp, err
	}
	if inFile := imp.Mode == ModeAdd && upload.Topic == TopicsInFile; !inFile && (imp.Mode.Subscribes() || upload.Topic != "") {
		topic, err := subscriber.ChosenTopic(tx, botID, "topic", upload.Topic)
		if err != nil {
			return imp, err
		}
		imp.TopicID, imp.Topic = topic.ID, topic.Key
	}
	if imp.Mode.Subscribes() {
		imp.Consent, err = subscriber.RequiredConsent(upload.Consent)
	}
	return imp, cmp.Or(err, imp.requireOpen(tx))
}

// requireOpen lets opt-outs in even where nobody can be subscribed any more.
func (i Import) requireOpen(tx *gorm.DB) error {
	switch {
	case i.Mode == ModeOptOut:
		return nil
	case i.Topic == "":
		return bot.RequireConnected(tx, i.BotID)
	default:
		return bot.RequireOpen(tx, i.BotID, i.Topic)
	}
}

func (s *Store) recordImport(ctx context.Context, actor account.Actor, imp Import, upload Upload) (_ Import, err error) {
	if !upload.Draft {
		imp.Status = StatusRunning
	}
	if imp.Layout, err = s.mappedLayout(ctx, imp, upload.Mapping); err != nil {
		return Import{}, err
	}
	if imp.Layout.InDoubt() && !upload.Draft {
		return Import{}, imp.Layout.doubtRefusal()
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		// Before it has an id, so that of two mirrors that come at once, the later to start is the later file.
		if err := lockMirrors(tx, imp); err != nil {
			return err
		}
		imp.Status, imp.CreatedBy, imp.FileName = StatusDraft, actor.Name, models.Storable(upload.FileName, subscriber.MaxNameLength)
		// The other columns take the table's defaults, and topic_id stays NULL for every topic.
		columns := []string{"bot_id", "mode", "consent", "file_name", "blob_id", "status", "layout", "created_by", "max_removed_percent"}
		if imp.TopicID != subscriber.EveryTopic {
			columns = append(columns, "topic_id")
		}
		if err := tx.Table("imports").Select(columns).Omit("created_at").Create(&imp).Error; err != nil {
			return fmt.Errorf("record an import: %w", err)
		}
		if err := blob.Keep(tx, imp.BlobID); err != nil {
			return err
		}
		if imp, err = findImport(tx, imp.ID); err != nil || upload.Draft {
			return err
		}
		imp, err = beginPass(tx, actor, imp, StatusRunning)
		return err
	})
	return imp, err
}

// lineLimit refuses a file with too many lines while it is still arriving.
type lineLimit struct {
	file           io.Reader
	feeds, returns int
}

func (l *lineLimit) Read(into []byte) (int, error) {
	n, err := l.file.Read(into)
	l.feeds += bytes.Count(into[:n], []byte{'\n'})
	l.returns += bytes.Count(into[:n], []byte{'\r'})
	const titleLines = 1000
	if max(l.feeds, l.returns) > MaxRows+titleLines {
		return n, blob.ErrTooLarge
	}
	return n, err
}

func (s *Store) mappedLayout(ctx context.Context, imp Import, mapping Mapping) (layout Layout, err error) {
	if imp.attributesBefore, err = attributesImported(s.db.With(ctx), imp.BotID); err != nil {
		return Layout{}, err
	}
	file, err := s.openFile(ctx, imp)
	if err != nil {
		return Layout{}, err
	}
	err = survive(func() (err error) {
		layout, err = file.mapped(imp, mapping)
		return err
	})
	return layout, err
}
