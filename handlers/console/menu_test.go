package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/account"
)

func TestDeliveryLeadsEachRoleToTheTabsThatItMayOpen(t *testing.T) {
	app, _ := startWithIdleBots(t)
	for role, want := range map[account.Role]struct{ lands, tabs string }{
		account.Support:  {"/lookup", "Look up Failures"},
		account.Operator: {"/review", "Review Look up Failures"},
	} {
		page := app.SignIn(role).Get("/failures")
		assert.Equal(t, "Delivery", page.Text(".rail-nav [aria-current]"), role)
		assert.Equal(t, want.lands, page.Find(".rail-nav [aria-current]").AttrOr("href", ""), role)
		assert.Equal(t, want.tabs, page.Text(".tabs"), role)
		assert.Equal(t, "Failures", page.Text(".tabs [aria-current]"), role)
	}
}
