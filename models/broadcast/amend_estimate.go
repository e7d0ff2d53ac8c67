package broadcast

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
)

// deletableFor is how long Telegram lets a bot delete its message.
const deletableFor = 48 * time.Hour

// AmendmentEstimate says, before a correction or a recall, what it can and cannot do.
type AmendmentEstimate struct {
	// Copies are sent or in flight, and can be found; Unsent are yet to go.
	Copies int64 `json:"copies"`
	Unsent int64 `json:"unsent"`
	// WithoutMessageID counts every chat that may hold a copy that Sluice cannot find.
	WithoutMessageID int64 `json:"without_message_id"`
	// TooOld are the copies that Telegram no longer lets a bot delete.
	TooOld int64 `json:"too_old"`
	// Unchangeable tells what an edit has to leave as it is.
	Unchangeable []i18n.Text `json:"unchangeable"`
	// FromVersions are those that a correction replaces, oldest first.
	FromVersions []int `json:"from_versions"`
}

// EstimateCorrection tells what correcting to a version would do. A version that
// no edit can produce, or that would change no copy, is CodeConflict.
func (s *Store) EstimateCorrection(ctx context.Context, actor account.Actor, id int64, version int) (AmendmentEstimate, error) {
	// A version that needs more values has every copy read.
	return heavy.Do(ctx, heavy.Decisions, func(ctx context.Context) (AmendmentEstimate, error) {
		return s.estimateCorrection(ctx, actor, id, version)
	})
}

func (s *Store) estimateCorrection(ctx context.Context, actor account.Actor, id int64, version int) (AmendmentEstimate, error) {
	b, estimate, err := s.estimateAmendment(ctx, actor, id, outbox.Amendment{Kind: outbox.KindEdit, Version: version})
	if err != nil {
		return AmendmentEstimate{}, err
	}
	tx := s.db.With(ctx)
	if estimate.FromVersions, err = b.versionsToCorrect(tx, version); err != nil {
		return estimate, err
	}
	if estimate.Unchangeable, err = b.uneditableChanges(tx, version); err != nil || version <= b.SendingVersion {
		return estimate, err
	}
	return estimate, b.requireValues(tx, version)
}

// EstimateRecall tells what a recall would do.
func (s *Store) EstimateRecall(ctx context.Context, actor account.Actor, id int64) (AmendmentEstimate, error) {
	b, estimate, err := s.estimateAmendment(ctx, actor, id, outbox.Amendment{Kind: outbox.KindDelete})
	if err != nil {
		return AmendmentEstimate{}, err
	}
	tx := s.db.With(ctx)
	now, err := models.Now(tx)
	if err != nil || now.Sub(*b.LaunchedAt) < deletableFor {
		return estimate, err
	}
	recent, err := outbox.SentSince(tx, id, now.Add(-deletableFor))
	estimate.TooOld = max(estimate.Copies-recent, 0)
	return estimate, err
}

func (s *Store) estimateAmendment(ctx context.Context, actor account.Actor, id int64, amendment outbox.Amendment) (Broadcast, AmendmentEstimate, error) {
	b, err := findAs(s.db.With(ctx), actor, account.AmendBroadcasts, id)
	if err != nil {
		return b, AmendmentEstimate{}, err
	}
	erased, otherwiseFound, err := outbox.ErasedCopies(s.db.With(ctx), id, amendment)
	if err != nil {
		return b, AmendmentEstimate{}, err
	}
	missed := b.Tallies.Where(amendment.CannotChange).Counts()
	estimate := AmendmentEstimate{
		Copies: b.Tallies.Where(amendment.CanChange).Counts().Total - erased, Unsent: b.Counts.Waiting(),
		WithoutMessageID: missed.Total + otherwiseFound, Unchangeable: []i18n.Text{},
	}
	standby, err := installation.ReadStandby(s.db.With(ctx))
	if standby != nil {
		// The old installation may have sent them.
		estimate.WithoutMessageID, estimate.Unsent = estimate.WithoutMessageID+estimate.Unsent-missed.Waiting(), 0
	}
	return b, estimate, cmp.Or(err, b.requireAmendable())
}

// versionsOut lists the versions before a given one that went out, oldest first.
func (b Broadcast) versionsOut(before int) []int {
	versions := map[int]bool{}
	for _, t := range b.covered(outbox.Amendment{Kind: outbox.KindEdit, Version: before}).Where(wentOut) {
		versions[t.Version] = true
	}
	return slices.Sorted(maps.Keys(versions))
}

// uneditableChanges compares a version with each one that went out. It returns the
// differences that edits will leave, and refuses those that would fail them.
func (b Broadcast) uneditableChanges(tx *gorm.DB, version int) ([]i18n.Text, error) {
	next, err := b.content(tx, version)
	if err != nil {
		return nil, err
	}
	if err := b.requireOwnProgram(tx, version); err != nil {
		return nil, err
	}
	if err := b.requireValuesToEdit(tx, version); err != nil {
		return nil, err
	}
	notes := []i18n.Text{}
	for _, number := range b.versionsOut(version) {
		sent, err := b.content(tx, number)
		if err != nil {
			return nil, err
		}
		added, err := b.requireFitWithAddedFile(tx, sent, number, next, version)
		if err != nil {
			return nil, err
		}
		if added > 0 {
			notes = append(notes, i18n.T("Copies that got a file from the correction to version %d keep it: no edit can remove a file.", added))
		}
		edited := sent.EditedTo(next)
		template, err := content.Compile(edited)
		if err != nil {
			return nil, models.Conflict("The copies of version %d keep their form when edited, and version %d does not fit it. %s", number, version, models.MessageOf(err))
		}
		if err := b.refuseNewMisfits(tx, template, number, b.toCorrect(version)); err != nil {
			return nil, err
		}
		if !slices.Equal(edited.Media, next.Media) {
			notes = append(notes, i18n.T("Copies of version %d keep their attachments as they are: an edit can only add a single file to a text, or swap one for another.", number))
		}
		if !sent.Form().TakesButtons() && hasButtons(next) {
			notes = append(notes, i18n.T("Copies of version %d are albums, which take no buttons.", number))
		}
		if edited.Protected != next.Protected {
			notes = append(notes, i18n.T("Copies of version %d keep their protection from forwarding as it is.", number))
		}
	}
	return notes, nil
}

// requireFitWithAddedFile is for copies that were sent as text. It returns the version whose
// correction gave them a file that an edit to next has to leave, or zero, and refuses a text too long for its caption.
func (b Broadcast) requireFitWithAddedFile(tx *gorm.DB, sent content.Content, from int, next content.Content, to int) (added int, err error) {
	if sent.Form().Captioned() || sent.Form().TakesFileOf(next.Form()) {
		return 0, nil
	}
	var latest content.Content
	for _, edits := range b.Tallies.Of(outbox.KindEdit) {
		if edits.Version <= max(from, added) || edits.Version >= to || !wentOut(edits) && edits.Status != outbox.Retry {
			continue
		}
		between, err := b.content(tx, edits.Version)
		if err != nil {
			return 0, err
		}
		if sent.Form().TakesFileOf(between.Form()) {
			added, latest = edits.Version, between
		}
	}
	if added == 0 {
		return 0, nil
	}
	template, err := content.Compile(latest.EditedTo(next))
	if err != nil {
		return 0, models.Conflict("The correction to version %d added a file, which no edit can remove, and version %d does not fit under it. %s", added, to, models.MessageOf(err))
	}
	return added, b.refuseNewMisfits(tx, template, from, b.toCorrect(to))
}

func hasButtons(c content.Content) bool {
	return c.UnsubscribeButton || slices.ContainsFunc(slices.Collect(maps.Values(c.Variants)), func(v content.Variant) bool { return len(v.Buttons) > 0 })
}
