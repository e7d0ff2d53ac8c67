package settings

import (
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"example.com/sluice/models/account"
	"example.com/sluice/views/ui"
)

var roleOptions = []ui.Option{
	{Value: string(account.Support), Label: "Support", Help: "Reads broadcasts and their results. Looks up and unsubscribes one chat at a time."},
	{Value: string(account.Operator), Label: "Operator", Help: "Writes, launches, pauses and reviews broadcasts. Imports and exports subscribers."},
	{Value: string(account.Admin), Label: "Admin", Help: "Does all that an operator does. Manages bots, users and tokens, and reads the audit log."},
}

var roleTones = map[account.Role]ui.Tone{account.Operator: ui.Info, account.Admin: ui.Special}

func roleOption(role account.Role) ui.Option {
	return roleOptions[slices.IndexFunc(roleOptions, func(o ui.Option) bool { return o.Value == string(role) })]
}

func roleBadge(role account.Role) templ.Component {
	return ui.Badge(roleTones[role], roleOption(role).Label)
}

func roleField(role account.Role) templ.Component {
	return ui.Radios(ui.Field{Name: "role", Label: "Role", Value: string(role), Required: true}, roleOptions)
}

// heirOptions are the users who could take a token on.
func heirOptions(token account.Token, users []account.User, labelPrefix string) (options []ui.Option) {
	for _, user := range users {
		if user.CanOwn(token.Role) && (token.OwnerID == nil || *token.OwnerID != user.ID) {
			options = append(options, ui.Option{Value: strconv.FormatInt(user.ID, 10), Label: labelPrefix + user.Username})
		}
	}
	return options
}
