package account

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
)

func TestSignInForgivesTheSpellingOfAUsernameOnly(t *testing.T) {
	f := setup(t)
	_, err := f.CreateUser(t.Context(), Shell(), NewUser{Username: " Оператор ", Password: "caf\u00e9 au lait", Role: Operator})
	require.NoError(t, err)

	require.Equal(t, accepted, f.try("оПЕРАТОР\t", "cafe\u0301 au lait", home))
	require.Equal(t, models.CodeInvalid, f.try("оператор", "Café au lait", home))
	require.Equal(t, models.CodeInvalid, f.try("оператор", "", home))
	require.Equal(t, models.CodeInvalid, f.try("nobody\x00\xff", "", home))
}

func TestSessionEnds(t *testing.T) {
	for name, end := range map[string]func(fixture, User, string) error{
		"OnSignOut": func(f fixture, u User, session string) error { return f.SignOut(f.t.Context(), u.actor(), session) },
		"OnRemoval": func(f fixture, u User, _ string) error { return f.RemoveUser(f.t.Context(), Shell(), u.ID) },
		"OnReset": func(f fixture, u User, _ string) error {
			return f.ResetPassword(f.t.Context(), Shell(), u.ID, "another password")
		},
		"OnANewRole": func(f fixture, u User, _ string) error {
			_, err := f.ChangeRole(f.t.Context(), Shell(), u.ID, Admin)
			return err
		},
		"OnExpiry": func(f fixture, u User, _ string) error {
			return f.db.With(f.t.Context()).Exec(`UPDATE sessions SET expires_at = now() WHERE user_id = ?`, u.ID).Error
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := setup(t)
			user := f.user("one", Operator)
			f.user("other", Operator)
			session, bystander := f.session("one"), f.session("other")
			require.True(t, f.replica().signedIn(session))

			require.NoError(t, end(f, user, session))

			require.False(t, f.signedIn(session))
			require.True(t, f.signedIn(bystander))
		})
	}
}

func TestChangePasswordLeavesOnlyTheNewSession(t *testing.T) {
	f := setup(t)
	user := f.user("one", Support)
	old := f.session("one")

	_, err := f.ChangePassword(t.Context(), user.actor(), PasswordChange{Current: "a guess", New: "another password", From: Place{Address: home}})
	require.Equal(t, models.Invalid("current_password", "That is not your current password."), err)
	require.True(t, f.signedIn(old))

	fresh, err := f.ChangePassword(t.Context(), user.actor(), PasswordChange{Current: password, New: "another password", From: Place{Address: home}})
	require.NoError(t, err)
	require.False(t, f.signedIn(old))
	require.True(t, f.signedIn(fresh))
	require.Equal(t, models.CodeInvalid, f.try("one", password, home))
	require.Equal(t, accepted, f.try("one", "another password", home))
}

func TestSignInUnderWayDoesNotSurviveAReset(t *testing.T) {
	f := setup(t)
	f.user("one", Support)
	verified, err := f.verify(t.Context(), Attempt{Username: "one", Password: password, From: Place{Address: home}})
	require.NoError(t, err)
	require.NoError(t, f.ResetPassword(t.Context(), Shell(), verified.ID, "another password"))

	_, err = startSession(f.db.With(t.Context()), verified, Place{})

	require.ErrorIs(t, err, errWrongPassword)
}

func TestDatabaseHoldsNoSecret(t *testing.T) {
	f := setup(t)
	link := f.setupToken()
	f.user("one", Admin)
	token, err := f.CreateToken(t.Context(), Shell(), NewToken{Name: "script", Role: Admin})
	require.NoError(t, err)
	secrets := []string{link, password, f.session("one"), token.Secret}
	require.Equal(t, models.CodeInvalid, f.try(password, "", home), "a password typed as the username")

	var rows []string
	require.NoError(t, f.db.Tx(t.Context(), func(tx *gorm.DB) error {
		if err := tx.Exec(`SET LOCAL bytea_output = 'escape'`).Error; err != nil {
			return err
		}
		return tx.Raw(`
			SELECT t::text FROM users t UNION SELECT t::text FROM sessions t UNION SELECT t::text FROM setup_links t
			UNION SELECT t::text FROM api_tokens t UNION SELECT t::text FROM password_attempts t UNION SELECT t::text FROM audit_entries t`).Scan(&rows).Error
	}))

	dump := strings.Join(rows, "\n")
	require.Contains(t, dump, "argon2id")
	for _, secret := range secrets {
		require.NotContains(t, dump, secret)
	}
}

func TestHashingWaitsForAFreeSlot(t *testing.T) {
	t.Parallel()
	busy := newHasher()
	for range hashesAtOnce {
		busy.slots <- struct{}{}
	}
	impatient, cancel := context.WithCancel(t.Context())
	cancel()

	_, err := busy.hash(impatient, password)

	require.Equal(t, models.CodeUnavailable, outcome(err))
}
