package datasheet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb/dbtest"
)

// In a large file the filter takes some chats for repeats that are none.
func TestARowThatOnlySeemedRepeatedIsGood(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t)
	require.NoError(t, db.With(t.Context()).Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'made_up_bot', '', 'off')`).Error)
	for _, repeats := range []Repeats{"", RepeatsFirst, RepeatsLast, RepeatsLeaveOut} {
		tx := db.With(t.Context())
		w, err := Begin(tx, 1)
		require.NoError(t, err)
		w.Reading.Repeats = repeats
		w.seen.add(7)
		var batch Batch
		written := Row{Line: 2, ChatID: 7, Cells: map[string]string{"code": "A"}}
		require.NoError(t, batch.Add(written))
		require.NoError(t, w.Write(tx, &batch))
		require.NoError(t, w.Settle(t.Context(), db, func(*gorm.DB, int64) error { return nil }))
		row, _, err := models.ReadOne[Row](tx.Table("sheet_rows").Where("sheet_id = ? AND chat_id = 7 AND omission = ''", w.ID))
		require.NoError(t, err)
		assert.Equal(t, written, row, repeats)
	}
}
