package account

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

func (f fixture) setupToken() string {
	token, err := f.SetupToken(f.t.Context())
	require.NoError(f.t, err)
	return token
}

func TestLinkUsedOnSeveralReplicasMakesOneAdmin(t *testing.T) {
	f := setup(t)
	f.slowDown("INSERT", "users")
	token := f.setupToken()
	// Without links to delete, only the lock on users keeps the transactions apart.
	f.exec(`CREATE RULE kept AS ON DELETE TO setup_links DO INSTEAD NOTHING`)

	outcomes := atOnce(3, func(i int) models.Code {
		_, err := f.replica().CompleteSetup(t.Context(), token, Attempt{Username: fmt.Sprint("admin", i), Password: password})
		return outcome(err)
	})

	require.Equal(t, map[models.Code]int{accepted: 1, models.CodeNotFound: 2}, outcomes)
	require.Empty(t, f.setupToken())
}

func TestSetupLinkSurvivesARefusedForm(t *testing.T) {
	f := setup(t)
	token := f.setupToken()
	_, err := f.CompleteSetup(t.Context(), token, Attempt{Username: "first", Password: "short"})
	require.Equal(t, models.CodeInvalid, outcome(err))

	session, err := f.CompleteSetup(t.Context(), token, Attempt{Username: "first", Password: password})
	require.NoError(t, err)
	actor, err := f.SessionActor(t.Context(), session)
	require.NoError(t, err)
	require.Equal(t, Actor{Name: "first", Role: Admin, Via: ViaConsole, UserID: 1, Bots: AllBots()}, actor)
}

func TestSetupLinkIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(fixture){
		"WhenUnknown":             func(f fixture) { f.exec(`UPDATE setup_links SET secret_hash = 'other'`) },
		"WhenExpired":             func(f fixture) { f.exec(`UPDATE setup_links SET expires_at = now()`) },
		"WhenANewerOneWasPrinted": func(f fixture) { f.replica().setupToken() },
		"WhenABotExists":          func(f fixture) { f.bot() },
		"WhenTheShellMadeTheUser": func(f fixture) { f.user("shell", Admin) },
	} {
		t.Run(name, func(t *testing.T) {
			f := setup(t)
			token := f.setupToken()
			spoil(f)
			_, err := f.CompleteSetup(t.Context(), token, Attempt{Username: "late", Password: password})
			require.Equal(t, models.CodeNotFound, outcome(err))
		})
	}
}
