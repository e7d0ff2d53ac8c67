package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// SessionLifetime is how long a sign-in lasts. Use does not extend it, since
// a page left open refreshes itself for ever.
const SessionLifetime = 14 * 24 * time.Hour

const (
	actionSignedIn  Action = "user.sign_in"
	actionSignedOut Action = "user.sign_out"
)

var errWrongPassword = models.Invalid("", "The username or the password is wrong.")

// Attempt is a try at signing in.
type Attempt struct {
	Username, Password string
	From               Place
}

// SignIn returns the secret of a new session. It refuses a wrong username or
// password as CodeInvalid, and too many of those as CodeThrottled.
// Call it outside any transaction, since a rollback would uncount a wrong guess.
func (s *Store) SignIn(ctx context.Context, attempt Attempt) (session string, err error) {
	user, err := s.verify(ctx, attempt)
	if err != nil {
		return "", err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if session, err = startSession(tx, user, attempt.From); err != nil {
			return err
		}
		return Audit(tx, user.actor(), Deed{Action: actionSignedIn, Summary: i18n.T("Signed in from %s", attempt.From.Address)})
	})
	return session, err
}

// verify returns the user whose password the attempt holds, or errWrongPassword.
func (s *Store) verify(ctx context.Context, attempt Attempt) (User, error) {
	username := foldUsername(attempt.Username)
	turn, err := s.awaitTurn(ctx, username, attempt.From)
	if err != nil {
		return User{}, err
	}
	var matches bool
	user, err := takeUser(s.db.With(ctx).Where("username = ?", username))
	if err == nil || models.CodeOf(err) == models.CodeNotFound {
		matches, err = s.hasher.matches(ctx, user.PasswordHash, attempt.Password)
	}
	// A guess counts even if its sender disconnects.
	attempts := s.db.With(context.WithoutCancel(ctx))
	switch {
	case err != nil:
		return User{}, cmp.Or(turn.withdraw(attempts), err)
	case !matches:
		return User{}, turn.recordWrong(attempts)
	}
	return user, turn.recordRight(attempts)
}

// startSession refuses if the password has changed since user was read, or a
// sign-in under way would survive the reset that was meant to stop it.
func startSession(tx *gorm.DB, user User, from Place) (string, error) {
	secret := rand.Text()
	started := tx.Exec(`
		WITH signed_in AS (
			UPDATE users SET last_sign_in_at = clock_timestamp() WHERE id = ? AND password_hash = ? RETURNING id
		)
		INSERT INTO sessions (secret_hash, user_id, expires_at)
		SELECT ?, id, clock_timestamp() + make_interval(secs => ?) FROM signed_in`,
		user.ID, user.PasswordHash, digest(secret), SessionLifetime.Seconds())
	if started.Error != nil {
		return "", fmt.Errorf("start a session: %w", started.Error)
	}
	if started.RowsAffected == 0 {
		return "", errWrongPassword
	}
	if err := tx.Exec(`DELETE FROM sessions WHERE user_id = ? AND expires_at < now()`, user.ID).Error; err != nil {
		return "", fmt.Errorf("clear expired sessions: %w", err)
	}
	return secret, from.remember(tx, user.ID)
}

// SessionActor returns who is signed in with a session, or CodeUnauthorized.
func (s *Store) SessionActor(ctx context.Context, session string) (Actor, error) {
	user, err := takeUser(s.db.With(ctx).
		Where("id = (SELECT user_id FROM sessions WHERE secret_hash = ? AND expires_at > now())", digest(session)))
	if models.CodeOf(err) == models.CodeNotFound {
		return Actor{}, models.Refuse(models.CodeUnauthorized, "Your sign-in has ended.")
	}
	return user.actor(), err
}

// SignOut ends one of the actor's sessions.
func (s *Store) SignOut(ctx context.Context, actor Actor, session string) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := tx.Table("sessions").Where("secret_hash = ?", digest(session)).Delete(nil).Error; err != nil {
			return fmt.Errorf("end a session: %w", err)
		}
		return Audit(tx, actor, Deed{Action: actionSignedOut, Summary: i18n.T("Signed out")})
	})
}

func endSessions(tx *gorm.DB, userID int64) error {
	if err := tx.Table("sessions").Where("user_id = ?", userID).Delete(nil).Error; err != nil {
		return fmt.Errorf("end the sessions of user %d: %w", userID, err)
	}
	return nil
}
