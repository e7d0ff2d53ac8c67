package account

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const (
	actionPasswordChanged Action = "user.change_password"
	actionPasswordReset   Action = "user.reset_password"
)

// PasswordChange is a user's request to replace their own password.
type PasswordChange struct {
	Current, New string
	From         Place
}

// ChangePassword ends all the actor's sign-ins and returns the secret of a new
// session. Wrong guesses at the current password are throttled as sign-ins are.
func (s *Store) ChangePassword(ctx context.Context, actor Actor, change PasswordChange) (session string, err error) {
	if actor.Via != ViaConsole {
		return "", models.Refuse(models.CodeForbidden, "Only a signed-in user has a password to change.")
	}
	user, err := s.verify(ctx, Attempt{Username: actor.Name, Password: change.Current, From: change.From})
	if errors.Is(err, errWrongPassword) {
		return "", models.Invalid("current_password", "That is not your current password.")
	}
	if err != nil {
		return "", err
	}
	hash, err := s.hasher.hash(ctx, change.New)
	if err != nil {
		return "", err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		stored, err := lockUsersAndTake(tx, user.ID)
		if err != nil {
			return err
		}
		if stored.PasswordHash != user.PasswordHash {
			return models.Conflict("Your password was changed a moment ago. Sign in again.")
		}
		if err := setPassword(tx, &user, hash); err != nil {
			return err
		}
		if session, err = startSession(tx, user, change.From); err != nil {
			return err
		}
		return Audit(tx, actor, Deed{Action: actionPasswordChanged, Summary: i18n.T("Changed their own password")})
	})
	return session, err
}

// ResetPassword sets a user's password, ends their sign-ins and lifts every limit that wrong passwords put on them.
func (s *Store) ResetPassword(ctx context.Context, actor Actor, userID int64, password string) error {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return err
	}
	hash, err := s.hasher.hash(ctx, password)
	if err != nil {
		return err
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		user, err := lockUsersAndTake(tx, userID)
		if err != nil {
			return err
		}
		if err := setPassword(tx, &user, hash); err != nil {
			return err
		}
		return Audit(tx, actor, Deed{Action: actionPasswordReset, Summary: i18n.T("Reset the password of %s", user.Username)})
	})
}

// setPassword forgets the user's known places too, since a thief may have signed in with the old password.
func setPassword(tx *gorm.DB, user *User, hash string) error {
	user.PasswordHash = hash
	err := tx.Exec(`
		WITH forgiven AS (DELETE FROM password_attempts WHERE username_hash = ?),
		forgotten AS (DELETE FROM sign_in_places WHERE user_id = ?)
		UPDATE users SET password_hash = ?, password_set_at = clock_timestamp() WHERE id = ?`, digest(user.Username), user.ID, hash, user.ID).Error
	if err != nil {
		return fmt.Errorf("set the password of user %d: %w", user.ID, err)
	}
	return endSessions(tx, user.ID)
}
