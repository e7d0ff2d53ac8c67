package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

// Rotation holds the settings of a change of the secret key.
type Rotation struct {
	Storage      Storage `embed:""`
	SecretKey    string  `env:"SLUICE_SECRET_KEY" placeholder:"KEY" help:"The key in use, unless it is the data directory's."`
	NewSecretKey string  `env:"SLUICE_NEW_SECRET_KEY" placeholder:"KEY" help:"The next key. Without it, the data directory's key is replaced by a generated one."`
}

// Run encrypts every bot token under the new key, and tells out what is left
// to do. If it is interrupted, running it again finishes the job.
func (r Rotation) Run(ctx context.Context, out io.Writer, log *slog.Logger) error {
	switch {
	case r.NewSecretKey == "" && r.SecretKey != "":
		return badSetting("SLUICE_NEW_SECRET_KEY", errors.New("the key comes from SLUICE_SECRET_KEY, so the next must be given too: "+keyAdvice))
	case r.NewSecretKey != "" && !isSecretKey(r.NewSecretKey):
		return badSetting("SLUICE_NEW_SECRET_KEY", errors.New(keyAdvice))
	}
	if err := r.Storage.RequireData(); err != nil {
		return err
	}
	return r.Storage.Use(ctx, log, func(db *models.DB) error {
		if inUse, err := db.InUse(ctx); err != nil || inUse {
			return cmp.Or(err, errors.New("a server is running on this database, and would go on with the old key: stop every server first"))
		}
		rotate := r.toGivenKey
		if r.NewSecretKey == "" {
			rotate = r.toGeneratedKey
		}
		report, err := rotate(ctx, db)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(out, report)
		return err
	})
}

func (r Rotation) toGivenKey(ctx context.Context, db *models.DB) (string, error) {
	report, err := r.reseal(ctx, db, r.NewSecretKey)
	return report + "\nSet SLUICE_SECRET_KEY to the new key on every server, and start them. Earlier backups need the old key.", err
}

// toGeneratedKey has the new key on disk before any token depends on it, and
// keeps the old one for the backups that do.
func (r Rotation) toGeneratedKey(ctx context.Context, db *models.DB) (string, error) {
	path, err := r.Storage.keyPath()
	if err != nil {
		return "", err
	}
	nextPath, retiredPath := path+".next", path+".until-"+time.Now().UTC().Format("20060102T150405.000Z")
	if err := generateKey(nextPath); err != nil {
		return "", fmt.Errorf("generate the next key: %w", err)
	}
	next, err := readKey(nextPath)
	if err != nil {
		return "", err
	}
	report, err := r.reseal(ctx, db, next)
	if err != nil {
		return "", err
	}
	if err = os.Link(path, retiredPath); err == nil {
		err = os.Rename(nextPath, path)
	}
	if err != nil {
		return "", fmt.Errorf("the tokens now need the key in %s; run the command again to put it in place: %w", nextPath, err)
	}
	return fmt.Sprintf("%s\nThe new key is in %s: back it up. Earlier backups need the old key, now in %s.", report, path, retiredPath), nil
}

func (r Rotation) reseal(ctx context.Context, db *models.DB, next string) (string, error) {
	current, err := r.Storage.existingKey(r.SecretKey)
	if err != nil {
		return "", err
	}
	rotated, err := bot.NewStore(db, bot.Config{SecretKey: current}).RotateKey(ctx, account.Shell(), next)
	if err != nil {
		return "", explainKeyRefusal(err)
	}
	return fmt.Sprintf("Bot tokens encrypted under the new key: %d.", rotated), nil
}
