package account

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

const (
	password = "a made-up password"
	home     = "192.0.2.1"
)

type fixture struct {
	*Store
	t *testing.T
}

func setup(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	return fixture{NewStore(dbtest.New(t)), t}
}

// replica shares nothing with f but the database.
func (f fixture) replica() fixture { return fixture{NewStore(f.db), f.t} }

func (f fixture) user(name string, role Role) User {
	f.t.Helper()
	user, err := f.CreateUser(f.t.Context(), Shell(), NewUser{Username: name, Password: password, Role: role})
	require.NoError(f.t, err)
	return user
}

func (f fixture) try(name, password, address string) models.Code {
	_, err := f.SignIn(f.t.Context(), Attempt{Username: name, Password: password, From: Place{Address: address}})
	return outcome(err)
}

func (f fixture) session(name string) string {
	f.t.Helper()
	session, err := f.SignIn(f.t.Context(), Attempt{Username: name, Password: password, From: Place{Address: home}})
	require.NoError(f.t, err)
	return session
}

func (f fixture) signedIn(session string) bool {
	f.t.Helper()
	_, err := f.SessionActor(f.t.Context(), session)
	require.Contains(f.t, []models.Code{accepted, models.CodeUnauthorized}, outcome(err))
	return err == nil
}

func (f fixture) exec(sql string, values ...any) {
	f.t.Helper()
	require.NoError(f.t, f.db.With(f.t.Context()).Exec(sql, values...).Error)
}

const accepted models.Code = "accepted"

// outcome tells success from a fault, which models.CodeOf does not.
func outcome(err error) models.Code {
	switch code := models.CodeOf(err); {
	case err == nil:
		return accepted
	case code == "":
		return models.Code(err.Error())
	default:
		return code
	}
}

// atOnce runs work n times together, and counts the outcomes.
func atOnce(n int, work func(i int) models.Code) map[models.Code]int {
	codes := make([]models.Code, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { codes[i] = work(i) })
	}
	group.Wait()
	counts := map[models.Code]int{}
	for _, code := range codes {
		counts[code]++
	}
	return counts
}

// slowDown makes each such write to a table take long enough for racing transactions to overlap.
func (f fixture) slowDown(write, table string) {
	f.exec(`CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.15); RETURN NULL; END'`)
	f.exec(`CREATE TRIGGER dawdle AFTER ` + write + ` ON ` + table + ` EXECUTE FUNCTION dawdle()`)
}
