package settings

import (
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"context"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/ui"
)

func roleOptions(ctx context.Context) []ui.Option {
	return []ui.Option{
		{Value: string(account.Support), Label: ui.T(ctx, "Support"), Help: ui.T(ctx, "Reads broadcasts and their results. Looks up and unsubscribes one chat at a time.")},
		{Value: string(account.Operator), Label: ui.T(ctx, "Operator"), Help: ui.T(ctx, "Writes, launches, pauses and reviews broadcasts. Imports and exports subscribers.")},
		{Value: string(account.Admin), Label: ui.T(ctx, "Admin"), Help: ui.T(ctx, "Does all that an operator does. Manages bots, users and tokens, and reads the audit log.")},
	}
}

var roleTones = map[account.Role]ui.Tone{account.Operator: ui.Info, account.Admin: ui.Special}

func roleOption(ctx context.Context, role account.Role) ui.Option {
	options := roleOptions(ctx)
	return options[slices.IndexFunc(options, func(o ui.Option) bool { return o.Value == string(role) })]
}

func roleBadge(ctx context.Context, role account.Role) templ.Component {
	return ui.Badge(roleTones[role], roleOption(ctx, role).Label)
}

func roleField(ctx context.Context, role account.Role) templ.Component {
	return ui.Radios(ui.Field{Name: "role", Label: ui.T(ctx, "Role"), Value: string(role), Required: true}, roleOptions(ctx))
}

// describeToken gives a token's role and the end of its secret.
func describeToken(token account.Token) i18n.Text {
	switch token.Role {
	case account.Support:
		return i18n.T("Support token that ends in %s.", token.Hint)
	case account.Operator:
		return i18n.T("Operator token that ends in %s.", token.Hint)
	case account.Admin:
		return i18n.T("Admin token that ends in %s.", token.Hint)
	}
	return i18n.Text{}
}

// ownerOptions are the users who could become a token's owner.
func ownerOptions(token account.Token, users []account.User) (options []ui.Option) {
	for _, user := range users {
		if user.CanOwn(token.Role) && (token.OwnerID == nil || *token.OwnerID != user.ID) {
			options = append(options, ui.Option{Value: strconv.FormatInt(user.ID, 10), Label: user.Username})
		}
	}
	return options
}

// handoverOptions offers to leave a token's owner unchanged, or to hand it over to another user.
func handoverOptions(ctx context.Context, token account.Token, users []account.User, unchanged string) []ui.Option {
	options := []ui.Option{{Label: unchanged}}
	for _, owner := range ownerOptions(token, users) {
		options = append(options, ui.Option{Value: owner.Value, Label: ui.T(ctx, "Hand it over to %s", owner.Label)})
	}
	return options
}
