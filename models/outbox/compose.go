package outbox

import (
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
)

const maxCachedTemplates = 256

type versionKey struct {
	broadcastID int64
	number      int
}

// compiled is a version ready to render. Versions never change, so it is kept.
type compiled struct {
	media        []content.Media
	template     *content.Template
	answerSecret string
	// fault is set in place of template if the stored content does not compile.
	fault error
}

type templateCache map[versionKey]compiled

// composer turns rows into jobs within one claim, reading nothing twice.
type composer struct {
	tx        *gorm.DB
	source    fileSource
	templates templateCache
	runs      map[int64]*run
	files     map[filesKey][]File
	uploading map[versionKey]bool
	// inFlight has, by bot, the files that direct messages on their way carry.
	inFlight map[int64][]int64
	// These may have been asked for, and not read yet.
	storedFiles map[filesKey]models.Later[[]content.File]
	targets     map[int64]models.Later[[]target]
}

func newComposer(ctx context.Context, db *models.DB, tx *gorm.DB, templates templateCache) *composer {
	return &composer{
		tx: tx, templates: templates,
		source: fileSource{ctx: context.WithoutCancel(ctx), db: db},
		runs:   map[int64]*run{}, files: map[filesKey][]File{}, uploading: map[versionKey]bool{}, inFlight: map[int64][]int64{},
		storedFiles: map[filesKey]models.Later[[]content.File]{}, targets: map[int64]models.Later[[]target]{},
	}
}

// remember returns what cache holds for key, and loads it the first time.
func remember[K comparable, V any](cache map[K]V, key K, load func() (V, error)) (V, error) {
	if value, ok := cache[key]; ok {
		return value, nil
	}
	value, err := load()
	if err == nil {
		cache[key] = value
	}
	return value, err
}

func (c *composer) compose(part *laneClaim, q *queue, row *candidate, filled filling) (Job, error) {
	job := Job{
		BotID: part.lane.BotID, TokenRevision: part.lane.TokenRevision,
		Call: Call{Kind: row.Kind, ChatID: row.ChatID, Thread: row.Thread, Paid: q.paid()},
		id:   row.ID, broadcastID: row.BroadcastID, claimedAt: part.now, clock: part.now, failingSince: row.FailingSince,
		version: filled.version, refusedVersion: row.RefusedVersion, language: filled.language,
		attempts: row.Attempts, floods: row.Floods, progress: row.Progress,
	}
	if row.Message != nil {
		files, err := c.filesOf(job.BotID, row.Message.Media)
		job.Call.Message, job.Call.Files = *row.Message, files
		return job, err
	}
	if r := q.run; r != nil {
		job.clock = r.clock(part.now)
	}
	if row.Kind.traits().rendered {
		if err := c.render(&job, filled.values); err != nil {
			return Job{}, err
		}
		job.noProgram = !part.lane.TakesCallbacks && job.Call.Message.HasCallbacks()
	}
	if row.Kind == KindPreview {
		job.uploadOneByOne()
	}
	if row.Kind.Amends() {
		err := c.addTarget(&job, row)
		return job, err
	}
	return job, nil
}

// render fills in the job's version for its recipient.
func (c *composer) render(job *Job, values content.Values) error {
	key := versionKey{job.broadcastID, job.version}
	version, err := c.compiled(key)
	if err != nil {
		return err
	}
	if version.template == nil {
		job.fault = version.fault
		return nil
	}
	values.Signer = content.AnswerSigner{
		BroadcastID: job.broadcastID, Version: job.version, Secret: version.answerSecret, ChatID: job.Call.ChatID, Preview: job.Call.Kind == KindPreview,
	}
	job.Call.Message = version.template.Render(job.language, values)
	job.Call.Files, err = c.filesOf(job.BotID, version.media)
	return err
}

// addTarget points an edit or a deletion at a message of its copy.
func (c *composer) addTarget(job *Job, row *candidate) error {
	target, err := c.target(row)
	if err != nil {
		return err
	}
	if row.Kind == KindDelete {
		job.aimDeletion(target.MessageIDs)
		return nil
	}
	return c.aimEdit(job, row, target)
}

func (c *composer) compiled(key versionKey) (compiled, error) {
	if len(c.templates) > maxCachedTemplates {
		clear(c.templates)
	}
	return remember(c.templates, key, func() (compiled, error) {
		version, err := content.FindVersion(c.tx, key.broadcastID, key.number)
		if err != nil {
			return compiled{}, err
		}
		template, fault := content.Compile(version.Content)
		return compiled{media: version.Content.Media, template: template, answerSecret: version.AnswerSecret, fault: fault}, nil
	})
}

func (c *composer) run(broadcastID int64) (*run, error) {
	return remember(c.runs, broadcastID, func() (*run, error) { return findRun(c.tx, broadcastID) })
}

// target is the copy that an edit or a deletion acts on.
type target struct {
	Version     int
	MessageIDs  []int64       `gorm:"serializer:json"`
	Edits       []earlierEdit `gorm:"serializer:json"`
	BeingEdited bool
	Kept        content.StoredValues `gorm:"serializer:json"`
	// Doubled says that the chat may hold a second copy, which Sluice cannot find.
	Doubled bool
}

// selectTarget takes the ids of the edit or deletion, and of its copy.
const selectTarget = `
	SELECT d.version, d.message_ids, e.edits, e.being_edited, ` + StoredValuesSQL + ` AS kept, ` + unfoundVersion + ` IS NOT NULL AS doubled
	FROM deliveries d
	CROSS JOIN LATERAL (
		SELECT jsonb_agg(jsonb_build_object('version', version, 'worked', status = 'sent')) AS edits,
		       count(*) FILTER (WHERE status = 'sending') > 0 AS being_edited
		FROM deliveries WHERE copy_id = d.id AND id <> ?
	) e
	WHERE d.id = ?`

func (c *composer) target(row *candidate) (target, error) {
	found, err := c.askForTarget(row)()
	if err != nil || len(found) == 0 {
		return target{}, err
	}
	return found[0], nil
}

// mayUpload lets one call at a time upload a version's files. The others wait
// for it, and then send the ids that it brings back. None waits for a cover alone, whose id an answer may lack.
func (c *composer) mayUpload(job Job) (bool, error) {
	if !slices.ContainsFunc(job.Call.Files, File.isNew) {
		return true, nil
	}
	if job.Call.Kind.traits().single {
		return c.mayUploadSingle(job)
	}
	key := versionKey{job.broadcastID, job.version}
	underWay, err := remember(c.uploading, key, func() (found bool, err error) {
		err = c.tx.Raw(`SELECT EXISTS (SELECT FROM deliveries WHERE status = 'sending' AND broadcast_id = ? AND version = ?)`,
			key.broadcastID, key.number).Scan(&found).Error
		return found, err
	})
	if err != nil {
		return false, fmt.Errorf("look for an upload of broadcast %d: %w", key.broadcastID, err)
	}
	c.uploading[key] = true
	return !underWay, nil
}
