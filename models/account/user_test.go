package account

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

func TestCreateUserNamesTheFieldAtFault(t *testing.T) {
	f := setup(t)
	f.user("taken", Support)
	for _, test := range []struct {
		input NewUser
		field string
	}{
		{NewUser{" ", password, Admin}, "username"},
		{NewUser{"TAKEN", password, Admin}, "username"},
		{NewUser{"taken\u200b", password, Admin}, "username"},
		{NewUser{strings.Repeat("n", 101), password, Admin}, "username"},
		{NewUser{"new", "девять-бу", Admin}, "password"},
		{NewUser{"new", strings.Repeat("p", 257), Admin}, "password"},
		{NewUser{"new", password, "owner"}, "role"},
		{NewUser{"new", password, ""}, "role"},
	} {
		_, err := f.CreateUser(t.Context(), Shell(), test.input)
		var refusal *models.Error
		require.ErrorAs(t, err, &refusal, "%+v", test.input)
		assert.Equal(t, test.field, refusal.Field, "%+v", test.input)
	}
}

func TestLastAdminStays(t *testing.T) {
	f := setup(t)
	admin := f.user("admin", Admin)
	f.user("operator", Operator)

	require.Equal(t, models.CodeConflict, outcome(f.RemoveUser(t.Context(), Shell(), admin.ID)))
	_, err := f.ChangeRole(t.Context(), Shell(), admin.ID, Operator)
	require.Equal(t, models.CodeConflict, outcome(err))
	_, err = f.ChangeRole(t.Context(), Shell(), admin.ID, Admin)
	require.NoError(t, err)
}

func TestTwoAdminsCannotRemoveEachOther(t *testing.T) {
	f := setup(t)
	admins := []User{f.user("one", Admin), f.user("other", Admin)}
	f.slowDown("DELETE", "users")

	outcomes := atOnce(2, func(i int) models.Code {
		return outcome(f.RemoveUser(t.Context(), admins[i].actor(), admins[1-i].ID))
	})

	require.Equal(t, map[models.Code]int{accepted: 1, models.CodeConflict: 1}, outcomes)
}

func TestOnlyAnAdminOfEveryBotManagesAccounts(t *testing.T) {
	f := setup(t)
	ctx, id := t.Context(), f.user("one", Support).ID
	second := func(_ any, err error) error { return err }
	for _, actor := range []Actor{{}, {Role: Support, Bots: AllBots()}, {Role: Operator, Bots: AllBots()}, {Role: Admin, Bots: OnlyBots(1)}} {
		for name, err := range map[string]error{
			"CreateUser":     second(f.CreateUser(ctx, actor, NewUser{"new", password, Admin})),
			"Users":          second(f.Users(ctx, actor, models.PageRequest{})),
			"User":           second(f.User(ctx, actor, id)),
			"FindUser":       second(f.FindUser(ctx, actor, "one")),
			"ChangeRole":     second(f.ChangeRole(ctx, actor, id, Admin)),
			"ResetPassword":  f.ResetPassword(ctx, actor, id, password),
			"RemoveUser":     f.RemoveUser(ctx, actor, id),
			"CreateToken":    second(f.CreateToken(ctx, actor, NewToken{Name: "new", Role: Admin})),
			"Tokens":         second(f.Tokens(ctx, actor, models.PageRequest{})),
			"RevokeToken":    f.RevokeToken(ctx, actor, 1),
			"AuditLog":       second(f.AuditLog(ctx, actor, AuditFilter{}, models.PageRequest{})),
			"ExportAuditLog": second(f.ExportAuditLog(ctx, actor, AuditFilter{}, models.PageRequest{})),
		} {
			assert.Equal(t, models.CodeForbidden, outcome(err), "%s by %+v", name, actor)
		}
	}
}
