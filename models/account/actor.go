// Package account holds users, sign-in, API tokens, roles and the audit log.
package account

import (
	"slices"

	"example.com/sluice/models"
)

// Role is what a user or token may do. Each includes the ones below it.
type Role string

// The roles, from least to most.
const (
	Support  Role = "support"
	Operator Role = "operator"
	Admin    Role = "admin"
)

var rolesByRank = []Role{Support, Operator, Admin}

// Includes reports whether r is other or a higher role.
func (r Role) Includes(other Role) bool {
	return slices.Index(rolesByRank, r) >= slices.Index(rolesByRank, other)
}

func (r Role) validate() error {
	if !slices.Contains(rolesByRank, r) {
		return models.Invalid("role", "The role must be support, operator or admin.")
	}
	return nil
}

// Via is the door that an actor came through.
type Via string

// The doors.
const (
	ViaConsole Via = "console"
	ViaAPI     Via = "api"
	ViaShell   Via = "shell"
	// ViaSluice marks what Sluice did by itself, such as halting a broadcast.
	ViaSluice Via = "sluice"
)

// Actor is whoever calls a use case.
type Actor struct {
	Name string
	Role Role
	Via  Via
	// UserID is the user, or the owner of the token; zero if there is none.
	UserID int64
	// BotID confines a token to one bot; zero means every bot.
	BotID int64
	// Seen is what the actor had before them. A use case requires it of the record that it has locked.
	Seen models.Seen
}

// Sluice is the actor of background work.
func Sluice() Actor { return Actor{Name: "Sluice", Role: Admin, Via: ViaSluice} }

// Shell is the actor of a command. Whoever can run one holds the database anyway.
func Shell() Actor { return Actor{Name: "Shell", Role: Admin, Via: ViaShell} }

// Has reports whether the actor holds role or a higher one.
func (a Actor) Has(role Role) bool {
	return a.Role.Includes(role)
}

// Require refuses, as CodeForbidden, an actor below role or confined to a bot.
// It guards what belongs to no one bot.
func (a Actor) Require(role Role) error { return a.RequireOn(role, 0) }

// RequireOn refuses, as CodeForbidden, an actor below role or confined to another bot.
func (a Actor) RequireOn(role Role, botID int64) error {
	if !a.Has(role) {
		return models.Refuse(models.CodeForbidden, "This needs the %s role, and yours is %s.", role, a.Role)
	}
	if a.BotID != 0 && a.BotID != botID {
		return models.Refuse(models.CodeForbidden, "This token works only for bot %d.", a.BotID)
	}
	return nil
}
