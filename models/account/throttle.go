package account

import (
	"fmt"
	"math"
	"net/netip"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Wrong passwords allowed within attemptWindow. The limit for a username from
// anywhere is the higher one, so that one stranger cannot lock its owner out.
const (
	attemptWindow       = 15 * time.Minute
	attemptsPerPair     = 5
	attemptsPerUsername = 50
	attemptsPerAddress  = 50
)

// attemptSource is who tries a password, and for whom.
type attemptSource struct {
	usernameHash []byte
	address      string
}

func newAttemptSource(username, address string) attemptSource {
	// One IPv6 customer has a whole /64 to choose from.
	if ip, err := netip.ParseAddr(address); err == nil && ip.Unmap().Is6() {
		address = netip.PrefixFrom(ip, 64).Masked().String()
	}
	return attemptSource{usernameHash: digest(username), address: address}
}

// spend counts an attempt before its password is checked, so attempts made
// at once, on any replica, cannot pass a limit together.
func (s attemptSource) spend(tx *gorm.DB) error {
	err := tx.Exec(`LOCK TABLE password_attempts IN SHARE ROW EXCLUSIVE MODE`).Error
	if err == nil {
		err = tx.Exec(`DELETE FROM password_attempts WHERE at <= now() - make_interval(secs => ?)`, attemptWindow.Seconds()).Error
	}
	if err != nil {
		return fmt.Errorf("clear old password attempts: %w", err)
	}
	// Each subquery yields a time only if its limit is reached: that of the attempt which must age out.
	var age *float64
	err = tx.Raw(`
		SELECT extract(epoch FROM clock_timestamp() - GREATEST(
			(SELECT at FROM password_attempts WHERE username_hash = ? AND address = ? ORDER BY at DESC OFFSET ? LIMIT 1),
			(SELECT at FROM password_attempts WHERE username_hash = ? ORDER BY at DESC OFFSET ? LIMIT 1),
			(SELECT at FROM password_attempts WHERE address = ? ORDER BY at DESC OFFSET ? LIMIT 1)))::float8`,
		s.usernameHash, s.address, attemptsPerPair-1, s.usernameHash, attemptsPerUsername-1, s.address, attemptsPerAddress-1).Row().Scan(&age)
	if err != nil {
		return fmt.Errorf("count password attempts: %w", err)
	}
	if age != nil {
		minutes := max(1, math.Ceil(attemptWindow.Minutes()-*age/60))
		return models.Refuse(models.CodeThrottled, "Too many wrong passwords. Try again in %.0f min.", minutes)
	}
	if err := tx.Exec(`INSERT INTO password_attempts (address, username_hash) VALUES (?, ?)`, s.address, s.usernameHash).Error; err != nil {
		return fmt.Errorf("record a password attempt: %w", err)
	}
	return nil
}

// forgive forgets the source's attempts, once one of them was right.
func (s attemptSource) forgive(tx *gorm.DB) error {
	if err := tx.Exec(`DELETE FROM password_attempts WHERE username_hash = ? AND address = ?`, s.usernameHash, s.address).Error; err != nil {
		return fmt.Errorf("forget password attempts: %w", err)
	}
	return nil
}
