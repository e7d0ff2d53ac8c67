package bot

import (
	"cmp"
	"context"
	"crypto/cipher"
	"fmt"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
)

// Credentials let a process call Telegram as a bot.
type Credentials struct {
	BotID int64
	// Revision is the bot's TokenRevision when the token was read.
	Revision int
	// Sandbox sends the calls to the simulator.
	Sandbox bool
	Token   Token
}

// vault encrypts tokens under the secret key.
type vault struct{ secretKey string }

// cipherFor gives each bot a key of its own, so that a token copied to another
// bot's row cannot be decrypted.
func (v vault) cipherFor(b Bot) (cipher.AEAD, error) {
	if b.Sandbox {
		// Its token is no secret, and need not be entered again when the key is lost.
		v.secretKey = "sandbox"
	}
	return models.Cipher(v.secretKey, "sluice bot token "+strconv.FormatInt(b.TelegramID, 10))
}

func (v vault) seal(b Bot, token Token) ([]byte, error) {
	aead, err := v.cipherFor(b)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, []byte(token.Reveal()), nil), nil
}

func (v vault) open(row sealedRow) (Token, error) {
	aead, err := v.cipherFor(row.Bot)
	if err != nil {
		return Token{}, err
	}
	plain, err := aead.Open(nil, nil, row.SealedToken, nil)
	if err != nil {
		return Token{}, models.Conflict("The token of @%s was encrypted under another secret key. Set SLUICE_SECRET_KEY to that key; if it is lost, enter the token again on the bot's page.", row.Username)
	}
	return Token{secret: new(string(plain))}, nil
}

// sealedRow is a bot with its encrypted token.
type sealedRow struct {
	Bot
	SealedToken []byte
}

func connectedBots(tx *gorm.DB) *gorm.DB { return tx.Table("bots").Where("disconnected_at IS NULL") }

func readSealed(tx *gorm.DB) ([]sealedRow, error) {
	var rows []sealedRow
	if err := connectedBots(tx).Order("id").Find(&rows).Error; err != nil {
		return nil, fmt.Errorf("read bot tokens: %w", err)
	}
	return rows, nil
}

// Credentials decrypts a bot's token. A wrong secret key is a CodeConflict that says so, as is ErrDisconnected.
func (s *Store) Credentials(ctx context.Context, botID int64) (Credentials, error) {
	return s.credentials(s.db.With(ctx), botID)
}

func (s *Store) credentials(tx *gorm.DB, botID int64) (Credentials, error) {
	row, found, err := models.ReadOne[sealedRow](connectedBots(tx).Where("id = ?", botID))
	if err != nil {
		return Credentials{}, fmt.Errorf("read the token of bot %d: %w", botID, err)
	}
	if !found {
		_, err := Find(tx, botID)
		return Credentials{}, cmp.Or(err, ErrDisconnected)
	}
	token, err := s.vault.open(row)
	if err != nil {
		return Credentials{}, err
	}
	return Credentials{BotID: botID, Revision: row.TokenRevision, Sandbox: row.Sandbox, Token: token}, nil
}

// CheckKey refuses, as CodeConflict, a secret key that is not the database's or does not open every stored token.
func (s *Store) CheckKey(ctx context.Context) error {
	if err := installation.CheckKey(ctx, s.db, s.vault.secretKey); err != nil {
		return err
	}
	rows, err := readSealed(s.db.With(ctx))
	if err != nil {
		return err
	}
	for _, row := range rows {
		if _, err := s.vault.open(row); err != nil {
			return err
		}
	}
	return nil
}

// RotateKey encrypts every token under newKey, all or none, and says how many
// it changed. Tokens that newKey opens already are left alone, so it can be
// repeated. The Store keeps its own key: processes restart with the new one.
func (s *Store) RotateKey(ctx context.Context, actor account.Actor, newKey string) (int, error) {
	if err := actor.RequireOnInstallation(account.ManageInstallation); err != nil {
		return 0, err
	}
	next, rotated := vault{secretKey: newKey}, 0
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		rows, err := readSealed(tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}))
		if err != nil {
			return err
		}
		for _, row := range rows {
			if _, err := next.open(row); err == nil {
				continue
			}
			token, err := s.vault.open(row)
			if err != nil {
				return err
			}
			if err := next.store(tx, row.Bot, token); err != nil {
				return err
			}
			rotated++
		}
		if err := installation.RotateKey(tx, s.vault.secretKey, newKey); err != nil {
			return err
		}
		return account.Audit(tx, actor, account.Deed{Action: "key.rotate", Summary: i18n.T("Rotated the secret key; bot tokens encrypted anew: %d", rotated)})
	})
	if err != nil {
		return 0, err
	}
	return rotated, nil
}

func (v vault) store(tx *gorm.DB, b Bot, token Token) error {
	sealed, err := v.seal(b, token)
	if err != nil {
		return err
	}
	if err := tx.Table("bots").Where("id = ?", b.ID).Update("sealed_token", sealed).Error; err != nil {
		return fmt.Errorf("store the token of bot %d: %w", b.ID, err)
	}
	return nil
}

func (s *Store) findWithCredentials(ctx context.Context, id int64) (Bot, Credentials, error) {
	b, err := Find(s.db.With(ctx), id)
	if err != nil {
		return Bot{}, Credentials{}, err
	}
	credentials, err := s.Credentials(ctx, id)
	return b, credentials, err
}
