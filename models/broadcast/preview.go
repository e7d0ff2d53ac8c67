package broadcast

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// Preview queues the newest version, in each language, for the bot's test
// accounts. With no content, content to mend or no test account it is CodeConflict.
// It is filled from one line of the sheet. For zero, previewLines chooses.
func (s *Store) Preview(ctx context.Context, actor account.Actor, id, line int64) (Broadcast, error) {
	return s.change(ctx, actor, account.DraftBroadcasts, id, withChats, func(tx *gorm.DB, b Broadcast) error {
		if b.Version == 0 {
			return errUnwritten
		}
		newest, err := b.content(tx, b.Version)
		if err != nil {
			return err
		}
		if err := requireStillValid(newest); err != nil {
			return err
		}
		if err := b.requireOwnProgram(tx, b.Version); err != nil {
			return err
		}
		testers, err := bot.TestAccounts(tx, b.BotID)
		if err != nil {
			return err
		}
		if len(testers) == 0 {
			return models.Conflict("@%s has no test account. An admin can add one on the bot's page.", b.BotUsername)
		}
		lines, err := b.previewLines(tx, testers, line)
		if err != nil {
			return err
		}
		if err := outbox.EnqueuePreviews(tx, b.BotID, id, b.Version, newest.Languages(), testers, lines); err != nil {
			return err
		}
		return b.auditWork(tx, actor, actionPreviewed, i18n.T("Sent a preview of “%s”, version %d", b.Name, b.Version))
	})
}

var errUnwritten = models.Conflict("Write the message first.")

// Previews returns, to an operator, how the newest version fared with each
// test account.
func (s *Store) Previews(ctx context.Context, actor account.Actor, id int64) ([]outbox.Delivery, error) {
	tx := s.db.With(ctx)
	b, err := findAs(tx, actor, account.DraftBroadcasts, id)
	if err != nil {
		return nil, err
	}
	return b.previews(tx)
}

// previews leaves out the chats that are test accounts no longer.
func (b Broadcast) previews(tx *gorm.DB) ([]outbox.Delivery, error) {
	testers, err := bot.TestAccounts(tx, b.BotID)
	if err != nil {
		return nil, err
	}
	previews, err := outbox.Previews(tx, b.ID, b.Version)
	return slices.DeleteFunc(previews, func(d outbox.Delivery) bool { return !slices.Contains(testers, d.ChatID) }), err
}

// unpreviewed returns the languages in which a version has reached no test account.
func (b Broadcast) unpreviewed(version int, languages []string) []string {
	previews := b.Tallies.Of(outbox.KindPreview).OfVersion(version)
	return slices.DeleteFunc(slices.Clone(languages), func(language string) bool {
		return slices.ContainsFunc(previews, func(t outbox.Tally) bool { return t.Status == outbox.Sent && t.Language == language })
	})
}

// requirePreview refuses, as CodeConflict, a version with an unseen variant.
func (b Broadcast) requirePreview(tx *gorm.DB, version int) error {
	if version < 1 || version > b.Version {
		return models.Conflict("There is no version %d: the newest is %d.", version, b.Version)
	}
	written, err := b.content(tx, version)
	if err != nil {
		return err
	}
	switch unseen := b.unpreviewed(version, written.Languages()); len(unseen) {
	case 0:
		return nil
	case len(written.Variants):
		return models.Conflict("Version %d has not reached a test account. Send a preview first.", version)
	default:
		return models.Conflict("Version %d has not reached a test account in: %s. Send a preview first.", version, i18n.List(i18n.Each(unseen, i18n.Verbatim)...))
	}
}
