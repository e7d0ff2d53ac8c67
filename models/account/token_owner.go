package account

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const actionTokenHandedOver Action = "token.hand_over"

// Handover gives a token to another owner. Its secret stays the same.
type Handover struct{ TokenID, OwnerID int64 }

// TokensOf lists a user's live tokens, newest first: those that a removal would revoke.
func (s *Store) TokensOf(ctx context.Context, actor Actor, userID int64) ([]Token, error) {
	if _, err := s.User(ctx, actor, userID); err != nil {
		return nil, err
	}
	return liveTokensOf(s.db.With(ctx), userID)
}

func liveTokensOf(tx *gorm.DB, userID int64) ([]Token, error) {
	var tokens []Token
	err := selectTokens(tx).Where("user_id = ?", userID).Where(liveToken).Order("id DESC").Find(&tokens).Error
	if err != nil {
		return nil, fmt.Errorf("list the tokens of user %d: %w", userID, err)
	}
	return tokens, nil
}

// HandOverToken changes a token's owner. One whose role is below the token's
// is CodeInvalid, and a token that has ended is CodeConflict.
func (s *Store) HandOverToken(ctx context.Context, actor Actor, handover Handover) (token Token, err error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return Token{}, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if token, err = lockLiveToken(tx, actor, handover.TokenID); err != nil {
			return err
		}
		return handOver(tx, actor, &token, handover.OwnerID)
	})
	return token, err
}

// handOverFrom refuses a token that is no longer the user's: the choice was made on a stale page.
func handOverFrom(tx *gorm.DB, actor Actor, user User, handovers []Handover) error {
	for _, handover := range handovers {
		token, err := lockLiveToken(tx, actor, handover.TokenID)
		if err != nil {
			return err
		}
		if token.actor().UserID != user.ID {
			return models.Conflict("The token “%s” no longer belongs to %s. Look at their tokens again.", token.Name, user.Username)
		}
		if err := handOver(tx, actor, &token, handover.OwnerID); err != nil {
			return err
		}
	}
	return nil
}

func handOver(tx *gorm.DB, actor Actor, token *Token, ownerID int64) error {
	owner, err := lockOwner(tx, ownerID, token.Role)
	if err != nil || token.actor().UserID == ownerID {
		return err
	}
	if err := tx.Table("api_tokens").Where("id = ?", token.ID).Update("user_id", ownerID).Error; err != nil {
		return fmt.Errorf("hand over token %d: %w", token.ID, err)
	}
	summary := i18n.T("Handed the token %q over from nobody to %s", token.Name, owner.Username)
	if token.Owner != nil {
		summary = i18n.T("Handed the token %q over from %s to %s", token.Name, *token.Owner, owner.Username)
	}
	token.OwnerID, token.Owner = &owner.ID, &owner.Username
	return Audit(tx, actor, Deed{Action: actionTokenHandedOver, Summary: summary, BotID: token.auditedBot()})
}

// lockLiveToken locks the users first, as a removal does.
func lockLiveToken(tx *gorm.DB, actor Actor, id int64) (Token, error) {
	if err := lockUsers(tx); err != nil {
		return Token{}, err
	}
	token, err := lockToken(tx, id)
	switch {
	case err != nil:
		return token, err
	case token.Status == TokenExpired:
		return token, models.Conflict("The token “%s” is expired. Make a new one.", token.Name)
	case !token.Live():
		return token, models.Conflict("The token “%s” is revoked. Make a new one.", token.Name)
	}
	return token, actor.Seen.Require(token.Facts())
}

// lockOwner returns a user who may own a token of the role. The lock keeps a
// removal or a demotion that is under way from missing that token.
func lockOwner(tx *gorm.DB, userID int64, role Role) (User, error) {
	owner, err := lockUsersAndTake(tx, userID)
	switch {
	case models.CodeOf(err) == models.CodeNotFound:
		return owner, models.Invalid("owner_id", "There is no user with the id %d to own the token.", userID)
	case err == nil && !owner.CanOwn(role):
		return owner, models.Invalid("owner_id", "%s has the %s role, and so cannot own a token with the %s role.", owner.Username, owner.Role.Label(), role.Label())
	}
	return owner, err
}

// CapToken repeats a lowering of a token's role that a restore undid.
func CapToken(tx *gorm.DB, tokenID int64, role Role) error {
	_, err := capTokens(tx, "id", tokenID, role)
	return err
}

// capTokens lowers to role the tokens whose column holds id, and returns their
// names. A later promotion of the owner does not raise them again.
func capTokens(tx *gorm.DB, column string, id int64, role Role) (names []string, err error) {
	err = tx.Raw(`UPDATE api_tokens SET role = ? WHERE `+column+` = ? AND role NOT IN ? AND `+liveToken+` RETURNING name`, role, id, role.included()).Scan(&names).Error
	if err != nil {
		return nil, fmt.Errorf("cap tokens: %w", err)
	}
	return names, nil
}

// tokenNames lists names of tokens for the audit log.
func tokenNames(names []string) i18n.Text {
	return i18n.List(i18n.Each(names, func(name string) i18n.Text { return i18n.T("%q", name) })...)
}

// CanOwn reports whether the user may own a token with the role: it must do nothing that they cannot.
func (u User) CanOwn(tokenRole Role) bool { return u.Role.includes(tokenRole) }
