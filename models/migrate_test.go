package models_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

func TestMigrationsWithinATransactionAreRolledBackWithIt(t *testing.T) {
	t.Parallel()
	db := dbtest.Open(t, dbtest.EmptyURL(t))
	errLater := errors.New("a later step failed")

	err := db.Tx(t.Context(), func(tx *gorm.DB) error {
		for _, version := range []int64{1, 1, 3} {
			require.NoError(t, models.MigrateWithin(tx, version))
			schema, err := models.ReadSchema(tx)
			require.NoError(t, err)
			require.Equal(t, version, schema.Stored)
		}
		return errLater
	})

	require.ErrorIs(t, err, errLater)
	left, err := models.ExistingTables(db.With(t.Context()), models.VersionTable, "users", "subscribers")
	require.NoError(t, err)
	require.Empty(t, left)
}
