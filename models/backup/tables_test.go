package backup_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/web/localdb/dbtest"
)

func TestEveryTableOfTheSchemaIsKnownAsSluices(t *testing.T) {
	t.Parallel()
	known, err := models.Tables(math.MaxInt64)
	require.NoError(t, err)
	require.ElementsMatch(t, texts(t, dbtest.New(t), listTables), append(known, models.VersionTable),
		"a backup holds the tables that models.Tables finds in the migrations")
}

func TestOldBackupThatNamesAnotherProgramsDataRestores(t *testing.T) {
	w := sendtest.New(t, 1)
	file := rewritten(t, backUp(t, w.DB), "sluice-backup.json", `"sequences":{`, `"sequences":{"shop_orders_id_seq":7,`)
	file = rewritten(t, file, "sluice-backup.json", `"rows":{`, `"rows":{"shop_orders":7,`)
	db := emptyDB(t)

	_, err := restore(t, file, db)

	require.NoError(t, err)
	require.Equal(t, []string{"1"}, texts(t, db, `SELECT chat_id::text FROM subscribers`))
}
