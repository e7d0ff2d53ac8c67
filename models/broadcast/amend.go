package broadcast

import (
	"cmp"
	"context"
	"strconv"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// Correct edits the copies already sent to a newer, previewed version, and
// moves the unsent rest to it. A version that no edit can produce, or that would
// change no copy, is CodeConflict.
func (s *Store) Correct(ctx context.Context, actor account.Actor, id int64, version int) (Broadcast, error) {
	// These may read every copy, which under the lane's lock would stall the bot.
	unlocked, err := findAs(s.db.With(ctx), actor, account.AmendBroadcasts, id)
	if err != nil {
		return Broadcast{}, err
	}
	from, err := unlocked.versionsToCorrect(s.db.With(ctx), version)
	if err != nil {
		return Broadcast{}, err
	}
	unfit := unlocked.requireValuesToCorrect(s.db.With(ctx), version)
	return s.changeIfLive(ctx, actor, account.AmendBroadcasts, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		switch err := b.requireCorrectable(); {
		case err != nil:
			return err
		case version > 0 && version == b.CorrectedVersion:
			return nil
		case version != b.SendingVersion:
			if err := b.moveTo(tx, version); err != nil {
				return err
			}
		case b.covered(outbox.Amendment{Kind: outbox.KindEdit, Version: version}).Where(wentOut).Counts().Total == 0:
			return models.Conflict("Every copy that Sluice can find has version %d already. Save and preview a newer one first.", version)
		}
		if _, err := b.editsTo(tx, version); err != nil || unfit != nil {
			return cmp.Or(err, unfit)
		}
		if err := b.set(tx, columns{"corrected_version": version, "amend_cursor": outbox.FirstChat}); err != nil {
			return err
		}
		if err := outbox.SupersedeHeldEdits(tx, id); err != nil {
			return err
		}
		if err := outbox.ForgetEditRefusals(tx, id); err != nil {
			return err
		}
		if err := b.auditWork(tx, actor, actionCorrected, b.correctionSummary(from, version)); err != nil {
			return err
		}
		return b.wake(tx)
	})
}

func (b Broadcast) correctionSummary(from []int, to int) i18n.Text {
	numbers := i18n.Each(from, func(version int) i18n.Text { return i18n.Verbatim(strconv.Itoa(version)) })
	return i18n.N(len(from), "Corrected “%[2]s” from version %[3]s to version %[4]d", "Corrected “%[2]s” from versions %[3]s to version %[4]d",
		b.Name, i18n.List(numbers...), to)
}

// Recall cancels the rest of a broadcast and deletes the copies already sent.
// Recalling twice is harmless.
func (s *Store) Recall(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.changeIfLive(ctx, actor, account.AmendBroadcasts, id, withLane, func(tx *gorm.DB, b Broadcast) error {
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
		if err := b.set(tx, columns{"recalled": true, "amend_cursor": outbox.FirstChat}); err != nil {
			return err
		}
		if err := outbox.SupersedeHeldEdits(tx, id); err != nil {
			return err
		}
		if err := b.auditWork(tx, actor, actionRecalled, i18n.T("Recalled “%s”", b.Name)); err != nil {
			return err
		}
		return b.wake(tx)
	})
}

// Correctable reports whether the copies that went out can still be corrected, and so also recalled.
func (b Broadcast) Correctable() bool { return b.requireCorrectable() == nil }

func (b Broadcast) requireCorrectable() error {
	if err := b.requireAmendable(); err != nil || !b.Recalled {
		return err
	}
	return models.Conflict("This broadcast was recalled, so there is nothing to correct.")
}

// requireAmendable refuses a broadcast that has no copies which Sluice could find.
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

func (b Broadcast) amendment() outbox.Amendment {
	return outbox.InForce(b.Recalled, b.CorrectedVersion)
}

// covered returns the copies whose version an amendment applies to.
func (b Broadcast) covered(amendment outbox.Amendment) outbox.Tallies {
	return b.Tallies.Of(outbox.KindCopy).Where(func(t outbox.Tally) bool { return amendment.Covers(t.Version) })
}

// wentOut reports whether copies are in their chats, or may be.
func wentOut(t outbox.Tally) bool {
	return t.Status == outbox.Sent || t.Status == outbox.Sending || t.Status == outbox.Unknown
}

// amendChunk queues the edits or deletions for the next copies. A copy that was in flight may be
// sent after the cursor has passed it, so the pass is repeated until every sent copy is covered.
func amendChunk(tx *gorm.DB, id int64) (bool, error) {
	b, err := lockAs(tx, account.Sluice(), account.AmendBroadcasts, id, withChats)
	if err != nil || b.AmendCursor == nil {
		return false, err
	}
	cursor := *b.AmendCursor
	if cursor == outbox.LastChat {
		switch changeable := b.Tallies.Where(b.amendment().CanChange).Counts(); {
		case b.amendments().Counts().Total < changeable.Sent && !b.Pruned:
			cursor = outbox.FirstChat
		case changeable.Sending > 0:
			return false, nil
		default:
			return true, b.set(tx, columns{"amend_cursor": nil})
		}
	}
	if cursor, err = outbox.EnqueueAmendments(tx, b.BotID, id, b.amendment(), cursor, chunkSize); err != nil {
		return false, err
	}
	return cursor != outbox.LastChat, b.set(tx, columns{"amend_cursor": cursor})
}

// analyzeFirstAmendments follows the chunk that makes the edits or deletions many. A planner
// that still believes in none would read them all for each copy, in a list or a second correction.
func analyzeFirstAmendments(tx *gorm.DB, id int64) (bool, error) {
	b, err := find(tx, id)
	if err != nil || b.amendments().Counts().Total < chunkSize {
		return false, err
	}
	return false, outbox.RefreshStatistics(tx)
}
