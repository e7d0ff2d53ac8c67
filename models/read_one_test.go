package models_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

func TestReadOneTellsNoRowFromARowOfZerosAndFromAFault(t *testing.T) {
	t.Parallel()
	tx := dbtest.New(t).With(t.Context())

	_, found, err := models.ReadOne[int64](tx.Raw(`SELECT 0`))
	require.NoError(t, err)
	assert.True(t, found)

	_, found, err = models.ReadOne[int64](tx.Raw(`SELECT 1 WHERE false`))
	require.NoError(t, err)
	assert.False(t, found)

	_, found, err = models.ReadOne[struct{ ID int64 }](tx.Table("users").Where("id = ?", 1))
	require.NoError(t, err)
	assert.False(t, found)

	_, found, err = models.ReadOne[int64](tx.Raw(`SELECT 1 / 0`))
	require.Error(t, err)
	assert.False(t, found)
}
