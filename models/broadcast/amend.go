package broadcast

import (
	"context"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/outbox"
)

// Correct edits the copies already sent to a newer, previewed version, and
// moves the unsent rest to it. A version that no edit can reach is CodeConflict.
func (s *Store) Correct(ctx context.Context, actor account.Actor, id int64, version int) (Broadcast, error) {
	return s.changeIfLive(ctx, actor, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		switch err := b.requireAmendable(); {
		case err != nil:
			return err
		case b.Recalled:
			return models.Conflict("This broadcast was recalled, so there is nothing to correct.")
		case version > 0 && version == b.CorrectedVersion:
			return nil
		case version != b.SendingVersion:
			if err := b.moveTo(tx, version); err != nil {
				return err
			}
		case b.covered(outbox.Amendment{Kind: outbox.KindEdit, Version: version}).Where(wentOut).Counts().Total == 0:
			return models.Conflict("Every copy has version %d already. Save and preview a newer one first.", version)
		}
		if _, err := b.beyondEditing(tx, version); err != nil {
			return err
		}
		if err := b.set(tx, `corrected_version = ?, amend_cursor = ?`, version, outbox.FirstChat); err != nil {
			return err
		}
		if err := b.audit(tx, actor, actionCorrected, "Corrected %s to version %d", version); err != nil {
			return err
		}
		return b.wake(tx)
	})
}

// Recall cancels the rest of a broadcast and deletes the copies already sent.
// Recalling twice is harmless.
func (s *Store) Recall(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.changeIfLive(ctx, actor, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		if err := b.requireAmendable(); err != nil || b.Recalled {
			return err
		}
		if !b.Status.Ended() {
			if err := b.cancel(tx); err != nil {
				return err
			}
		}
		if err := b.dropRequest(tx); err != nil {
			return err
		}
		if err := b.set(tx, `recalled = true, amend_cursor = ?`, outbox.FirstChat); err != nil {
			return err
		}
		if err := b.audit(tx, actor, actionRecalled, "Recalled %s"); err != nil {
			return err
		}
		return b.wake(tx)
	})
}

func (b Broadcast) requireAmendable() error {
	switch {
	case b.launchWasLost():
		return models.Conflict("This broadcast was launched after the backup, so Sluice does not know which chats hold it.")
	case b.LaunchedAt == nil:
		return models.Conflict("This broadcast has sent nothing yet.")
	case b.Pruned:
		return models.Conflict("The deliveries of this broadcast were removed by retention, so its messages can no longer be found.")
	}
	return nil
}

// amendment is the one in force: a recall outranks a correction.
func (b Broadcast) amendment() outbox.Amendment {
	if b.Recalled {
		return outbox.Amendment{Kind: outbox.KindDelete}
	}
	return outbox.Amendment{Kind: outbox.KindEdit, Version: b.CorrectedVersion}
}

// covered returns the copies whose version an amendment applies to.
func (b Broadcast) covered(amendment outbox.Amendment) outbox.Tallies {
	return b.Tallies.Of(outbox.KindCopy).Where(func(t outbox.Tally) bool { return amendment.Covers(t.Version) })
}

// wentOut reports whether copies are in their chats, or may be.
func wentOut(t outbox.Tally) bool {
	return t.Status == outbox.Sent || t.Status == outbox.Sending || t.Status == outbox.Unknown
}

// amendChunk queues the edits or deletions for the next copies. A copy that was
// in flight lands behind the cursor, so it walks again until the counts agree.
func amendChunk(tx *gorm.DB, id int64) (bool, error) {
	b, err := lockAs(tx, account.Sluice(), id, withChats)
	if err != nil || b.AmendCursor == nil {
		return false, err
	}
	cursor := *b.AmendCursor
	if cursor == outbox.LastChat {
		switch progress := b.amendmentProgress(); {
		case progress.Counts.Total < progress.Copies && !b.Pruned:
			cursor = outbox.FirstChat
		case b.covered(b.amendment()).Counts().Sending > 0:
			return false, nil
		default:
			return true, b.set(tx, `amend_cursor = NULL`)
		}
	}
	if cursor, err = outbox.EnqueueAmendments(tx, b.BotID, id, b.amendment(), cursor, chunkSize); err != nil {
		return false, err
	}
	return cursor != outbox.LastChat, b.set(tx, `amend_cursor = ?`, cursor)
}

// AmendmentProgress is how far a correction or a recall has come.
type AmendmentProgress struct {
	Kind outbox.Kind `json:"kind"`
	// Version is what a correction edits to, and zero for a recall.
	Version int `json:"version"`
	// Copies is the number of sent copies that it applies to.
	Copies int64 `json:"copies"`
	// Counts and Reasons are of the edits or deletions queued so far.
	Counts  outbox.Counts  `json:"counts"`
	Reasons []outbox.Group `json:"reasons"`
	Done    bool           `json:"done"`
}

func (b Broadcast) amendmentProgress() *AmendmentProgress {
	if !b.Recalled && b.CorrectedVersion == 0 {
		return nil
	}
	amendment := b.amendment()
	tallies := b.Tallies.Of(amendment.Kind).OfVersion(amendment.Version)
	return &AmendmentProgress{
		Kind: amendment.Kind, Version: amendment.Version, Copies: b.covered(amendment).Counts().Sent,
		Counts: tallies.Counts(), Reasons: tallies.Groups(), Done: b.AmendCursor == nil && tallies.Counts().Open() == 0,
	}
}
