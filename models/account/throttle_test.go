package account

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
)

const elsewhere = "198.51.100.1"

// guess records a wrong password without the cost of hashing one.
func (f fixture) guess(username, address string) {
	f.t.Helper()
	f.exec(`INSERT INTO password_attempts (address, username_hash) VALUES (?, ?)`, Place{Address: address}.network(), digest(username))
}

// turnAt asks for a turn at the password of "one", and does not wait for it.
func (f fixture) turnAt(from Place) (t turn, err error) {
	err = f.db.Tx(f.t.Context(), func(tx *gorm.DB) error {
		t, err = takeTurn(tx, "one", from)
		return err
	})
	return t, err
}

// crowd guesses from ever new addresses until no turn is left, and returns how many it got.
func (f fixture) crowd() int {
	f.t.Helper()
	for i := range 200 {
		turn, err := f.turnAt(Place{Address: fmt.Sprint("203.0.113.", i)})
		if err != nil {
			require.ErrorIs(f.t, err, errNoTurn)
			return i
		}
		require.NotEmpty(f.t, models.CodeOf(turn.recordWrong(f.db.With(f.t.Context()))))
	}
	f.t.Fatal("guesses from many addresses were never refused")
	return 0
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
	_, err := f.SignIn(t.Context(), Attempt{Username: "one", Password: password, From: Place{Address: home}})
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

func TestGuessesFromManyAddressesSlowANewPlaceButLetItsOwnerIn(t *testing.T) {
	f := setup(t)
	f.user("one", Admin)
	for i := range freeAttempts {
		f.guess("one", fmt.Sprint("203.0.113.", i))
	}
	f.exec(`UPDATE password_attempts SET at = now()`)

	require.Equal(t, models.CodeThrottled, f.try("one", "a guess", elsewhere))
	require.Equal(t, accepted, f.try("one", password, home))
}

func TestPasswordIsNotCheckedBeforeItsTurn(t *testing.T) {
	f := setup(t)
	f.user("one", Admin)
	for i := range freeAttempts {
		f.guess("one", fmt.Sprint("203.0.113.", i))
	}
	start := time.Now()
	f.exec(`UPDATE password_attempts SET at = now() + interval '1 second'`)

	require.Equal(t, accepted, f.try("one", password, home))
	require.GreaterOrEqual(t, time.Since(start), time.Second+freeAttempts*gapPerAttempt)
}

func TestCrowdOfGuessersDoesNotDelayAKnownPlaceUntilAReset(t *testing.T) {
	f := setup(t)
	user := f.user("one", Admin)
	_, err := f.SignIn(t.Context(), Attempt{Username: "one", Password: password, From: Place{Address: home, Browser: "made-up"}})
	require.NoError(t, err)
	require.Less(t, f.crowd(), 50)

	known := []Place{{Address: home}, {Address: elsewhere, Browser: "made-up"}}
	for _, place := range known {
		turn, err := f.turnAt(place)
		require.NoError(t, err)
		require.Zero(t, turn.wait, place)
	}

	require.NoError(t, f.ResetPassword(t.Context(), Shell(), user.ID, password))
	require.GreaterOrEqual(t, f.crowd(), freeAttempts, "a reset clears the count")
	for _, place := range known {
		turn, err := f.turnAt(place)
		require.True(t, turn.slowed || err != nil, "a place outlived the password: %v", place)
	}
}

func TestKnownBrowserHasAttemptsOfItsOwnAtASharedAddress(t *testing.T) {
	f := setup(t)
	f.user("one", Admin)
	signIn := func(browser, password string) models.Code {
		_, err := f.SignIn(t.Context(), Attempt{Username: "one", Password: password, From: Place{Address: home, Browser: browser}})
		return outcome(err)
	}
	require.Equal(t, accepted, signIn("the owner's", password))
	for range attemptsPerAddress {
		f.guess("one", home)
	}
	require.Equal(t, models.CodeThrottled, signIn("a stranger's", password))
	require.Equal(t, accepted, signIn("the owner's", password))

	for range attemptsPerPair {
		require.Equal(t, models.CodeInvalid, signIn("the owner's", "a guess"))
	}
	require.Equal(t, models.CodeThrottled, signIn("the owner's", password))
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

func TestRightPasswordsAtOnceFromManyNewPlacesTakeNoTurns(t *testing.T) {
	f := setup(t)
	f.user("one", Admin)
	var turns []turn
	for i := range freeAttempts {
		turn, err := f.turnAt(Place{Address: fmt.Sprint("203.0.113.", i)})
		require.NoError(t, err)
		turns = append(turns, turn)
	}
	_, err := f.turnAt(Place{Address: elsewhere})
	require.ErrorIs(t, err, errOthersPending)

	require.NoError(t, turns[0].recordRight(f.db.With(t.Context())))
	next, err := f.turnAt(Place{Address: elsewhere})
	require.NoError(t, err)
	require.False(t, next.slowed)
}

func TestAttemptsThatADeadProcessLeftCountAgainstNobody(t *testing.T) {
	f := setup(t)
	f.user("one", Admin)
	for range attemptsPerPair {
		_, err := f.turnAt(Place{Address: home})
		require.NoError(t, err)
	}
	f.exec(`UPDATE password_attempts SET at = now() - make_interval(secs => ?)`, pendingTimeout.Seconds())
	require.Equal(t, accepted, f.try("one", password, home))
}
