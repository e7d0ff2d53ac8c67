// Package account holds users, sign-in, API tokens, roles, permissions and the audit log.
package account

import "example.com/sluice/models"

// Via is the interface that an actor used.
type Via string

// The interfaces.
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
	// Bots is where the role applies.
	Bots BotSet
	// Seen is what the actor was shown. A use case refuses if the record that it has locked has changed since.
	Seen models.Seen
}

// Sluice is the actor of background work.
func Sluice() Actor { return Actor{Name: "Sluice", Role: Admin, Via: ViaSluice, Bots: AllBots()} }

// Shell is the actor of a command. Whoever can run one has access to the database anyway.
func Shell() Actor { return Actor{Name: "Shell", Role: Admin, Via: ViaShell, Bots: AllBots()} }

// Anonymous reports whether nobody has signed in or shown a token.
func (a Actor) Anonymous() bool { return a.Role == "" }

// Can reports whether the actor has the permission, on whichever bots are theirs.
func (a Actor) Can(permission Permission) bool { return a.Role.Grants(permission) }

// RequirePermission refuses, as CodeForbidden, an actor without the permission. It checks
// no bot: it is for refusing early, before the bot is known and RequireOnBot can be asked.
func (a Actor) RequirePermission(permission Permission) error {
	if a.Can(permission) {
		return nil
	}
	needed, found := leastRoleWith(permission)
	if !found {
		return models.Refuse(models.CodeForbidden, "No role has the permission %q.", permission)
	}
	return models.Refuse(models.CodeForbidden, "This needs the %s role, and yours is %s.", needed.Label(), a.Role.Label())
}

// RequireOnInstallation guards what belongs to no one bot. It refuses, as
// CodeForbidden, an actor without the permission or confined to some bots.
func (a Actor) RequireOnInstallation(permission Permission) error {
	if err := a.RequirePermission(permission); err != nil {
		return err
	}
	if !a.Bots.all {
		return a.refuseAsConfined()
	}
	return nil
}

// RequireOnBot refuses, as CodeForbidden, an actor without the permission or confined to other bots.
func (a Actor) RequireOnBot(permission Permission, botID int64) error {
	if err := a.RequirePermission(permission); err != nil {
		return err
	}
	if !a.Bots.Contains(botID) {
		return a.refuseAsConfined()
	}
	return nil
}

// PermittedBots guards a list. It refuses, as CodeForbidden, an actor without
// the permission, and returns the bots that the list must keep to.
func (a Actor) PermittedBots(permission Permission) (BotSet, error) {
	if err := a.RequirePermission(permission); err != nil {
		return BotSet{}, err
	}
	return a.Bots, nil
}

func (a Actor) refuseAsConfined() error {
	if botID, ok := a.Bots.Single(); ok {
		return models.Refuse(models.CodeForbidden, "This token works only for bot %d.", botID)
	}
	return models.Refuse(models.CodeForbidden, "This reaches beyond the bots that you have access to.")
}
