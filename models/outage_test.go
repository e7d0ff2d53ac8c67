package models_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

func TestOutageIsToldFromARequestsOwnFault(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]models.Outage{
		"53100": models.DiskFull, "25006": models.ReadOnly,
		"08006": models.Unreachable, "57P01": models.Unreachable, "57P03": models.Unreachable, "53300": models.Unreachable,
		"57014": "", "40P01": "", "23505": "",
	} {
		assert.Equal(t, want, models.OutageOf(fmt.Errorf("save: %w", &pgconn.PgError{Code: code})), code)
	}
	_, err := pgconn.Connect(t.Context(), "postgres:///made_up?host="+url.QueryEscape(t.TempDir()))
	assert.Equal(t, models.Unreachable, models.OutageOf(err), "no server listens there")
}

func TestConnectionThatStaysReadOnlyIsNotUsedAgain(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t).With(t.Context())
	require.NoError(t, db.Exec(`SET default_transaction_read_only = on`).Error)
	require.Equal(t, models.ReadOnly, models.OutageOf(db.Exec(`DELETE FROM sessions`).Error))
	require.NoError(t, db.Exec(`DELETE FROM sessions`).Error)
}

func TestDiskIsTriedOnlyWhileItIsKnownToBeFull(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t)
	require.NoError(t, db.With(t.Context()).Exec(`
		DO $$ BEGIN
			CREATE FUNCTION no_room() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
			CREATE EVENT TRIGGER no_room ON ddl_command_start EXECUTE FUNCTION no_room();
		END $$`).Error)
	require.NoError(t, db.RetryDisk(t.Context()))

	require.Error(t, db.With(t.Context()).Exec(`CREATE TABLE made_up ()`).Error)
	assert.Equal(t, models.DiskFull, models.OutageOf(db.RetryDisk(t.Context())))
}
