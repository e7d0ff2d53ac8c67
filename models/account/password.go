package account

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"

	"example.com/sluice/models"
)

// The limits of a password, in characters.
const (
	MinPasswordLength = 10
	maxPasswordLength = 256
)

const (
	hashesAtOnce = 2
	maxHashWait  = 10 * time.Second
)

var errBusy = models.Refuse(models.CodeUnavailable, "Sluice is busy checking other passwords. Try again in a moment.")

// hashCost is for new hashes, with the memory in KiB. A stored hash is a PHC string,
// which carries its own cost, so this can rise without locking anyone out.
var hashCost = &argon2id.Params{Memory: 19 * 1024, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// hasher runs argon2id a few at a time, so a burst of sign-ins cannot take the
// memory and processors that sending needs.
type hasher struct{ slots chan struct{} }

func newHasher() *hasher { return &hasher{slots: make(chan struct{}, hashesAtOnce)} }

// hash checks a new password and returns what to store.
func (h *hasher) hash(ctx context.Context, password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < MinPasswordLength || length > maxPasswordLength {
		return "", models.Invalid("password", "A password needs between %d and %d characters; this one has %d.", MinPasswordLength, maxPasswordLength, length)
	}
	if err := h.acquire(ctx); err != nil {
		return "", err
	}
	defer h.release()
	return argon2id.CreateHash(normalizePassword(password), hashCost)
}

// matches reports whether stored was made from password. An empty stored takes
// as long and never matches, so the time does not tell whether a user exists.
func (h *hasher) matches(ctx context.Context, stored, password string) (bool, error) {
	if err := h.acquire(ctx); err != nil {
		return false, err
	}
	defer h.release()
	password = normalizePassword(password)
	if stored == "" {
		_, err := argon2id.CreateHash(password, hashCost)
		return false, err
	}
	matches, err := argon2id.ComparePasswordAndHash(password, stored)
	if err != nil {
		return false, fmt.Errorf("read a password hash: %w", err)
	}
	return matches, nil
}

// acquire waits for a free slot, which the caller must release.
func (h *hasher) acquire(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, maxHashWait)
	defer cancel()
	select {
	case h.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return errBusy
	}
}

func (h *hasher) release() {
	// Left to the collector, a burst's spent hashes pile up, and an idle process keeps them for minutes.
	debug.FreeOSMemory()
	<-h.slots
}

// normalizePassword is needed because keyboards differ in how they spell an accented letter.
func normalizePassword(password string) string { return norm.NFKC.String(password) }
