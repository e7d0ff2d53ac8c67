package account

import (
	"encoding/hex"
	"fmt"
	"net/netip"
	"time"

	"gorm.io/gorm"
)

// PlaceLifetime is how long Sluice knows a place after a sign-in from it.
const PlaceLifetime = 180 * 24 * time.Hour

// placesPerUser is a limit, since a script that keeps no cookies is a new browser each time.
const placesPerUser = 100

// Place is the address and browser of a sign-in. An attempt from a place where
// the user has signed in before is not delayed by strangers' wrong guesses.
type Place struct {
	// Address is the IP address.
	Address string
	// Browser is a secret that the browser keeps from one sign-in to the next.
	Browser string
}

// network is the address, or the whole /64 that one IPv6 customer can choose from.
func (p Place) network() string {
	if ip, err := netip.ParseAddr(p.Address); err == nil && ip.Unmap().Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return p.Address
}

func (p Place) browserKey() string { return "browser " + hex.EncodeToString(digest(p.Browser)) }

func (p Place) keys() []string {
	if p.Browser == "" {
		return []string{p.network()}
	}
	return []string{p.network(), p.browserKey()}
}

// knownTo returns those of the place's keys that a user has signed in with.
func (p Place) knownTo(tx *gorm.DB, username string) (keys []string, err error) {
	err = tx.Raw(`
		SELECT place FROM sign_in_places JOIN users ON users.id = user_id
		WHERE username = ? AND place IN ? AND expires_at > now()`, username, p.keys()).Scan(&keys).Error
	if err != nil {
		return nil, fmt.Errorf("read the places of a user: %w", err)
	}
	return keys, nil
}

func (p Place) remember(tx *gorm.DB, userID int64) error {
	for _, key := range p.keys() {
		err := tx.Exec(`
			INSERT INTO sign_in_places (user_id, place, expires_at) VALUES (?, ?, now() + make_interval(secs => ?))
			ON CONFLICT (user_id, place) DO UPDATE SET expires_at = excluded.expires_at`, userID, key, PlaceLifetime.Seconds()).Error
		if err != nil {
			return fmt.Errorf("remember a place of user %d: %w", userID, err)
		}
	}
	err := tx.Exec(`
		DELETE FROM sign_in_places WHERE user_id = ? AND place NOT IN (
			SELECT place FROM sign_in_places WHERE user_id = ? AND expires_at > now() ORDER BY expires_at DESC LIMIT ?)`,
		userID, userID, placesPerUser).Error
	if err != nil {
		return fmt.Errorf("forget old places of user %d: %w", userID, err)
	}
	return nil
}
