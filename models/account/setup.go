package account

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const setupLinkLifetime = 24 * time.Hour

const actionSetUp Action = "user.set_up"

// unclaimed is true until there is a user, a token or a bot. After that,
// reading the server's output must not be enough to become its admin.
const unclaimed = `NOT (EXISTS (SELECT FROM users) OR EXISTS (SELECT FROM api_tokens) OR EXISTS (SELECT FROM bots))`

// Setup says how the first admin comes to be.
type Setup string

// The ways.
const (
	SetupByLink  Setup = "link"
	SetupByShell Setup = "shell"
	SetupDone    Setup = "done"
)

// Setup reports whether there is a user, and else how to make one.
func (s *Store) Setup(ctx context.Context) (setup Setup, err error) {
	err = s.db.With(ctx).Raw(`SELECT CASE WHEN EXISTS (SELECT FROM users) THEN ? WHEN `+unclaimed+` THEN ? ELSE ? END`,
		SetupDone, SetupByLink, SetupByShell).Row().Scan(&setup)
	if err != nil {
		return "", fmt.Errorf("look for a first admin: %w", err)
	}
	return setup, nil
}

// SetupToken returns the secret of a link that creates the first admin, and
// ends the link before it. It returns nothing once there is a user, a token or a bot.
func (s *Store) SetupToken(ctx context.Context) (string, error) {
	token := rand.Text()
	made := s.db.With(ctx).Exec(`
		INSERT INTO setup_links (secret_hash, expires_at) SELECT ?, now() + make_interval(secs => ?) WHERE `+unclaimed+`
		ON CONFLICT ((true)) DO UPDATE SET secret_hash = excluded.secret_hash, expires_at = excluded.expires_at`,
		digest(token), setupLinkLifetime.Seconds())
	if made.Error != nil {
		return "", fmt.Errorf("make a set-up link: %w", made.Error)
	}
	if made.RowsAffected == 0 {
		return "", nil
	}
	return token, nil
}

// CheckSetupToken refuses, as CodeNotFound, a token that CompleteSetup would refuse.
func (s *Store) CheckSetupToken(ctx context.Context, token string) error {
	return checkSetupToken(s.db.With(ctx), token)
}

func checkSetupToken(tx *gorm.DB, token string) error {
	var usable bool
	err := tx.Raw(`
		SELECT EXISTS (SELECT FROM setup_links WHERE secret_hash = ? AND expires_at > now()) AND `+unclaimed, digest(token)).Scan(&usable).Error
	if err != nil {
		return fmt.Errorf("check a set-up link: %w", err)
	}
	if !usable {
		return models.Refuse(models.CodeNotFound,
			"This set-up link is used, expired, replaced by a newer one, or mistyped. Use the one that Sluice printed last, or make an admin on the server with: sluice user create --username NAME --role admin")
	}
	return nil
}

// CompleteSetup creates the first admin and returns the secret of their session.
func (s *Store) CompleteSetup(ctx context.Context, token string, first Attempt) (session string, err error) {
	// Checked before the hash too, so that strangers cannot make Sluice compute one.
	if err := s.CheckSetupToken(ctx, token); err != nil {
		return "", err
	}
	user, err := s.prepareUser(ctx, NewUser{Username: first.Username, Password: first.Password, Role: Admin})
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
			return fmt.Errorf("end the set-up link: %w", err)
		}
		if err := insertUser(tx, &user); err != nil {
			return err
		}
		if session, err = startSession(tx, user, first.From); err != nil {
			return err
		}
		return Audit(tx, user.actor(), Deed{Action: actionSetUp, Summary: i18n.T("Became the first admin through the set-up link")})
	})
	return session, err
}
