package console

import (
	"example.com/sluice/handlers/internal/auditlog"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/standby"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/settings"
)

// Strangers can post to the routes that need no sign-in, so those read little.
const maxSignInBody = 16 << 10

func (h *Handler) accountRoutes() []route.Route {
	return []route.Route{
		route.Get("/setup/:token", route.Anyone, h.setupPage),
		route.Post("/setup/:token", route.Anyone, h.completeSetup).Limit(maxSignInBody).WithoutSeen(nothingSeenNew),
		route.Get("/sign-in", route.Anyone, h.signInPage),
		route.Post("/sign-in", route.Anyone, h.signIn).Limit(maxSignInBody).WithoutSeen(nothingSeenOwn),
		route.Post("/sign-out", account.UseOwnAccount, h.signOut).WithoutSeen(nothingSeenOwn),
		route.Get("/account", account.UseOwnAccount, h.accountPage),
		route.Post("/account", account.UseOwnAccount, h.changeOwnPassword).WithoutSeen(nothingSeenOwn),

		route.Get("/settings/users", account.ManageAccess, h.usersPage),
		route.Post("/settings/users", account.ManageAccess, h.createUser).WithoutSeen(nothingSeenNew),
		route.Get("/settings/users/:id", account.ManageAccess, route.WithID("id", h.userPage)),
		route.Post("/settings/users/:id/role", account.ManageAccess, route.WithID("id", h.changeUserRole)),
		route.Post("/settings/users/:id/password", account.ManageAccess, route.WithID("id", h.resetUserPassword)).WithoutSeen("it replaces whichever password there is"),
		route.Post("/settings/users/:id/remove", account.ManageAccess, route.WithID("id", h.removeUser)),

		route.Get("/settings/tokens", account.ManageAccess, h.tokensPage),
		route.Post("/settings/tokens", account.ManageAccess, h.createToken).WithoutSeen(nothingSeenNew),
		route.Post("/settings/tokens/:id/owner", account.ManageAccess, route.WithID("id", h.handOverToken)),
		route.Post("/settings/tokens/:id/renew", account.ManageAccess, route.WithID("id", h.renewToken)),
		route.Post("/settings/tokens/:id/revoke", account.ManageAccess, route.WithID("id", h.revokeToken)).WithoutSeen("access ends, whatever has changed"),
		route.Get(parts.APIReferenceAddress, route.Anyone, showAPIReference),

		route.Get(settings.StandbyURL, account.ManageInstallation, h.standbyPage),
		route.Post(settings.StandbyURL, account.ManageInstallation, h.goLive).Limit(standby.MaxJournalBytes).Within(standby.GoLiveTimeout),

		route.Get("/settings/audit", account.ReadAuditLog, h.auditPage),
		route.Get("/settings/audit.csv", account.ReadAuditLog, auditlog.Export(h.Accounts)).Within(auditlog.ExportTimeout),
	}
}
