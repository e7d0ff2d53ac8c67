package account

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// ChangeRole gives a user another role and ends their sign-ins. Their tokens
// are lowered to it, except those handed over. Demoting the last admin is CodeConflict.
func (s *Store) ChangeRole(ctx context.Context, actor Actor, id int64, role Role, handovers ...Handover) (User, error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return User{}, err
	}
	if err := role.validate(); err != nil {
		return User{}, err
	}
	var user User
	err := s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		if user, err = lockUserAsSeen(tx, actor, id); err != nil {
			return err
		}
		if err := handOverFrom(tx, actor, user, handovers); err != nil || user.Role == role {
			return err
		}
		if err := requireAnotherAdmin(tx, user); err != nil {
			return err
		}
		capped, err := setRole(tx, id, role)
		if err != nil {
			return err
		}
		from, to := user.Role.Label(), role.Label()
		summary := i18n.T("Changed the role of %s from %s to %s", user.Username, from, to)
		if len(capped) > 0 {
			summary = i18n.T("Changed the role of %s from %s to %s, along with their tokens: %s", user.Username, from, to, tokenNames(capped))
		}
		user.Role = role
		return Audit(tx, actor, Deed{Action: actionRoleChanged, Summary: summary})
	})
	return user, err
}

// LowerRole repeats a demotion that a restore undid. It never raises a role.
func LowerRole(tx *gorm.DB, userID int64, role Role) error {
	user, err := lockUsersAndTake(tx, userID)
	switch {
	case models.CodeOf(err) == models.CodeNotFound:
		return nil
	case err == nil && !role.includes(user.Role):
		_, err = setRole(tx, userID, role)
	}
	return err
}

// setRole returns the names of the tokens that it capped.
func setRole(tx *gorm.DB, userID int64, role Role) ([]string, error) {
	if err := tx.Table("users").Where("id = ?", userID).Update("role", role).Error; err != nil {
		return nil, fmt.Errorf("change the role of user %d: %w", userID, err)
	}
	if err := endSessions(tx, userID); err != nil {
		return nil, err
	}
	return capTokens(tx, "user_id", userID, role)
}

// RemoveUser deletes a user and their sign-ins, and revokes their tokens
// except those handed over. Removing the last admin is CodeConflict.
func (s *Store) RemoveUser(ctx context.Context, actor Actor, id int64, handovers ...Handover) error {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return err
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		user, err := lockUserAsSeen(tx, actor, id)
		if err != nil {
			return err
		}
		if err := requireAnotherAdmin(tx, user); err != nil {
			return err
		}
		if err := handOverFrom(tx, actor, user, handovers); err != nil {
			return err
		}
		revoked, err := dropUser(tx, id)
		if err != nil {
			return err
		}
		summary := i18n.T("Removed the user %s", user.Username)
		if len(revoked) > 0 {
			summary = i18n.T("Removed the user %s, along with their tokens: %s", user.Username, tokenNames(revoked))
		}
		return Audit(tx, actor, Deed{Action: actionUserRemoved, Summary: summary})
	})
}

// DropUser repeats a removal that a restore undid.
func DropUser(tx *gorm.DB, userID int64) error {
	_, err := dropUser(tx, userID)
	return err
}

// dropUser returns the names of the tokens that it revoked.
func dropUser(tx *gorm.DB, userID int64) (revoked []string, err error) {
	if err = tx.Table("users").Where("id = ?", userID).Delete(nil).Error; err == nil {
		err = tx.Raw(`UPDATE api_tokens SET revoked_at = clock_timestamp() WHERE user_id = ? AND `+liveToken+` RETURNING name`, userID).Scan(&revoked).Error
	}
	if err != nil {
		return nil, fmt.Errorf("remove user %d: %w", userID, err)
	}
	return revoked, nil
}

// lockUserAsSeen refuses a user whose role or tokens are no longer those that the actor saw.
func lockUserAsSeen(tx *gorm.DB, actor Actor, id int64) (User, error) {
	user, err := lockUsersAndTake(tx, id)
	if err != nil {
		return User{}, err
	}
	tokens, err := liveTokensOf(tx, id)
	if err != nil {
		return User{}, err
	}
	return user, actor.Seen.Require(user.FactsWith(tokens))
}

func requireAnotherAdmin(tx *gorm.DB, leaving User) error {
	if leaving.Role != Admin {
		return nil
	}
	_, err := takeUser(tx.Where("role = ? AND id <> ?", Admin, leaving.ID))
	if models.CodeOf(err) == models.CodeNotFound {
		return models.Conflict("%s is the last admin. Make someone else an admin first.", leaving.Username)
	}
	return err
}
