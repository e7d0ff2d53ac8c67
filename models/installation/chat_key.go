// Package installation holds what is true of an installation as a whole: which
// secret key is its own, and whether it is the live one or stands by.
package installation

import (
	"context"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
)

const sealPurpose = "sluice sealed chat key"

// ChatKey turns a chat's id into a digest, which recognises the chat and does
// not name it. A plain hash would not do: ids are few enough to try them all.
type ChatKey struct{ secret [sha256.Size]byte }

// Digest is the same for one chat, whatever becomes of the secret key.
func (k ChatKey) Digest(chatID int64) []byte {
	plain := sha256.Sum256(binary.BigEndian.AppendUint64(nil, uint64(chatID))) //nolint:gosec // Only the bits matter.
	return k.DigestOfHash(plain[:])
}

// DigestText is Digest for a text that may name a person.
func (k ChatKey) DigestText(text string) []byte {
	plain := sha256.Sum256([]byte("text " + text))
	return k.DigestOfHash(plain[:])
}

// DigestOfHash is Digest for a chat of which only the SHA-256 of the id is left.
func (k ChatKey) DigestOfHash(plain []byte) []byte {
	mac := hmac.New(sha256.New, k.secret[:])
	mac.Write(plain)
	return mac.Sum(nil)
}

// Seal encrypts a chat's id. Like a digest, the result outlasts a rotation of the secret key.
func (k ChatKey) Seal(chatID int64) []byte {
	return k.cipher().Seal(nil, nil, binary.BigEndian.AppendUint64(nil, uint64(chatID)), nil) //nolint:gosec // Only the bits matter.
}

// Open undoes Seal. It returns zero, which is no chat's id, for what another key has sealed.
func (k ChatKey) Open(sealed []byte) int64 {
	plain, err := k.cipher().Open(nil, nil, sealed, nil)
	if err != nil {
		return 0
	}
	return int64(binary.BigEndian.Uint64(plain)) //nolint:gosec // Only the bits matter.
}

func (k ChatKey) cipher() cipher.AEAD {
	aead, err := models.Cipher(string(k.secret[:]), "sluice sealed chat id")
	if err != nil {
		panic(err) // Only a key of the wrong size can fail, and the size is fixed.
	}
	return aead
}

// Unlock returns the chat key. The first call ties the database to secretKey,
// and after that any other is refused as CodeConflict, unless the first is lost.
func Unlock(ctx context.Context, db *models.DB, secretKey string, keyLost bool) (key ChatKey, err error) {
	err = db.Tx(ctx, func(tx *gorm.DB) error {
		sealed, err := lockSealedKey(tx)
		if err != nil {
			return err
		}
		if sealed != nil {
			if key, err = open(sealed, secretKey); err == nil || !keyLost {
				return err
			}
			// A journal's digests are all of one key, so the next key needs a journal of its own.
			if err := tx.Exec(`UPDATE installation SET term = gen_random_uuid()`).Error; err != nil {
				return fmt.Errorf("begin a new journal: %w", err)
			}
		}
		// Derived and not random, so that two clones of a database that has none yet agree.
		derived, err := models.DeriveKey(secretKey, "sluice chat key")
		if err != nil {
			return err
		}
		copy(key.secret[:], derived)
		return storeSealed(tx, key, secretKey)
	})
	return key, err
}

// CheckKey refuses what Unlock would, and changes nothing.
func CheckKey(ctx context.Context, db *models.DB, secretKey string) error {
	sealed, err := lockSealedKey(db.With(ctx))
	if err == nil && sealed != nil {
		_, err = open(sealed, secretKey)
	}
	return err
}

// RotateKey ties the database to the next secret key. It can be repeated.
func RotateKey(tx *gorm.DB, current, next string) error {
	sealed, err := lockSealedKey(tx)
	if err != nil || sealed == nil {
		return err
	}
	if _, err := open(sealed, next); err == nil {
		return nil
	}
	key, err := open(sealed, current)
	if err != nil {
		return err
	}
	return storeSealed(tx, key, next)
}

func lockSealedKey(tx *gorm.DB) ([]byte, error) {
	var row struct{ SealedChatKey []byte }
	err := tx.Table("installation").Select("sealed_chat_key").Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Scan(&row).Error
	if err != nil {
		return nil, fmt.Errorf("read the key's fingerprint: %w", err)
	}
	return row.SealedChatKey, nil
}

func open(sealed []byte, secretKey string) (key ChatKey, err error) {
	aead, err := models.Cipher(secretKey, sealPurpose)
	if err != nil {
		return key, err
	}
	plain, err := aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return key, models.Conflict("This database belongs to another secret key. Give every server that key, in SLUICE_SECRET_KEY or as secret.key in its data directory.")
	}
	copy(key.secret[:], plain)
	return key, nil
}

func storeSealed(tx *gorm.DB, key ChatKey, secretKey string) error {
	aead, err := models.Cipher(secretKey, sealPurpose)
	if err != nil {
		return err
	}
	if err := tx.Exec(`UPDATE installation SET sealed_chat_key = ?`, aead.Seal(nil, nil, key.secret[:], nil)).Error; err != nil {
		return fmt.Errorf("store the key's fingerprint: %w", err)
	}
	return nil
}
