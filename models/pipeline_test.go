package models_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

const addMark = `INSERT INTO marks VALUES (?)`

func withMarks(t *testing.T) (db *models.DB, marks func() []string) {
	t.Helper()
	t.Parallel()
	db = dbtest.Open(t, dbtest.EmptyURL(t))
	require.NoError(t, db.With(t.Context()).Exec(`CREATE TABLE marks (name text PRIMARY KEY)`).Error)
	return db, func() []string { return column(t, db.With(t.Context()), `SELECT name FROM marks ORDER BY name`) }
}

func TestPipelinedStatementsRunInTheirOrder(t *testing.T) {
	db, marks := withMarks(t)
	type mark struct {
		Name  string
		Sizes map[string]int `gorm:"serializer:json"`
	}
	var last models.Later[[]string]
	require.NoError(t, db.Pipelined(t.Context(), func(tx *gorm.DB) error {
		require.NoError(t, models.ExecLater(tx, "add", addMark, "a"))
		first := models.ReadLater[mark](tx, "read", `SELECT name, '{"s": 1}'::jsonb AS sizes, 1 AS unused FROM marks`)
		require.NoError(t, models.ExecLater(tx, "add", addMark, "b"))
		require.Equal(t, []string{"a", "b"}, column(t, tx, `SELECT name FROM marks ORDER BY name`))
		require.Empty(t, marks(), "nothing is committed yet")

		found, err := first()
		require.Equal(t, []mark{{"a", map[string]int{"s": 1}}}, found)
		last = models.ReadLater[string](tx, "add", addMark+` RETURNING name`, "c")
		return err
	}))
	added, err := last()
	require.NoError(t, err)
	require.Equal(t, []string{"c"}, added)
	require.Equal(t, []string{"a", "b", "c"}, marks())
}

func TestPipelinedTransactionCommitsNothingAfterAnError(t *testing.T) {
	db, marks := withMarks(t)
	fail := func(next func(tx *gorm.DB) error) error {
		err := models.CatchPanic(func() error {
			return db.Pipelined(t.Context(), func(tx *gorm.DB) error {
				require.NoError(t, tx.Exec(addMark, "a").Error)
				return next(tx)
			})
		})
		require.Empty(t, marks())
		return err
	}

	err := fail(func(tx *gorm.DB) error { return models.ExecLater(tx, "add it again", addMark, "a") })
	require.ErrorContains(t, err, "add it again")
	require.NotErrorIs(t, err, models.ErrNoConnection)

	require.Error(t, fail(func(tx *gorm.DB) error {
		require.Error(t, tx.Exec(addMark, "a").Error)
		return nil
	}), "an error that work ignores")
	require.ErrorIs(t, fail(func(*gorm.DB) error { panic("a bug") }), models.ErrPanic)
	require.ErrorIs(t, fail(func(tx *gorm.DB) error {
		return models.ExecLater(tx, "hang up", `SELECT pg_terminate_backend(pg_backend_pid())`)
	}), models.ErrNoConnection)
}
