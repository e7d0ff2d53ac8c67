package account

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Wrong passwords allowed within attemptWindow.
const (
	attemptWindow      = 15 * time.Minute
	attemptsPerPair    = 5
	attemptsPerAddress = 50
)

// A username has no such limit, since strangers could use it up and lock its owner
// out. Past freeAttempts, those from new places take turns, ever further apart.
const (
	freeAttempts   = 10
	gapPerAttempt  = 50 * time.Millisecond
	longestForTurn = 15 * time.Second
)

var (
	errWrongAndSlowed = models.Refuse(models.CodeThrottled,
		"The username or the password is wrong. After many wrong passwords for this username, each try takes longer.")
	errNoTurn = models.Refuse(models.CodeThrottled,
		"Too many wrong passwords are being tried for this username. Try again in a minute, or from a browser where you have signed in before.")
)

// turn is leave to check one password. It counts as a wrong one until it is forgiven.
type turn struct {
	usernameHash []byte
	// source is a browser that the user has signed in with, or else a network.
	source string
	slowed bool
	wait   time.Duration
}

// takeTurn counts an attempt before its password is checked, so attempts made
// at once, on any replica, cannot pass a limit together.
func takeTurn(tx *gorm.DB, username string, from Place) (turn, error) {
	t := turn{usernameHash: digest(username), source: from.network()}
	known, err := from.knownTo(tx, username)
	if err != nil {
		return t, err
	}
	// Others at the same address, as behind one proxy, cannot use up a known browser's attempts.
	if slices.Contains(known, from.browserKey()) {
		t.source = from.browserKey()
	}

	if err = tx.Exec(`LOCK TABLE password_attempts IN SHARE ROW EXCLUSIVE MODE`).Error; err == nil {
		err = tx.Exec(`DELETE FROM password_attempts WHERE at <= now() - make_interval(secs => ?)`, attemptWindow.Seconds()).Error
	}
	if err != nil {
		return t, fmt.Errorf("clear old password attempts: %w", err)
	}
	if err := t.checkLimits(tx); err != nil {
		return t, err
	}
	if len(known) == 0 {
		if err := t.queue(tx); err != nil {
			return t, err
		}
	}
	err = tx.Exec(`INSERT INTO password_attempts (address, username_hash, at) VALUES (?, ?, clock_timestamp() + make_interval(secs => ?))`,
		t.source, t.usernameHash, t.wait.Seconds()).Error
	if err != nil {
		return t, fmt.Errorf("record a password attempt: %w", err)
	}
	return t, nil
}

func (t *turn) checkLimits(tx *gorm.DB) error {
	// Each subquery yields a time only if its limit is reached: that of the attempt which must age out.
	var age *float64
	err := tx.Raw(`
		SELECT extract(epoch FROM clock_timestamp() - GREATEST(
			(SELECT at FROM password_attempts WHERE username_hash = ? AND address = ? ORDER BY at DESC OFFSET ? LIMIT 1),
			(SELECT at FROM password_attempts WHERE address = ? ORDER BY at DESC OFFSET ? LIMIT 1)))::float8`,
		t.usernameHash, t.source, attemptsPerPair-1, t.source, attemptsPerAddress-1).Row().Scan(&age)
	if err != nil {
		return fmt.Errorf("count password attempts: %w", err)
	}
	if age != nil {
		minutes := max(1, math.Ceil(attemptWindow.Minutes()-*age/60))
		return models.Refuse(models.CodeThrottled, "Too many wrong passwords. Try again in %.0f min.", minutes)
	}
	return nil
}

// queue puts the turn behind the username's last, which may itself be still to come.
func (t *turn) queue(tx *gorm.DB) error {
	var attempts int
	var seconds float64
	err := tx.Raw(`
		SELECT count(*), GREATEST(extract(epoch FROM max(at) - clock_timestamp())::float8 + count(*) * ?::float8, 0)
		FROM password_attempts WHERE username_hash = ?`, gapPerAttempt.Seconds(), t.usernameHash).Row().Scan(&attempts, &seconds)
	if err != nil {
		return fmt.Errorf("count password attempts: %w", err)
	}
	if attempts < freeAttempts {
		return nil
	}
	t.slowed, t.wait = true, time.Duration(seconds*float64(time.Second))
	if t.wait > longestForTurn {
		return errNoTurn
	}
	return nil
}

func (t *turn) await(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(t.wait):
		return nil
	}
}

// refusal answers a wrong password.
func (t *turn) refusal() error {
	if t.slowed {
		return errWrongAndSlowed
	}
	return errWrongPassword
}

// forgive forgets the source's attempts, once one of them was right.
func (t *turn) forgive(tx *gorm.DB) error {
	if err := tx.Exec(`DELETE FROM password_attempts WHERE username_hash = ? AND address = ?`, t.usernameHash, t.source).Error; err != nil {
		return fmt.Errorf("forget password attempts: %w", err)
	}
	return nil
}
