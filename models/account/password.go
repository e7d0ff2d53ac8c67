package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"runtime/debug"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"example.com/sluice/models"
)

// The limits of a password, in characters.
const (
	MinPasswordLength = 10
	maxPasswordLength = 256
)

const (
	hashFormat    = "argon2id m=%d t=%d %x %x"
	hashLength    = 32
	hashesAtOnce  = 2
	longestQueued = 10 * time.Second
)

var errBusy = models.Refuse(models.CodeUnavailable, "Sluice is busy checking other passwords. Try again in a moment.")

// passwordHash carries its own cost, so the cost can rise without locking anyone out.
type passwordHash struct {
	memoryKiB, passes uint32
	salt, key         []byte
}

func unfilledHash() passwordHash {
	return passwordHash{memoryKiB: 19 * 1024, passes: 2, salt: []byte(rand.Text())}
}

// hasher runs argon2id a few at a time, so a burst of sign-ins cannot take the
// memory and processors that sending needs.
type hasher struct{ slots chan struct{} }

func newHasher() *hasher { return &hasher{slots: make(chan struct{}, hashesAtOnce)} }

// hash checks a new password and returns what to store.
func (h *hasher) hash(ctx context.Context, password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < MinPasswordLength || length > maxPasswordLength {
		return "", models.Invalid("password", "A password needs between %d and %d characters; this one has %d.", MinPasswordLength, maxPasswordLength, length)
	}
	hash := unfilledHash()
	key, err := h.derive(ctx, hash, password)
	return fmt.Sprintf(hashFormat, hash.memoryKiB, hash.passes, hash.salt, key), err
}

// matches reports whether stored was made from password. An empty stored takes
// as long and never matches, so the time does not tell whether a user exists.
func (h *hasher) matches(ctx context.Context, stored, password string) (bool, error) {
	hash := unfilledHash()
	if stored != "" {
		if _, err := fmt.Sscanf(stored, hashFormat, &hash.memoryKiB, &hash.passes, &hash.salt, &hash.key); err != nil {
			return false, fmt.Errorf("read a password hash: %w", err)
		}
	}
	key, err := h.derive(ctx, hash, password)
	return err == nil && subtle.ConstantTimeCompare(key, hash.key) == 1, err
}

func (h *hasher) derive(ctx context.Context, hash passwordHash, password string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, longestQueued)
	defer cancel()
	select {
	case h.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, errBusy
	}
	defer func() { <-h.slots }()
	// Left to the collector, a burst's spent hashes pile up, and an idle process keeps them for minutes.
	defer debug.FreeOSMemory()
	// Keyboards differ in how they spell an accented letter.
	return argon2.IDKey(norm.NFKC.Bytes([]byte(password)), hash.salt, hash.passes, hash.memoryKiB, 1, hashLength), nil
}
