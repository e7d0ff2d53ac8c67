package account

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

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
		return Audit(tx, actor, Deed{Action: actionUserCreated, Summary: i18n.T("Added the user %s as %s", user.Username, user.Role.Label())})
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
	// The time is left to the database's clock.
	err := tx.Table("users").Omit("CreatedAt").Clauses(clause.Returning{}).Create(user).Error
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
	user, found, err := models.ReadOne[User](query)
	if err != nil {
		return user, fmt.Errorf("read a user: %w", err)
	}
	if !found {
		return user, models.NotFound("There is no such user.")
	}
	return user, nil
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
