package account

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

const setupLinkLifetime = 24 * time.Hour

const actionSetUp Action = "user.set_up"

// SetupToken returns the secret of a link that creates the first admin, or
// nothing once there is a user. Each replica prints its own; the first to be used ends them all.
func (s *Store) SetupToken(ctx context.Context) (string, error) {
	token := rand.Text()
	made := s.db.With(ctx).Exec(`
		INSERT INTO setup_links (secret_hash, expires_at)
		SELECT ?, now() + make_interval(secs => ?) WHERE NOT EXISTS (SELECT FROM users)`,
		digest(token), setupLinkLifetime.Seconds())
	if made.Error != nil {
		return "", fmt.Errorf("make a set-up link: %w", made.Error)
	}
	if made.RowsAffected == 0 {
		return "", nil
	}
	return token, nil
}

// NeedsSetup reports whether there is no user yet.
func (s *Store) NeedsSetup(ctx context.Context) (bool, error) {
	_, err := takeUser(s.db.With(ctx))
	if models.CodeOf(err) == models.CodeNotFound {
		return true, nil
	}
	return false, err
}

// CheckSetupToken refuses, as CodeNotFound, a token that CompleteSetup would refuse.
func (s *Store) CheckSetupToken(ctx context.Context, token string) error {
	return checkSetupToken(s.db.With(ctx), token)
}

func checkSetupToken(tx *gorm.DB, token string) error {
	var usable bool
	err := tx.Raw(`
		SELECT EXISTS (SELECT FROM setup_links WHERE secret_hash = ? AND expires_at > now())
		   AND NOT EXISTS (SELECT FROM users)`, digest(token)).Scan(&usable).Error
	if err != nil {
		return fmt.Errorf("check a set-up link: %w", err)
	}
	if !usable {
		return models.Refuse(models.CodeNotFound,
			"This set-up link is used, expired or mistyped. If there is no account yet, restart Sluice to get a new link.")
	}
	return nil
}

// CompleteSetup creates the first admin and returns the secret of their session.
func (s *Store) CompleteSetup(ctx context.Context, token, username, password string) (session string, err error) {
	// Checked before the hash too, so that strangers cannot make Sluice compute one.
	if err := s.CheckSetupToken(ctx, token); err != nil {
		return "", err
	}
	user, err := s.prepareUser(ctx, NewUser{Username: username, Password: password, Role: Admin})
	if err != nil {
		return "", err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := lockUsers(tx); err != nil {
			return err
		}
		if err := checkSetupToken(tx, token); err != nil {
			return err
		}
		if err := tx.Exec(`DELETE FROM setup_links`).Error; err != nil {
			return fmt.Errorf("end the set-up links: %w", err)
		}
		if err := insertUser(tx, &user); err != nil {
			return err
		}
		if session, err = startSession(tx, user); err != nil {
			return err
		}
		return Audit(tx, user.actor(), Event{Action: actionSetUp, Summary: "Became the first admin through the set-up link"})
	})
	return session, err
}
