package account

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const maxUsernameLength = 100

const (
	actionUserCreated Action = "user.create"
	actionRoleChanged Action = "user.change_role"
	actionUserRemoved Action = "user.remove"
)

// User is a person who signs in to the console.
type User struct {
	ID           int64      `json:"id"`
	Username     string     `json:"username"`
	PasswordHash string     `json:"-"`
	Role         Role       `json:"role"`
	CreatedAt    time.Time  `json:"created_at"`
	LastSignInAt *time.Time `json:"last_sign_in_at"`
}

func (u User) actor() Actor {
	return Actor{Name: u.Username, Role: u.Role, Via: ViaConsole, UserID: u.ID, Bots: AllBots()}
}

// NewUser is what it takes to make a user.
type NewUser struct {
	Username string `json:"username"`
	Password string `json:"password"`
	Role     Role   `json:"role"`
}

// CreateUser adds a user. A username that is taken is CodeConflict.
func (s *Store) CreateUser(ctx context.Context, actor Actor, input NewUser) (User, error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return User{}, err
	}
	user, err := s.prepareUser(ctx, input)
	if err != nil {
		return User{}, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := insertUser(tx, &user); err != nil {
			return err
		}
		return Audit(tx, actor, Deed{Action: actionUserCreated, Summary: i18n.T("Added the user %s as %s", user.Username, user.Role)})
	})
	return user, err
}

// prepareUser does the slow hashing, which no transaction should wait for.
func (s *Store) prepareUser(ctx context.Context, input NewUser) (User, error) {
	username, err := models.RequiredText("username", i18n.T("username"), input.Username, maxUsernameLength)
	if err != nil {
		return User{}, err
	}
	if strings.ContainsFunc(username, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return User{}, models.Invalid("username", "The username holds a character that cannot be seen.")
	}
	if err := input.Role.validate(); err != nil {
		return User{}, err
	}
	hash, err := s.hasher.hash(ctx, input.Password)
	return User{Username: foldUsername(username), PasswordHash: hash, Role: input.Role}, err
}

// foldUsername gives the one spelling that is stored and looked up.
func foldUsername(username string) string {
	return norm.NFC.String(strings.ToLower(models.Storable(strings.TrimSpace(username), maxUsernameLength+1)))
}

func insertUser(tx *gorm.DB, user *User) error {
	err := tx.Raw(`INSERT INTO users (username, password_hash, role) VALUES (?, ?, ?) RETURNING *`,
		user.Username, user.PasswordHash, user.Role).Scan(user).Error
	if models.Violates(err, "users_username_unique") {
		return &models.Error{Code: models.CodeConflict, Field: "username", Message: i18n.T("There is already a user called %s.", user.Username)}
	}
	if err != nil {
		return fmt.Errorf("add a user: %w", err)
	}
	return nil
}

// Users lists the users, oldest first.
func (s *Store) Users(ctx context.Context, actor Actor, page models.PageRequest) (models.Page[User], error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return models.Page[User]{}, err
	}
	return models.ReadPage(page, 0, func(u User) int64 { return u.ID }, func(after int64, limit int) (users []User, err error) {
		if err := s.db.With(ctx).Where("id > ?", after).Order("id").Limit(limit).Find(&users).Error; err != nil {
			return nil, fmt.Errorf("list users: %w", err)
		}
		return users, nil
	})
}

// AllUsers lists every user by name, to choose one from.
func (s *Store) AllUsers(ctx context.Context, actor Actor) (users []User, err error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return nil, err
	}
	if err := s.db.With(ctx).Order("username").Find(&users).Error; err != nil {
		return nil, fmt.Errorf("list users: %w", err)
	}
	return users, nil
}

// User returns the user with an id.
func (s *Store) User(ctx context.Context, actor Actor, id int64) (User, error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return User{}, err
	}
	return takeUser(s.db.With(ctx).Where("id = ?", id))
}

// FindUser returns the user with a username, whatever its case.
func (s *Store) FindUser(ctx context.Context, actor Actor, username string) (User, error) {
	if err := actor.RequireOnInstallation(ManageAccess); err != nil {
		return User{}, err
	}
	return takeUser(s.db.With(ctx).Where("username = ?", foldUsername(username)))
}

func takeUser(query *gorm.DB) (User, error) {
	var user User
	if err := query.Limit(1).Find(&user).Error; err != nil {
		return user, fmt.Errorf("read a user: %w", err)
	}
	if user.ID == 0 {
		return user, models.NotFound("There is no such user.")
	}
	return user, nil
}

// ChangeRole gives a user another role and ends their sign-ins. Their tokens
// keep no higher one, but for those handed over. Demoting the last admin is CodeConflict.
func (s *Store) ChangeRole(ctx context.Context, actor Actor, id int64, role Role, first ...Handover) (User, error) {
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
		if err := handOverFrom(tx, actor, user, first); err != nil || user.Role == role {
			return err
		}
		if err := requireAnotherAdmin(tx, user); err != nil {
			return err
		}
		summary := i18n.T("Changed the role of %s from %s to %s", user.Username, user.Role, role)
		user.Role = role
		capped, err := setRole(tx, id, role)
		if err != nil {
			return err
		}
		return Audit(tx, actor, Deed{Action: actionRoleChanged, Summary: withTokens(summary, capped)})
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
	if err := tx.Exec(`UPDATE users SET role = ? WHERE id = ?`, role, userID).Error; err != nil {
		return nil, fmt.Errorf("change the role of user %d: %w", userID, err)
	}
	if err := endSessions(tx, userID); err != nil {
		return nil, err
	}
	return capTokens(tx, "user_id", userID, role)
}

// RemoveUser deletes a user and their sign-ins, and revokes their tokens but
// for those handed over. Removing the last admin is CodeConflict.
func (s *Store) RemoveUser(ctx context.Context, actor Actor, id int64, first ...Handover) error {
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
		if err := handOverFrom(tx, actor, user, first); err != nil {
			return err
		}
		revoked, err := dropUser(tx, id)
		if err != nil {
			return err
		}
		return Audit(tx, actor, Deed{Action: actionUserRemoved, Summary: withTokens(i18n.T("Removed the user %s", user.Username), revoked)})
	})
}

// DropUser repeats a removal that a restore undid.
func DropUser(tx *gorm.DB, userID int64) error {
	_, err := dropUser(tx, userID)
	return err
}

// dropUser returns the names of the tokens that it revoked.
func dropUser(tx *gorm.DB, userID int64) (revoked []string, err error) {
	if err = tx.Exec(`DELETE FROM users WHERE id = ?`, userID).Error; err == nil {
		err = tx.Raw(`UPDATE api_tokens SET revoked_at = clock_timestamp() WHERE user_id = ? AND `+liveToken+` RETURNING name`, userID).Scan(&revoked).Error
	}
	if err != nil {
		return nil, fmt.Errorf("remove user %d: %w", userID, err)
	}
	return revoked, nil
}

// lockUsers holds off every other write to users. Rules about the whole table,
// such as "one admin stays", cannot be kept by locking rows.
func lockUsers(tx *gorm.DB) error {
	if err := tx.Exec(`LOCK TABLE users IN SHARE ROW EXCLUSIVE MODE`).Error; err != nil {
		return fmt.Errorf("lock users: %w", err)
	}
	return nil
}

func lockUsersAndTake(tx *gorm.DB, id int64) (User, error) {
	if err := lockUsers(tx); err != nil {
		return User{}, err
	}
	return takeUser(tx.Where("id = ?", id))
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
