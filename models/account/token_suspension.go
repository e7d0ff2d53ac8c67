package account

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/i18n"
)

const actionTokenRenewed Action = "token.renew"

// SuspendTokens stops the working tokens that were made before a moment, until
// an admin renews each, and counts them. After a restore, any may be one that had been revoked.
func SuspendTokens(tx *gorm.DB, madeBefore time.Time) (int64, error) {
	suspended := tx.Exec(`UPDATE api_tokens SET suspended = true WHERE created_at < ? AND NOT suspended AND `+liveToken, madeBefore)
	if suspended.Error != nil {
		return 0, fmt.Errorf("suspend tokens: %w", suspended.Error)
	}
	return suspended.RowsAffected, nil
}

// RenewToken lets a suspended token work again, with the same secret. If its
// owner is gone, it passes to whoever renews it. One that has ended is CodeConflict.
func (s *Store) RenewToken(ctx context.Context, actor Actor, id int64) (token Token, err error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return Token{}, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if token, err = lockLiveToken(tx, actor, id); err != nil || token.Status == TokenActive {
			return err
		}
		var orphaned bool
		err := tx.Raw(`UPDATE api_tokens SET suspended = false WHERE id = ? RETURNING user_id IS NOT NULL AND user_id NOT IN (SELECT id FROM users)`, id).Scan(&orphaned).Error
		if err != nil {
			return fmt.Errorf("renew token %d: %w", id, err)
		}
		token.Status = TokenActive
		if orphaned && actor.UserID != 0 {
			if err := handOver(tx, actor, &token, actor.UserID); err != nil {
				return err
			}
		}
		return Audit(tx, actor, Deed{Action: actionTokenRenewed, Summary: i18n.T("Renewed the token %q", token.Name), BotID: token.auditedBot()})
	})
	return token, err
}
