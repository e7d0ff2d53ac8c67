package broadcast

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

const maxVersions = 1000

// Save stores content as the next version. What a launched broadcast sends
// does not change. Content that Telegram would refuse is CodeInvalid.
//
// An editor passes the version that it started from as base. If someone has
// saved since, that is CodeConflict; if nothing changed, no version is made.
func (s *Store) Save(ctx context.Context, actor account.Actor, id int64, next content.Content, base *int) (Broadcast, error) {
	return s.change(ctx, actor, account.DraftBroadcasts, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		if base != nil && b.Version > 0 {
			newest, err := content.FindVersion(tx, id, b.Version)
			if err != nil {
				return err
			}
			if normal, err := next.Normalize(); err != nil || normal.Equal(newest.Content) {
				return err
			}
			if *base != b.Version {
				return models.Conflict("%s saved version %d while you were editing.", newest.Author, b.Version)
			}
		}
		return b.addVersion(tx, actor, next)
	})
}

// Restore makes an older version the newest again, as a new version.
func (s *Store) Restore(ctx context.Context, actor account.Actor, id int64, version int) (Broadcast, error) {
	return s.change(ctx, actor, account.DraftBroadcasts, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		older, err := b.content(tx, version)
		if err != nil {
			return err
		}
		return b.addVersion(tx, actor, older)
	})
}

func (b Broadcast) addVersion(tx *gorm.DB, actor account.Actor, next content.Content) error {
	if b.Version >= maxVersions {
		return models.Conflict("A broadcast keeps at most %d versions. Duplicate it to go on.", maxVersions)
	}
	next, err := next.Normalize()
	if err != nil {
		return err
	}
	if err := content.CheckAccess(tx, actor, next.Media); err != nil {
		return err
	}
	if err := next.Validate(); err != nil {
		return err
	}
	if err := cmp.Or(checkCallbacks(tx, b.BotID, next), checkEffects(tx, b.BotID, next)); err != nil {
		return err
	}
	return b.storeVersion(tx, actor, next)
}

// addStoredVersion does not validate, since today's rules, or the bot's update mode, may refuse
// what was stored. The draft must exist before that can be mended, so it blocks only the launch.
func (b Broadcast) addStoredVersion(tx *gorm.DB, actor account.Actor, stored content.Content) error {
	if normal, err := stored.Normalize(); err == nil {
		stored = normal
	}
	return b.storeVersion(tx, actor, stored)
}

func (b Broadcast) storeVersion(tx *gorm.DB, actor account.Actor, next content.Content) error {
	number := b.Version + 1
	if err := content.AddVersion(tx, content.Version{BroadcastID: b.ID, Number: number, Content: next, Author: actor.Name}); err != nil {
		return err
	}
	if err := b.set(tx, columns{"version": number}); err != nil {
		return err
	}
	if err := b.voidApproval(tx); err != nil {
		return err
	}
	return b.auditWork(tx, actor, actionSaved, i18n.T("Saved “%s” as version %d", b.Name, number))
}

// Version is a content version with what became of it.
type Version struct {
	content.Version
	Previewed bool `json:"previewed"`
	// Received counts the copies that were first sent as this version.
	Received int64 `json:"received"`
}

func (b Broadcast) describe(version content.Version) Version {
	return Version{
		Version:   version,
		Previewed: len(b.unpreviewed(version.Number, version.Content.Languages())) == 0,
		Received:  b.Tallies.Of(outbox.KindCopy).OfVersion(version.Number).Counts().Sent,
	}
}

// Version returns one version of a broadcast, or CodeNotFound.
func (s *Store) Version(ctx context.Context, actor account.Actor, id int64, number int) (Version, error) {
	b, err := s.Get(ctx, actor, id)
	if err != nil {
		return Version{}, err
	}
	version, err := content.FindVersion(s.db.With(ctx), id, number)
	return b.describe(version), err
}

// Versions returns a page of a broadcast's versions, newest first.
func (s *Store) Versions(ctx context.Context, actor account.Actor, id int64, page models.PageRequest) (models.Page[Version], error) {
	b, err := s.Get(ctx, actor, id)
	if err != nil {
		return models.Page[Version]{}, err
	}
	return models.ReadPage(page, maxVersions+1, func(v Version) int64 { return int64(v.Number) }, func(before int64, limit int) ([]Version, error) {
		stored, err := content.Versions(s.db.With(ctx), id, before, limit)
		versions := make([]Version, len(stored))
		for i, version := range stored {
			versions[i] = b.describe(version)
		}
		return versions, err
	})
}
