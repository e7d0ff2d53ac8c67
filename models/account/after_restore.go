package account

import (
	"fmt"

	"gorm.io/gorm"
)

// EndAllSignIns signs everyone out. A clone of the database may hold sign-ins that have ended since.
func EndAllSignIns(tx *gorm.DB) error {
	if err := tx.Exec(`DELETE FROM sessions`).Error; err != nil {
		return fmt.Errorf("end all sign-ins: %w", err)
	}
	return nil
}

// EndToken revokes a token, with no check and no audit entry. It also repeats a revocation that a restore undid.
func EndToken(tx *gorm.DB, tokenID int64) error {
	if err := tx.Exec(`UPDATE api_tokens SET revoked_at = clock_timestamp() WHERE id = ? AND revoked_at IS NULL`, tokenID).Error; err != nil {
		return fmt.Errorf("revoke token %d: %w", tokenID, err)
	}
	return nil
}

// ForgetPassword ends a password that a restore brought back. The user needs a new one from an admin.
func ForgetPassword(tx *gorm.DB, userID int64) error {
	if err := tx.Table("users").Where("id = ?", userID).Update("password_hash", "").Error; err != nil {
		return fmt.Errorf("forget the password of user %d: %w", userID, err)
	}
	return endSessions(tx, userID)
}
