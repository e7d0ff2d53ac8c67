package importer

import (
	"context"
	"fmt"
	"math"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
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

// The modes. In each, a column that tells who left overrides the mode.
const (
	ModeAdd Mode = "add"
	// ModeUpdate changes the details of chats that the bot knows, and subscribes nobody.
	ModeUpdate Mode = "update"
	// ModeMirror adds, clears the details whose cells are empty, and removes those whom the file lacks.
	ModeMirror Mode = "mirror"
	ModeOptOut Mode = "opt_out"
)

func modes() []Mode { return []Mode{ModeAdd, ModeUpdate, ModeMirror, ModeOptOut} }

// Subscribes reports whether the mode gives people a topic, and so needs one and a consent note.
func (m Mode) Subscribes() bool { return m == ModeAdd || m == ModeMirror }

// Import is a file of subscribers. During a dry run its counts say what would happen.
type Import struct {
	ID    int64 `json:"id"`
	BotID int64 `json:"bot_id"`
	Mode  Mode  `json:"mode"`
	// TopicID is zero for opt-outs of every topic, for an update that names none, and where the file names the topics.
	TopicID  int64  `json:"-"`
	Topic    string `json:"topic"`
	Consent  string `json:"consent"`
	FileName string `json:"file_name"`
	Status   Status `json:"status"`
	Layout   Layout `json:"layout"`
	Percent  int    `json:"percent"`
	// Each row of the file, but for the headings, is imported, skipped or
	// rejected. Hidden counts those that were skipped for being hidden.
	Imported int64 `json:"imported"`
	Skipped  int64 `json:"skipped"`
	Rejected int64 `json:"rejected"`
	Hidden   int64 `json:"hidden"`
	// Of the good rows, Subscribed joined the topic. OptedOut stay out: they
	// unsubscribed, blocked the bot or were erased, as the file says or as Sluice knew.
	Subscribed int64 `json:"subscribed"`
	OptedOut   int64 `json:"opted_out"`
	// Unknown counts the good rows of an update whose chat the bot does not know.
	Unknown int64 `json:"unknown"`
	// Removed counts the subscribers whom the file took out. Of those, a mirror Dropped the ones that it lacks.
	Removed int64 `json:"removed"`
	Dropped int64 `json:"dropped"`
	// A mirror may remove the Removable, and its file lacks the Missing among them. MaxRemovedPercent is nil in other modes.
	Removable         int64 `json:"removable"`
	Missing           int64 `json:"missing"`
	MaxRemovedPercent *int  `json:"max_removed_percent,omitempty"`
	// Noted counts the good rows that lost a cell, and Changed the subscribers who got other details.
	Noted   int64 `json:"noted"`
	Changed int64 `json:"changed"`
	Gains
	// Undo is nil until someone undoes the import.
	Undo       *Undo      `json:"undo,omitempty" gorm:"serializer:json"`
	UndoRecord UndoRecord `json:"-"`
	// Remarks are the first of each kind. Only GetWithRemarks reads them.
	Remarks []Remark `json:"remarks,omitempty" gorm:"-"`
	// Error says in English why it failed or, after a dry run, why it would. ErrorWording is its format and arguments.
	Error        string      `json:"error"`
	ErrorWording i18n.Stored `json:"-"`
	CreatedBy    string      `json:"created_by"`
	CreatedAt    time.Time   `json:"created_at"`
	FinishedAt   *time.Time  `json:"finished_at"`
	Pass         int         `json:"-"`
	BlobID       int64       `json:"-"`
	RowsRead     int64       `json:"-"`
	RowsTotal    int64       `json:"-"`
	Stage        Stage       `json:"-"`
	// RemovedUpTo is the subscriber whom StageRemoving has reached.
	RemovedUpTo int64 `json:"-"`
	// Rewritten says that an erasure has replaced the file with a sheet.RowStore.
	Rewritten bool `json:"-" gorm:"column:copied"`

	// topics and zone are the bot's, once readBot has fetched them.
	topics []bot.Topic
	zone   *time.Location
	// attributesBefore are those of attributesImported, while the layout is being made.
	attributesBefore []string
}

// Gains count the extras that were new: tags and subscriptions, not chats, of which each may get several.
type Gains struct {
	TagsAdded    int64 `json:"tags_added"`
	SourcesAdded int64 `json:"sources_added"`
	// TopicsAdded are those that a column named, beside the import's own.
	TopicsAdded int64 `json:"topics_added"`
	DatesAdded  int64 `json:"dates_added"`
}

// Rows counts the rows of the file so far, but for the headings.
func (i Import) Rows() int64 { return i.Imported + i.Skipped + i.Rejected }

// Ended reports whether the import is over, and its file gone.
func (i Import) Ended() bool { return i.Status == StatusDone || i.Status == StatusFailed }

// Failure says why the import failed, for a page.
func (i Import) Failure() i18n.Text { return storedText(i.Error, i.ErrorWording) }

func (i Import) target() subscriber.Import {
	return subscriber.Import{ID: i.ID, BotID: i.BotID, TopicID: i.TopicID, DryRun: i.Status != StatusRunning, Dates: i.Layout.Has(FieldConsentDate)}
}

const selectImports = `SELECT i.*, COALESCE(t.key, '') AS topic, ` + undoSQL + ` AS undo FROM imports i LEFT JOIN topics t ON t.id = i.topic_id `

// unfinishedImports returns those of a bot's imports that still have their file, oldest first.
func unfinishedImports(tx *gorm.DB, botID int64) (open []Import, err error) {
	if err := tx.Raw(selectImports+`WHERE i.bot_id = ? AND i.status NOT IN ('done', 'failed') ORDER BY i.id`, botID).Scan(&open).Error; err != nil {
		return nil, fmt.Errorf("look for unfinished imports: %w", err)
	}
	return open, nil
}

func findImport(tx *gorm.DB, id int64) (Import, error) {
	imp, found, err := models.ReadOne[Import](tx.Raw(selectImports+`WHERE i.id = ?`, id))
	if err != nil {
		return imp, fmt.Errorf("read import %d: %w", id, err)
	}
	if !found {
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
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return models.Page[Import]{}, err
	}
	return models.ReadPage(page, math.MaxInt64, func(imp Import) int64 { return imp.ID }, func(after int64, limit int) (found []Import, err error) {
		err = s.db.With(ctx).Raw(selectImports+`WHERE i.bot_id = ? AND i.id < ? ORDER BY i.id DESC LIMIT ?`, botID, after, limit).Scan(&found).Error
		return found, err
	})
}
