package account

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
)

const elsewhere = "198.51.100.1"

// guess records a wrong password without the cost of hashing one.
func (f fixture) guess(username, address string) {
	f.t.Helper()
	require.NoError(f.t, f.db.Tx(f.t.Context(), newAttemptSource(username, address).spend))
}

func TestGuessesAtOnceOnSeveralReplicasShareOneLimit(t *testing.T) {
	f := setup(t)
	f.user("one", Admin)
	f.slowDown("INSERT", "password_attempts")

	outcomes := atOnce(9, func(int) models.Code { return f.replica().try("one", "a guess", home) })

	require.Equal(t, map[models.Code]int{models.CodeInvalid: 5, models.CodeThrottled: 4}, outcomes)
	require.Equal(t, models.CodeThrottled, f.try("ONE", password, home), "the right password must not be told from a wrong one")
	require.Equal(t, accepted, f.try("one", password, elsewhere), "one stranger must not lock the owner out")
}

func TestThrottleSaysHowLongAndThenLifts(t *testing.T) {
	f := setup(t)
	f.user("one", Admin)
	for range attemptsPerPair {
		f.guess("one", home)
	}
	f.exec(`UPDATE password_attempts SET at = now() - interval '10 minutes'`)
	_, err := f.SignIn(t.Context(), Attempt{Username: "one", Password: password, Address: home})
	require.EqualError(t, err, "Too many wrong passwords. Try again in 5 min.")

	f.exec(`UPDATE password_attempts SET at = now() - interval '15 minutes'`)
	require.Equal(t, accepted, f.try("one", password, home))
}

func TestRightPasswordForgivesEarlierTypos(t *testing.T) {
	f := setup(t)
	f.user("one", Admin)
	for range 2 {
		for range attemptsPerPair - 1 {
			f.guess("one", home)
		}
		require.Equal(t, accepted, f.try("one", password, home))
	}
}

func TestGuessesFromManyAddressesAreThrottledUntilAReset(t *testing.T) {
	f := setup(t)
	user := f.user("one", Admin)
	for i := range attemptsPerUsername {
		f.guess("one", fmt.Sprint("203.0.113.", i))
	}
	require.Equal(t, models.CodeThrottled, f.try("one", password, home))

	require.NoError(t, f.ResetPassword(t.Context(), Shell(), user.ID, password))
	require.Equal(t, accepted, f.try("one", password, home))
}

func TestGuessesAtManyUsernamesFromOneNetworkAreThrottled(t *testing.T) {
	f := setup(t)
	f.user("one", Admin)
	for i := range attemptsPerAddress {
		f.guess(fmt.Sprint("user", i), fmt.Sprint("2001:db8::", i+1))
	}
	require.Equal(t, models.CodeThrottled, f.try("one", password, "2001:db8::ffff"))
	require.Equal(t, accepted, f.try("one", password, "2001:db8:0:1::1"))
}
