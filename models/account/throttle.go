package account

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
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
	freeAttempts  = 10
	gapPerAttempt = 50 * time.Millisecond
	maxTurnWait   = 15 * time.Second
)

const (
	// pendingTimeout is longer than any check takes. An attempt that is pending for longer was left by a process that died.
	pendingTimeout = maxHashWait + 2*time.Second
	askAgainAfter  = 100 * time.Millisecond
)

var (
	// errOthersPending says that the results of other attempts will decide whether this one has a turn.
	errOthersPending = errors.New("other attempts are still being checked")

	errWrongAndSlowed = models.Refuse(models.CodeThrottled,
		"The username or the password is wrong. After many wrong passwords for this username, each try takes longer.")
	errNoTurn = models.Refuse(models.CodeThrottled,
		"Too many wrong passwords are being tried for this username. Try again in a minute, or from a browser where you have signed in before.")
)

// turn is permission to check one password. Until its result is recorded it is
// pending: it does not count as a wrong password, but it does use up a slot, so
// that attempts made at once, on any replica, cannot pass a limit together.
type turn struct {
	id           int64
	username     string
	usernameHash []byte
	// source is a browser that the user has signed in with, or else a network.
	source string
	slowed bool
	wait   time.Duration
}

// awaitTurn returns once the password may be checked. The caller records the result, or withdraws the turn.
func (s *Store) awaitTurn(ctx context.Context, username string, from Place) (t turn, err error) {
	for began := time.Now(); ; {
		err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			t, err = takeTurn(tx, username, from)
			return err
		})
		if !errors.Is(err, errOthersPending) {
			break
		}
		if time.Since(began) > maxTurnWait {
			return t, errBusy
		}
		if err := sleep(ctx, askAgainAfter+rand.N(askAgainAfter)); err != nil {
			return t, err
		}
	}
	if err != nil {
		return t, err
	}
	if err := sleep(ctx, t.wait); err != nil {
		return t, errors.Join(err, t.withdraw(s.db.With(context.WithoutCancel(ctx))))
	}
	return t, nil
}

func takeTurn(tx *gorm.DB, username string, from Place) (turn, error) {
	t := turn{username: username, usernameHash: digest(username), source: from.network()}
	known, err := from.knownTo(tx, username)
	if err != nil {
		return t, err
	}
	// Others at the same address, as behind one proxy, cannot use up a known browser's attempts.
	if slices.Contains(known, from.browserKey()) {
		t.source = from.browserKey()
	}

	if err = tx.Exec(`LOCK TABLE password_attempts IN SHARE ROW EXCLUSIVE MODE`).Error; err == nil {
		err = tx.Exec(`DELETE FROM password_attempts WHERE at <= now() - make_interval(secs => CASE WHEN pending THEN ?::float8 ELSE ?::float8 END)`,
			pendingTimeout.Seconds(), attemptWindow.Seconds()).Error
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
	err = tx.Raw(`
		INSERT INTO password_attempts (address, username_hash, at, pending)
		VALUES (?, ?, clock_timestamp() + make_interval(secs => ?), true) RETURNING id`,
		t.source, t.usernameHash, t.wait.Seconds()).Scan(&t.id).Error
	if err != nil {
		return t, fmt.Errorf("record a password attempt: %w", err)
	}
	return t, nil
}

// attempt is a stored attempt of the turn's source.
type attempt struct {
	SameUsername, Pending bool
	// Age is in seconds.
	Age float64
}

func (t *turn) checkLimits(tx *gorm.DB) error {
	var ofSource []attempt
	err := tx.Raw(`
		SELECT username_hash = ? AS same_username, pending, extract(epoch FROM clock_timestamp() - at)::float8 AS age
		FROM password_attempts
		WHERE address = ? AND at > COALESCE((SELECT password_set_at FROM users WHERE username = ?), '-infinity')
		ORDER BY at DESC`, t.usernameHash, t.source, t.username).Scan(&ofSource).Error
	if err != nil {
		return fmt.Errorf("count password attempts: %w", err)
	}
	ofPair := slices.DeleteFunc(slices.Clone(ofSource), func(a attempt) bool { return !a.SameUsername })
	if left := max(blockedFor(ofPair, attemptsPerPair), blockedFor(ofSource, attemptsPerAddress)); left > 0 {
		return models.Refuse(models.CodeThrottled, "Too many wrong passwords. Try again in %.0f min.", math.Ceil(left.Minutes()))
	}
	if len(ofPair) >= attemptsPerPair || len(ofSource) >= attemptsPerAddress {
		return errOthersPending
	}
	return nil
}

// blockedFor is the time until fewer than limit of the attempts, newest first, count as wrong.
func blockedFor(attempts []attempt, limit int) time.Duration {
	wrong := slices.DeleteFunc(slices.Clone(attempts), func(a attempt) bool { return a.Pending })
	if len(wrong) < limit {
		return 0
	}
	return max(attemptWindow-time.Duration(wrong[limit-1].Age*float64(time.Second)), time.Second)
}

// queue puts the turn behind the username's last, which may itself be still to come.
func (t *turn) queue(tx *gorm.DB) error {
	var attempts, wrong int
	var seconds float64
	err := tx.Raw(`
		SELECT count(*), count(*) FILTER (WHERE NOT pending),
		       GREATEST(extract(epoch FROM max(at) - clock_timestamp())::float8 + count(*) * ?::float8, 0)
		FROM password_attempts WHERE username_hash = ?`, gapPerAttempt.Seconds(), t.usernameHash).Row().Scan(&attempts, &wrong, &seconds)
	switch {
	case err != nil:
		return fmt.Errorf("count password attempts: %w", err)
	case attempts < freeAttempts:
		return nil
	case wrong < freeAttempts:
		return errOthersPending
	}
	t.slowed, t.wait = true, time.Duration(seconds*float64(time.Second))
	if t.wait > maxTurnWait {
		return errNoTurn
	}
	return nil
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}

// recordWrong counts a wrong password, and returns its refusal.
func (t *turn) recordWrong(tx *gorm.DB) error {
	if err := tx.Table("password_attempts").Where("id = ?", t.id).Update("pending", false).Error; err != nil {
		return fmt.Errorf("count a wrong password: %w", err)
	}
	if t.slowed {
		return errWrongAndSlowed
	}
	return errWrongPassword
}

// recordRight forgets the source's wrong passwords, once one was right.
func (t *turn) recordRight(tx *gorm.DB) error {
	err := tx.Table("password_attempts").
		Where("username_hash = ? AND address = ? AND (id = ? OR NOT pending)", t.usernameHash, t.source, t.id).Delete(nil).Error
	if err != nil {
		return fmt.Errorf("forget password attempts: %w", err)
	}
	return nil
}

// withdraw forgets an attempt whose password was never checked.
func (t *turn) withdraw(tx *gorm.DB) error {
	if err := tx.Table("password_attempts").Where("id = ?", t.id).Delete(nil).Error; err != nil {
		return fmt.Errorf("forget a password attempt: %w", err)
	}
	return nil
}
