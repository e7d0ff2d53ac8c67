package bot

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// FaultKind is why polling fails.
type FaultKind string

// The kinds. The values are stored, and appear in the API.
const (
	FaultOtherPoller  FaultKind = "other_poller"
	FaultWebhookSet   FaultKind = "webhook_set"
	FaultTokenRefused FaultKind = "token_refused"
	FaultOther        FaultKind = "other"
)

// Explain says what is wrong, and the way out.
func (k FaultKind) Explain() string {
	switch k {
	case FaultOtherPoller:
		return "Another program is polling this bot too, and each gets only some of the updates. Stop that program, or turn Sluice's updates off and have the program forward them."
	case FaultWebhookSet:
		return "Another program has set a webhook, so Telegram refuses Sluice's polling. Turn Sluice's updates off and have that program forward them, or choose polling again and take over."
	case FaultTokenRefused:
		return "Telegram no longer accepts the token. Get a new one from @BotFather and replace it on the bot's page."
	default:
		return "Sluice cannot fetch the bot's updates and keeps trying. Telegram holds them for 24 hours. Check that this server can reach Telegram."
	}
}

// IntakeFault is a bot whose polling fails.
type IntakeFault struct {
	BotID    int64     `json:"-"`
	Username string    `json:"-"`
	Kind     FaultKind `json:"kind"`
	// Detail is Telegram's words, or the network's.
	Detail string    `json:"detail"`
	Since  time.Time `json:"since"`
}

// Polled lists the bots whose updates Sluice polls for.
func (s *Store) Polled(ctx context.Context) ([]Bot, error) {
	var bots []Bot
	if err := s.db.With(ctx).Where("updates = ?", UpdatesPoll).Order("id").Find(&bots).Error; err != nil {
		return nil, fmt.Errorf("list polled bots: %w", err)
	}
	return bots, nil
}

// RecordIntakeFault notes that a poll made with credentials failed. It ignores
// a poll that was still out when an admin changed the mode or the token.
func (s *Store) RecordIntakeFault(ctx context.Context, credentials Credentials, kind FaultKind, detail string) error {
	err := s.db.With(ctx).Exec(`
		UPDATE bots SET intake_fault = ?, intake_detail = ?, intake_since = COALESCE(intake_since, clock_timestamp())
		WHERE id = ? AND updates = ? AND token_revision = ?`,
		kind, models.Storable(credentials.Token.Mask(detail), 500), credentials.BotID, UpdatesPoll, credentials.Revision).Error
	if err != nil {
		return fmt.Errorf("record an intake fault of bot %d: %w", credentials.BotID, err)
	}
	return nil
}

// ClearIntakeFault notes that polling works. It writes only if there was a fault.
func (s *Store) ClearIntakeFault(ctx context.Context, botID int64) error {
	return clearIntakeFault(s.db.With(ctx), botID)
}

func clearIntakeFault(tx *gorm.DB, botID int64) error {
	err := tx.Exec(`UPDATE bots SET intake_fault = '', intake_detail = '', intake_since = NULL WHERE id = ? AND intake_fault <> ''`, botID).Error
	if err != nil {
		return fmt.Errorf("clear the intake fault of bot %d: %w", botID, err)
	}
	return nil
}

// IntakeFaults lists the failing bots that the actor may see. It does not call Telegram.
func (s *Store) IntakeFaults(ctx context.Context, actor account.Actor) ([]IntakeFault, error) {
	if err := actor.RequireOn(account.Support, actor.BotID); err != nil {
		return nil, err
	}
	return readIntakeFaults(s.db.With(ctx), actor.BotID)
}

// readIntakeFaults reads the fault of one bot, or of all if botID is zero.
func readIntakeFaults(tx *gorm.DB, botID int64) ([]IntakeFault, error) {
	var faults []IntakeFault
	err := tx.Raw(`
		SELECT id AS bot_id, username, intake_fault AS kind, intake_detail AS detail, intake_since AS since
		FROM bots WHERE intake_fault <> '' AND ?::bigint IN (0, id) ORDER BY id`, botID).Scan(&faults).Error
	if err != nil {
		return nil, fmt.Errorf("read intake faults: %w", err)
	}
	return faults, nil
}
