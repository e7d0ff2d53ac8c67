package parts

import (
	"fmt"

	"github.com/a-h/templ"

	"example.com/sluice/models/account"
	"example.com/sluice/views/ui"
)

// UsernameField asks for a username, and takes the focus.
func UsernameField(help, autocomplete string) ui.Field {
	return ui.Field{
		Name: "username", Label: "Username", Help: help, Required: true,
		Attrs: templ.Attributes{"autocomplete": autocomplete, "autocapitalize": "none", "spellcheck": "false", "autofocus": true},
	}
}

// NewPasswordField asks for a password that is being chosen.
func NewPasswordField(label string) ui.Field {
	return ui.Field{
		Name: "password", Label: label, Type: "password", Required: true,
		Help:  fmt.Sprintf("At least %d characters. A few unrelated words make a good one.", account.MinPasswordLength),
		Attrs: templ.Attributes{"autocomplete": "new-password", "minlength": account.MinPasswordLength},
	}
}
