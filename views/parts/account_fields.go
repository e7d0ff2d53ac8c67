package parts

import (
	"context"

	"github.com/a-h/templ"

	"example.com/sluice/models/account"
	"example.com/sluice/views/ui"
)

// UsernameField asks for a username, and takes the focus.
func UsernameField(ctx context.Context, help, autocomplete string) ui.Field {
	return ui.Field{
		Name: "username", Label: ui.T(ctx, "Username"), Help: help, Required: true,
		Attrs: templ.Attributes{"autocomplete": autocomplete, "autocapitalize": "none", "spellcheck": "false", "autofocus": true},
	}
}

// NewPasswordField asks for a password that is being chosen.
func NewPasswordField(ctx context.Context, label string) ui.Field {
	return ui.Field{
		Name: "password", Label: label, Type: "password", Required: true,
		Help:  ui.N(ctx, account.MinPasswordLength, "At least %d character. A few unrelated words make a good one.", "At least %d characters. A few unrelated words make a good one."),
		Attrs: templ.Attributes{"autocomplete": "new-password", "minlength": account.MinPasswordLength},
	}
}
