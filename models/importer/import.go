package importer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/internal/blob"
	"example.com/sluice/models/subscriber"
)

// The limits of an import.
const (
	MaxBytes = 1 << 30
	MaxRows  = 10_000_000
)

// Status is how far an import has come.
type Status string

// The statuses. The first three belong to a draft, which changes no subscriber.
const (
	StatusDraft    Status = "draft"
	StatusChecking Status = "checking"
	StatusChecked  Status = "checked"
	StatusRunning  Status = "running"
	StatusDone     Status = "done"
	StatusFailed   Status = "failed"
)

// Mode is what an import does with the people whom it lists.
type Mode string

// The modes. In both, a column that tells who left has the last word.
const (
	ModeAdd    Mode = "add"
	ModeOptOut Mode = "opt_out"
)

// Import is a file of subscribers. During a dry run its counts say what would happen.
type Import struct {
	ID    int64 `json:"id"`
	BotID int64 `json:"bot_id"`
	Mode  Mode  `json:"mode"`
	// TopicID is zero for opt-outs of every topic.
	TopicID  int64  `json:"-"`
	Topic    string `json:"topic"`
	Consent  string `json:"consent"`
	FileName string `json:"file_name"`
	Status   Status `json:"status"`
	Layout   Layout `json:"layout" gorm:"serializer:json"`
	Percent  int    `json:"percent"`
	// Each row of the file, but for the headings, is imported, skipped or
	// rejected. Hidden counts those that were skipped for being hidden.
	Imported int64 `json:"imported"`
	Skipped  int64 `json:"skipped"`
	Rejected int64 `json:"rejected"`
	Hidden   int64 `json:"hidden"`
	// Of the good rows, Subscribed joined the topic. OptedOut stay out: they
	// unsubscribed, blocked the bot or were erased, by the file's word or before.
	Subscribed int64 `json:"subscribed"`
	OptedOut   int64 `json:"opted_out"`
	// Removed counts the subscribers whom the file's word took out.
	Removed int64 `json:"removed"`
	// Noted counts the good rows that lost a cell, and Changed the subscribers who got other details.
	Noted   int64 `json:"noted"`
	Changed int64 `json:"changed"`
	// Remarks are the first of each kind. Only ImportWithRemarks reads them.
	Remarks []Remark `json:"remarks,omitempty" gorm:"-"`
	// Error says why it failed.
	Error      string     `json:"error"`
	CreatedBy  string     `json:"created_by"`
	CreatedAt  time.Time  `json:"created_at"`
	FinishedAt *time.Time `json:"finished_at"`
	Pass       int        `json:"-"`
	BlobID     int64      `json:"-"`
	Copied     bool       `json:"-"`
	RowsRead   int64      `json:"-"`
	RowsTotal  int64      `json:"-"`
}

// Rows counts the rows of the file so far, but for the headings.
func (i Import) Rows() int64 { return i.Imported + i.Skipped + i.Rejected }

// Ended reports whether the import is over, and its file gone.
func (i Import) Ended() bool { return i.Status == StatusDone || i.Status == StatusFailed }

// Upload is a file to import.
type Upload struct {
	// Mode is ModeAdd if it is empty. ModeOptOut needs neither Topic nor Consent.
	Mode  Mode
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

const selectImports = `SELECT i.*, COALESCE(t.key, '') AS topic FROM imports i LEFT JOIN topics t ON t.id = i.topic_id `

// unfinishedImports returns those of a bot's imports that still have their file, oldest first.
func unfinishedImports(tx *gorm.DB, botID int64) (open []Import, err error) {
	if err := tx.Raw(selectImports+`WHERE i.bot_id = ? AND i.status NOT IN ('done', 'failed') ORDER BY i.id`, botID).Scan(&open).Error; err != nil {
		return nil, fmt.Errorf("look for unfinished imports: %w", err)
	}
	return open, nil
}

// Create stores a file for import in the background.
func (s *Store) Create(ctx context.Context, actor account.Actor, botID int64, upload Upload) (Import, error) {
	if err := bot.Admit(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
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
	if imp.Mode != ModeAdd && imp.Mode != ModeOptOut {
		return imp, models.Invalid("mode", "%.40q is not a mode. Use %s or %s.", imp.Mode, ModeAdd, ModeOptOut)
	}
	if imp.Mode == ModeAdd || upload.Topic != "" {
		topic, err := subscriber.ChosenTopic(tx, botID, "topic", upload.Topic)
		if err != nil {
			return imp, err
		}
		imp.TopicID, imp.Topic = topic.ID, topic.Key
	}
	if imp.Mode == ModeAdd {
		imp.Consent, err = subscriber.RequiredConsent(upload.Consent)
	}
	return imp, cmp.Or(err, imp.requireOpen(tx))
}

// requireOpen lets opt-outs in even where nobody can be subscribed any more.
func (i Import) requireOpen(tx *gorm.DB) error {
	if i.Mode == ModeOptOut {
		return nil
	}
	return bot.RequireOpen(tx, i.BotID, i.Topic)
}

func (s *Store) recordImport(ctx context.Context, actor account.Actor, imp Import, upload Upload) (_ Import, err error) {
	if imp.Layout, err = s.mappedLayout(ctx, imp, upload.Mapping); err != nil {
		return Import{}, err
	}
	if imp.Layout.Doubt != "" && !upload.Draft {
		return Import{}, imp.Layout.unsettled()
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		err := tx.Raw(`
			INSERT INTO imports (bot_id, mode, topic_id, consent, file_name, blob_id, status, layout, created_by)
			VALUES (?, ?, NULLIF(?::bigint, 0), ?, ?, ?, 'draft', ?, ?) RETURNING id`,
			imp.BotID, imp.Mode, imp.TopicID, imp.Consent, models.Storable(upload.FileName, subscriber.MaxNameLength), imp.BlobID, imp.Layout.encode(), actor.Name).Scan(&imp.ID).Error
		if err != nil {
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

func (s *Store) mappedLayout(ctx context.Context, imp Import, mapping Mapping) (Layout, error) {
	file, err := s.openFile(ctx, imp)
	if err != nil {
		return Layout{}, err
	}
	return file.mapped(imp, mapping)
}

func (l Layout) encode() string {
	encoded, _ := json.Marshal(l) // Strings and numbers always encode.
	return string(encoded)
}

func findImport(tx *gorm.DB, id int64) (Import, error) {
	var imp Import
	if err := tx.Raw(selectImports+`WHERE i.id = ?`, id).Scan(&imp).Error; err != nil {
		return imp, fmt.Errorf("read import %d: %w", id, err)
	}
	if imp.ID == 0 {
		return imp, models.NotFound("There is no such import.")
	}
	return imp, nil
}

// Get returns one import.
func (s *Store) Get(ctx context.Context, actor account.Actor, id int64) (Import, error) {
	if err := actor.RequirePermission(account.EditSubscribers); err != nil {
		return Import{}, err
	}
	imp, err := findImport(s.db.With(ctx), id)
	if err != nil {
		return Import{}, err
	}
	if err := actor.RequireOnBot(account.EditSubscribers, imp.BotID); err != nil {
		return Import{}, err
	}
	return imp, nil
}

// List lists a bot's imports, newest first.
func (s *Store) List(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (models.Page[Import], error) {
	if err := bot.Admit(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return models.Page[Import]{}, err
	}
	return models.ReadPage(page, math.MaxInt64, func(imp Import) int64 { return imp.ID }, func(after int64, limit int) (found []Import, err error) {
		err = s.db.With(ctx).Raw(selectImports+`WHERE i.bot_id = ? AND i.id < ? ORDER BY i.id DESC LIMIT ?`, botID, after, limit).Scan(&found).Error
		return found, err
	})
}
