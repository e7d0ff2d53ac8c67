package account

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

func assertRefusedEverywhere(t *testing.T, actor Actor, permission Permission) {
	t.Helper()
	assert.False(t, actor.Can(permission))
	bots, listErr := actor.PermittedBots(permission)
	assert.False(t, bots.Contains(1))
	for _, err := range []error{listErr, actor.RequirePermission(permission), actor.RequireOnBot(permission, 1), actor.RequireOnInstallation(permission)} {
		assert.Equal(t, models.CodeForbidden, outcome(err), "%q as %q", permission, actor.Role)
	}
}

func TestUnknownPermissionRefusesEveryone(t *testing.T) {
	t.Parallel()
	for _, role := range []Role{Support, Operator, Admin, "", "owner"} {
		for _, permission := range []Permission{"", "made.up", "admin"} {
			assertRefusedEverywhere(t, Actor{Role: role, Bots: AllBots()}, permission)
		}
	}
}

func TestUnknownRoleAndZeroActorHaveNoPermission(t *testing.T) {
	t.Parallel()
	for _, permission := range adminPermissions {
		assertRefusedEverywhere(t, Actor{}, permission)
		assertRefusedEverywhere(t, Actor{Role: "owner", Bots: AllBots()}, permission)
	}
	assert.False(t, User{Role: Admin}.CanOwn("owner"))
	assert.False(t, User{Role: "owner"}.CanOwn(Support))
}

func TestRefusalNamesTheLeastRoleOrTheTokensBot(t *testing.T) {
	t.Parallel()
	actor := Actor{Role: Support, Bots: OnlyBots(7)}
	require.ErrorContains(t, actor.RequireOnBot(LaunchBroadcasts, 8), "This needs the operator role, and yours is support.")
	require.ErrorContains(t, actor.RequireOnBot(ReadReports, 8), "This token works only for bot 7.")
}

func TestChecksAndQueriesKeepToTheActorsBots(t *testing.T) {
	f := setup(t)
	for name, c := range map[string]struct {
		bots         BotSet
		reached      []int64
		installation bool
	}{
		"zero value": {},
		"empty":      {bots: OnlyBots()},
		"bot zero":   {bots: OnlyBots(0)},
		"one":        {bots: OnlyBots(2), reached: []int64{2}},
		"two":        {bots: OnlyBots(3, 1), reached: []int64{1, 3}},
		"all":        {bots: AllBots(), reached: []int64{1, 2, 3}, installation: true},
	} {
		actor := Actor{Role: Admin, Bots: c.bots}
		assert.Equal(t, c.installation, actor.RequireOnInstallation(ManageAccess) == nil, name)

		var admitted, listed []int64
		for _, id := range []int64{1, 2, 3} {
			if actor.RequireOnBot(ManageBots, id) == nil {
				admitted = append(admitted, id)
			}
		}
		assert.Equal(t, c.reached, admitted, name)

		permitted, err := actor.PermittedBots(SeeBots)
		require.NoError(t, err)
		require.NoError(t, f.db.With(t.Context()).Raw(`SELECT id FROM generate_series(1, 3) b (id) WHERE ?`, permitted.Condition("b.id")).Scan(&listed).Error)
		assert.ElementsMatch(t, c.reached, listed, name)
	}
}
