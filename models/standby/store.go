package standby

import (
	"context"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/journal"
	"example.com/sluice/models/subscriber"
)

// Store carries the use cases of this package.
type Store struct {
	db         *models.DB
	chatKey    installation.ChatKey
	people     *subscriber.Store
	journalDir string
}

// NewStore returns a Store that finds this process's own journals in journalDir.
func NewStore(db *models.DB, chatKey installation.ChatKey, journalDir string) *Store {
	return &Store{db: db, chatKey: chatKey, people: subscriber.NewStore(db, chatKey, importer.NewStore(db, chatKey)), journalDir: journalDir}
}

// Current returns nil for a live installation. Every role may know.
func (s *Store) Current(ctx context.Context) (*installation.Standby, error) {
	return installation.ReadStandby(s.db.With(ctx))
}

// Status is what an admin needs to know before going live.
type Status struct {
	// Standby is nil for a live installation.
	Standby *installation.Standby `json:"standby"`
	// JournalUntil is how far the journal in this process's data directory reaches. It is nil without one.
	JournalUntil *time.Time `json:"journal_until"`
	// LostChanges counts the changes that its journals hold and the database does not.
	LostChanges int `json:"lost_changes"`
}

// Facts are those of the standby, if there is one.
func (s Status) Facts() models.Facts {
	if s.Standby == nil {
		return nil
	}
	return s.Standby.Facts()
}

// Status reads the journals in this process's data directory, beside any given, if the installation is on standby.
func (s *Store) Status(ctx context.Context, actor account.Actor, given ...journal.Journal) (status Status, err error) {
	if err := actor.RequireOnInstallation(account.ManageInstallation); err != nil {
		return status, err
	}
	if status.Standby, err = s.Current(ctx); err != nil || status.Standby == nil {
		return status, err
	}
	journals := append(journal.ReadOwn(s.journalDir), given...)
	until, err := journal.CoveredUntil(s.db.With(ctx), s.chatKey, journals)
	if err != nil {
		return status, err
	}
	if !until.IsZero() {
		status.JournalUntil = &until
	}
	lost, err := journal.FindLost(s.db.With(ctx), journals)
	status.LostChanges = len(lost)
	return status, err
}
