package blob_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/blob"
	"example.com/sluice/web/localdb/dbtest"
)

func TestFileReadsBackAcrossChunks(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t)
	for _, size := range []int64{0, 1, 256 << 10, 600_000} {
		want := make([]byte, size)
		_, _ = rand.Read(want)
		stored, err := blob.Write(t.Context(), db, bytes.NewReader(want), size)
		require.NoError(t, err)
		file, err := blob.Open(t.Context(), db, stored.ID)
		require.NoError(t, err)
		got, err := io.ReadAll(file)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(want, got), "%d bytes", size)
	}
	_, err := blob.Write(t.Context(), db, rand.Reader, 300_000)
	require.ErrorIs(t, err, blob.ErrTooLarge)
}

func TestOnlyFilesThatNobodyKeptAreSwept(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t)
	tx := db.With(t.Context())
	write := func(ctx context.Context) int64 {
		stored, err := blob.Write(ctx, db, bytes.NewReader([]byte("x")), 1)
		require.NoError(t, err)
		return stored.ID
	}
	request, end := context.WithCancel(t.Context())
	kept, abandoned, slow := write(request), write(request), write(t.Context())
	require.NoError(t, blob.Keep(tx, kept))
	end()
	require.NoError(t, tx.Exec(`UPDATE blobs SET leased_until = now()`).Error)
	require.Eventually(t, func() bool {
		return tx.Exec(`SELECT FROM blobs WHERE id = ? AND leased_until > now()`, slow).RowsAffected == 1
	}, time.Minute, 50*time.Millisecond, "the lease of an upload under way was not renewed")

	require.NoError(t, blob.Sweep(tx))

	var left []int64
	require.NoError(t, tx.Raw(`SELECT id FROM blobs ORDER BY id`).Scan(&left).Error)
	assert.Equal(t, []int64{kept, slow}, left)
	assert.Equal(t, models.CodeUnavailable, models.CodeOf(blob.Keep(tx, abandoned)))
}
