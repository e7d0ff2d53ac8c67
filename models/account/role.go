package account

import (
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Role is a named set of permissions, which a user or a token has.
type Role string

// The roles, from least to most.
const (
	Support  Role = "support"
	Operator Role = "operator"
	Admin    Role = "admin"
)

var (
	supportPermissions = []Permission{UseOwnAccount, SeeBots, ReadReports, LookUpChats, UnsubscribeChats, ReadInbox, AnswerInbox}

	operatorPermissions = slices.Concat(supportPermissions, []Permission{
		ReadAudiences, EditAudiences,
		DraftBroadcasts, ApproveBroadcasts, LaunchBroadcasts, AmendBroadcasts, ReviewDeliveries, SendDirectMessages,
		ListSubscribers, ExportSubscribers, EditSubscribers, EraseSubscribers, ForwardUpdates,
		InspectBots, UseSandbox,
	})

	adminPermissions = slices.Concat(operatorPermissions, []Permission{
		ManageBots, ManageAccess, ManageAlerts, ReadAuditLog, ManageInstallation,
	})
)

// roles says what each role may do. The least comes first, since a refusal names the first that would do.
var roles = []struct {
	role        Role
	permissions []Permission
}{
	{Support, supportPermissions},
	{Operator, operatorPermissions},
	{Admin, adminPermissions},
}

// permissions returns none for an unknown role.
func (r Role) permissions() []Permission {
	for _, row := range roles {
		if row.role == r {
			return row.permissions
		}
	}
	return nil
}

// Grants reports whether the role has the permission.
func (r Role) Grants(permission Permission) bool { return slices.Contains(r.permissions(), permission) }

// includes reports whether r grants all that other does. No role includes an unknown one.
func (r Role) includes(other Role) bool {
	for _, permission := range other.permissions() {
		if !r.Grants(permission) {
			return false
		}
	}
	return other.known()
}

// included returns the roles that r includes, itself too.
func (r Role) included() (included []Role) {
	for _, row := range roles {
		if r.includes(row.role) {
			included = append(included, row.role)
		}
	}
	return included
}

func (r Role) known() bool { return len(r.permissions()) > 0 }

func (r Role) validate() error {
	if !r.known() {
		return models.Invalid("role", "The role must be support, operator or admin.")
	}
	return nil
}

func leastRoleWith(permission Permission) (role Role, found bool) {
	for _, row := range roles {
		if row.role.Grants(permission) {
			return row.role, true
		}
	}
	return "", false
}

// Label is the role's name as people read it.
func (r Role) Label() i18n.Text {
	switch r {
	case Support:
		return i18n.T("support")
	case Operator:
		return i18n.T("operator")
	case Admin:
		return i18n.T("admin")
	}
	return i18n.Verbatim(string(r))
}
