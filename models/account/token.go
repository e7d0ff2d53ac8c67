package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const (
	// The prefix lets people, and secret scanners, tell what a stray token is.
	tokenPrefix        = "sluice_"
	tokenHintLength    = 4
	maxTokenNameLength = 100
	// A busy token would otherwise write its row on every request.
	lastUsedPrecision = time.Minute
)

const (
	actionTokenCreated Action = "token.create"
	actionTokenRevoked Action = "token.revoke"
)

// TokenStatus says whether a token works.
type TokenStatus string

// The statuses of a token.
const (
	TokenActive  TokenStatus = "active"
	TokenExpired TokenStatus = "expired"
	TokenRevoked TokenStatus = "revoked"
	// TokenSuspended marks one that may have been revoked before a restore, or whose owner has left.
	// It works again once an admin renews it.
	TokenSuspended TokenStatus = "suspended"
)

// Token lets a program use the API.
type Token struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Hint is the end of the secret, to tell tokens apart by.
	Hint   string      `json:"hint"`
	Role   Role        `json:"role"`
	Status TokenStatus `json:"status"`
	BotID  *int64      `json:"bot_id"`
	// OwnerID and Owner name the user whose access the token shares. One from a shell may have none.
	OwnerID    *int64     `json:"owner_id"`
	Owner      *string    `json:"owner"`
	CreatedBy  string     `json:"created_by"`
	CreatedAt  time.Time  `json:"created_at"`
	ExpiresAt  *time.Time `json:"expires_at"`
	LastUsedAt *time.Time `json:"last_used_at"`
}

//nolint:gosec // Column names, not a secret.
const tokenColumns = `id, name, hint, role, bot_id, created_by, created_at, expires_at, last_used_at,
	(SELECT id FROM users WHERE id = user_id) AS owner_id, (SELECT username FROM users WHERE id = user_id) AS owner,
	CASE WHEN revoked_at IS NOT NULL THEN 'revoked' WHEN expires_at <= now() THEN 'expired'
	     WHEN suspended THEN 'suspended' ELSE 'active' END AS status`

// liveToken is the condition of a token that works, or can be made to.
const liveToken = `revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())` //nolint:gosec // Not a secret.

// Live reports whether the token works, or would once it is renewed.
func (t Token) Live() bool { return t.Status == TokenActive || t.Status == TokenSuspended }

// NewToken is what it takes to make a token.
type NewToken struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// BotID confines the token to one bot; zero means every bot.
	BotID int64 `json:"bot_id"`
	// OwnerID is zero for the maker, or for the owner of the token that makes it.
	OwnerID int64 `json:"owner_id"`
	// ExpiresAt is nil for a token that lasts until it is revoked.
	ExpiresAt *time.Time `json:"expires_at"`
}

// IssuedToken is a new token with its secret, which cannot be read again.
type IssuedToken struct {
	Token
	Secret string `json:"secret"`
}

// CreateToken makes an API token.
func (s *Store) CreateToken(ctx context.Context, actor Actor, input NewToken) (IssuedToken, error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return IssuedToken{}, err
	}
	name, err := models.RequiredText("name", i18n.T("name"), input.Name, maxTokenNameLength)
	if err != nil {
		return IssuedToken{}, err
	}
	if err := input.Role.validate(); err != nil {
		return IssuedToken{}, err
	}
	secret := tokenPrefix + rand.Text()
	var token Token
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := checkTokenBounds(tx, input); err != nil {
			return err
		}
		ownerID := cmp.Or(input.OwnerID, actor.UserID)
		if ownerID != 0 {
			if _, err := lockOwner(tx, ownerID, input.Role); err != nil {
				return err
			}
		}
		err := tx.Raw(`
			INSERT INTO api_tokens (name, secret_hash, hint, role, bot_id, user_id, created_by, expires_at)
			VALUES (?, ?, ?, ?, NULLIF(?::bigint, 0), NULLIF(?::bigint, 0), ?, ?) RETURNING `+tokenColumns,
			name, digest(secret), secret[len(secret)-tokenHintLength:], input.Role, input.BotID, ownerID, actor.Name, input.ExpiresAt).Scan(&token).Error
		if err != nil {
			return fmt.Errorf("make a token: %w", err)
		}
		return Audit(tx, actor, Deed{Action: actionTokenCreated, Summary: i18n.T("Made the %s token %q", input.Role.Label(), name), BotID: input.BotID})
	})
	return IssuedToken{Token: token, Secret: secret}, err
}

func checkTokenBounds(tx *gorm.DB, input NewToken) error {
	var botKnown, expired bool
	err := tx.Raw(`SELECT EXISTS (SELECT FROM bots WHERE id = ?), coalesce(?::timestamptz <= now(), false)`,
		input.BotID, input.ExpiresAt).Row().Scan(&botKnown, &expired)
	switch {
	case err != nil:
		return fmt.Errorf("check a token's bot and expiry: %w", err)
	case input.BotID != 0 && !botKnown:
		return models.Invalid("bot_id", "There is no bot with the id %d.", input.BotID)
	case expired:
		return models.Invalid("expires_at", "The expiry must be in the future.")
	}
	return nil
}

// Tokens lists the tokens, newest first, with those that no longer work.
func (s *Store) Tokens(ctx context.Context, actor Actor, page models.PageRequest) (models.Page[Token], error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return models.Page[Token]{}, err
	}
	return models.ReadPage(page, math.MaxInt64, func(t Token) int64 { return t.ID }, func(before int64, limit int) (tokens []Token, err error) {
		err = selectTokens(s.db.With(ctx)).Where("id < ?", before).Order("id DESC").Limit(limit).Find(&tokens).Error
		if err != nil {
			return nil, fmt.Errorf("list tokens: %w", err)
		}
		return tokens, nil
	})
}

// RevokeToken stops a token at once. Revoking it again changes nothing.
func (s *Store) RevokeToken(ctx context.Context, actor Actor, id int64) error {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return err
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		token, err := lockToken(tx, id)
		if err != nil || token.Status == TokenRevoked {
			return err
		}
		if err := EndToken(tx, id); err != nil {
			return err
		}
		return Audit(tx, actor, Deed{Action: actionTokenRevoked, Summary: i18n.T("Revoked the token %q", token.Name), BotID: token.auditedBot()})
	})
}

func selectTokens(tx *gorm.DB) *gorm.DB { return tx.Table("api_tokens").Select(tokenColumns) }

func lockToken(tx *gorm.DB, id int64) (Token, error) {
	token, found, err := models.ReadOne[Token](selectTokens(tx).Where("id = ?", id).Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}))
	if err != nil {
		return token, fmt.Errorf("read token %d: %w", id, err)
	}
	if !found {
		return token, models.NotFound("There is no such token.")
	}
	return token, nil
}

// TokenActor returns who acts with a token's secret, or CodeUnauthorized, and notes the use.
func (s *Store) TokenActor(ctx context.Context, secret string) (Actor, error) {
	token, found, err := models.ReadOne[Token](selectTokens(s.db.With(ctx)).Where("secret_hash = ?", digest(secret)))
	switch {
	case err != nil:
		return Actor{}, fmt.Errorf("read a token: %w", err)
	case !found:
		return Actor{}, models.Refuse(models.CodeUnauthorized, "Sluice does not know this API token.")
	case token.Status == TokenSuspended:
		return Actor{}, models.Refuse(models.CodeUnauthorized,
			"This API token is suspended, after a restore or because its owner has left. An admin can renew it under Settings → API tokens.")
	case token.Status == TokenExpired:
		return Actor{}, models.Refuse(models.CodeUnauthorized, "This API token is expired.")
	case token.Status != TokenActive:
		return Actor{}, models.Refuse(models.CodeUnauthorized, "This API token is revoked.")
	}
	return token.actor(), s.noteUse(ctx, token)
}

// noteUse lets a database that takes no writes still be read.
func (s *Store) noteUse(ctx context.Context, token Token) error {
	if token.LastUsedAt != nil && time.Since(*token.LastUsedAt) < lastUsedPrecision {
		return nil
	}
	err := s.db.With(ctx).Exec(`UPDATE api_tokens SET last_used_at = now() WHERE id = ?`, token.ID).Error
	if err != nil && models.OutageOf(err) == "" {
		return fmt.Errorf("note the use of token %d: %w", token.ID, err)
	}
	return nil
}

func (t Token) actor() Actor {
	actor := Actor{Name: t.Name, Role: t.Role, Via: ViaAPI, Bots: AllBots()}
	if t.OwnerID != nil {
		actor.UserID = *t.OwnerID
	}
	if t.BotID != nil {
		actor.Bots = OnlyBots(*t.BotID)
	}
	return actor
}

// auditedBot is the bot that entries about the token are filed under, or zero.
func (t Token) auditedBot() int64 {
	if t.BotID == nil {
		return 0
	}
	return *t.BotID
}
