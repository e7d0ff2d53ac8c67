package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/scratch"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/web/localdb"
)

const (
	secretKeyFile      = "secret.key"
	minSecretKeyLength = 32
	keyAdvice          = "give 32 or more characters, such as the output of `openssl rand -hex 32`"
)

func isSecretKey(key string) bool { return utf8.RuneCountInString(key) >= minSecretKeyLength }

// secretKey returns the key that was set, or else the data directory's, which it generates once.
func (c Config) secretKey() (string, error) {
	if c.SecretKey != "" {
		return c.SecretKey, nil
	}
	dir, err := c.Storage.makeDataDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, secretKeyFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := generateKey(path); err != nil {
			return "", badSetting("SLUICE_DATA_DIR", fmt.Errorf("%w; give a directory that this user may write to, or set SLUICE_SECRET_KEY", err))
		}
	}
	return readKey(path)
}

// existingKey is like secretKey for commands that must not invent a key.
func (s Storage) existingKey(set string) (string, error) {
	if set != "" {
		return set, nil
	}
	path, err := s.keyPath()
	if err != nil {
		return "", err
	}
	key, err := readKey(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", badSetting("SLUICE_SECRET_KEY", fmt.Errorf("it is not set, and %s does not exist; give the server's key or its SLUICE_DATA_DIR", path))
	}
	return key, err
}

func (s Storage) keyPath() (string, error) {
	dir, err := s.dataDir()
	return filepath.Join(dir, secretKeyFile), err
}

// unlock refuses a secret key that is not the database's, and returns the key of chats' digests.
func unlock(ctx context.Context, db *models.DB, secretKey string, keyLost bool) (installation.ChatKey, error) {
	// A database that has no fingerprint yet must not take that of a key which opens none of its tokens.
	if err := bot.NewStore(db, bot.Config{SecretKey: secretKey}).CheckKey(ctx); err != nil && !keyLost {
		return installation.ChatKey{}, explainKeyRefusal(err)
	}
	chatKey, err := installation.Unlock(ctx, db, secretKey, keyLost)
	if err != nil {
		return chatKey, explainKeyRefusal(err)
	}
	return chatKey, subscriber.NewStore(db, chatKey, importer.NewStore(db, chatKey)).KeyErasedChats(ctx)
}

// explainKeyRefusal adds to the refusal of a wrong key what only the process knows.
func explainKeyRefusal(err error) error {
	if models.CodeOf(err) != models.CodeConflict {
		return err
	}
	return fmt.Errorf("wrong secret key; nothing was changed. %w If the key is lost for good, start with --key-lost, and enter each bot's token again.", err)
}

func readKey(path string) (string, error) {
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		err = localdb.ExplainOwner(filepath.Dir(path), err)
	}
	if err != nil {
		return "", fmt.Errorf("read the secret key: %w", err)
	}
	key := strings.TrimSpace(string(stored))
	if !isSecretKey(key) {
		// A new key would lock away every stored token, so the file is never replaced.
		return "", fmt.Errorf("the key in %s is shorter than %d characters: restore the file from a backup, or set SLUICE_SECRET_KEY", path, minSecretKeyLength)
	}
	return key, nil
}

// generateKey replaces no key, so servers that start together all read the first.
func generateKey(path string) error {
	err := scratch.Publish(path, func(file io.Writer) error {
		_, err := fmt.Fprintln(file, rand.Text()+rand.Text())
		return err
	})
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}
