package blob_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"testing"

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
	write := func() int64 {
		stored, err := blob.Write(t.Context(), db, bytes.NewReader([]byte("x")), 1)
		require.NoError(t, err)
		return stored.ID
	}
	kept, abandoned := write(), write()
	require.NoError(t, blob.Keep(db.With(t.Context()), kept))
	require.NoError(t, db.With(t.Context()).Exec(`UPDATE blobs SET created_at = now() - interval '2 days'`).Error)
	write()

	_, err := blob.Open(t.Context(), db, kept)
	require.NoError(t, err)
	_, err = blob.Open(t.Context(), db, abandoned)
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
}
