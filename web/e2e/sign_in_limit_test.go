package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSignInLimitFollowsOnlyTrustedProxies(t *testing.T) {
	t.Parallel()
	// Each chain is X-Forwarded-For as it arrives from loopback, with a number that varies.
	for name, test := range map[string]struct {
		trusted, chain string
		oneClient      bool
	}{
		"PrivateHopIsNotBelieved": {"", "198.51.100.%d, 10.0.0.5", true},
		"NamedHopIsBelieved":      {"192.168.0.1, 10.0.0.0/8", "198.51.100.%d, 10.0.0.5", false},
		"PortsDoNotMergeClients":  {"", "198.51.100.%d:50000", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := newSite(t, "SLUICE_TRUSTED_PROXIES="+test.trusted).serve()
			for i := range 5 {
				require.Equal(t, http.StatusUnprocessableEntity, server.visitor().from(fmt.Sprintf(test.chain, i)).tryPassword("made-up", "a guess"))
			}
			sixth := server.visitor().from(fmt.Sprintf(test.chain, 5)).tryPassword("made-up", "a guess")
			require.Equal(t, test.oneClient, sixth == http.StatusTooManyRequests, "status %d", sixth)
		})
	}
}

func TestGuessingAtAnAccountIsSlowedAndItsOwnerGetsIn(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	owner := server.newAdmin("made-up")
	guess := func(address string) int { return server.visitor().from(address).tryPassword("made-up", "a guess") }

	for range 5 {
		guess("203.0.113.1")
	}
	require.Equal(t, http.StatusTooManyRequests, guess("203.0.113.1"))
	require.Equal(t, http.StatusSeeOther, owner.from("203.0.113.1").tryPassword("made-up", testPassword), "in their own browser, beside the guesser")

	site.backstage().exec(`
		INSERT INTO password_attempts (address, username_hash, at)
		SELECT '203.0.113.' || n, sha256('made-up'), now() - interval '1 minute' FROM generate_series(2, 50) n`)
	require.Equal(t, http.StatusTooManyRequests, guess("203.0.113.99"))
	site.backstage().exec(`UPDATE password_attempts SET at = now() - interval '1 minute'`)
	require.Equal(t, http.StatusSeeOther, server.visitor().from("198.51.100.1").tryPassword("made-up", testPassword), "from a place that is new")
}

func TestOnlyWrongPasswordsCountAndAResetLiftsTheLimit(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	site.typing(testPassword).output("user", "create", "--username", "made-up", "--role", "admin")

	t.Run("RightPasswordsAtOnce", func(t *testing.T) {
		statuses := make([]int, 12)
		var all sync.WaitGroup
		for i := range statuses {
			all.Go(func() { statuses[i] = server.visitor().tryPassword("made-up", testPassword) })
		}
		all.Wait()
		require.Equal(t, slices.Repeat([]int{http.StatusSeeOther}, len(statuses)), statuses)
	})
	t.Run("AttemptsThatWereNeverChecked", func(t *testing.T) {
		stage := site.backstage()
		stage.exec(`DELETE FROM password_attempts`)
		hash := query[string](stage, `SELECT password_hash FROM users`)
		stage.exec(`UPDATE users SET password_hash = 'damaged'`)
		for range 5 {
			require.Equal(t, http.StatusInternalServerError, server.visitor().tryPassword("made-up", testPassword))
		}
		stage.exec(`UPDATE users SET password_hash = ?`, hash)
		require.Equal(t, http.StatusSeeOther, server.visitor().tryPassword("made-up", testPassword))
	})
	t.Run("ResetAfterGuessesAtOtherUsernames", func(t *testing.T) {
		site.backstage().exec(`
			INSERT INTO password_attempts (address, username_hash) SELECT '127.0.0.1', sha256(n::text::bytea) FROM generate_series(1, 50) n`)
		require.Equal(t, http.StatusTooManyRequests, server.visitor().tryPassword("made-up", testPassword))
		site.typing(testPassword).output("user", "reset-password", "--username", "made-up")
		require.Equal(t, http.StatusSeeOther, server.visitor().tryPassword("made-up", testPassword))
		require.Equal(t, http.StatusTooManyRequests, server.visitor().tryPassword("another", "a guess"), "the limit is lifted for that user alone")
	})
}
