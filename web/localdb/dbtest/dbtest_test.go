package dbtest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

func hasTable(t *testing.T, db *models.DB, name string) bool {
	t.Helper()
	var found bool
	require.NoError(t, db.With(t.Context()).Raw(`SELECT to_regclass(?) IS NOT NULL`, name).Scan(&found).Error)
	return found
}

func TestDatabasesAreMigratedAndApart(t *testing.T) {
	t.Parallel()
	first, second := dbtest.New(t), dbtest.New(t)
	require.NoError(t, first.With(t.Context()).Exec(`CREATE TABLE marks ()`).Error)

	require.True(t, hasTable(t, second, "bots"))
	require.False(t, hasTable(t, second, "marks"))
	require.False(t, hasTable(t, dbtest.Open(t, dbtest.EmptyURL(t)), "bots"))
}

func TestPrivateServerReturnsFromACrashWithItsData(t *testing.T) {
	t.Parallel()
	server := dbtest.NewServer(t)
	db := dbtest.Open(t, server.URL())
	require.NoError(t, db.With(t.Context()).Exec(`CREATE TABLE marks ()`).Error)

	server.Crash()
	require.Error(t, db.Ping(t.Context()))

	server.Restart()
	require.True(t, hasTable(t, dbtest.Open(t, server.URL()), "marks"))
}
