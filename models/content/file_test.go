package content_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
)

func TestOnlyTheRefusedUploadsAreForgotten(t *testing.T) {
	w := sendtest.New(t)
	tx := w.DB.With(t.Context())
	w.Exec(`INSERT INTO blobs (size) VALUES (1), (1)`)
	w.Exec(`INSERT INTO media_files (blob_id, kind, name, content_type, size) SELECT id, 'photo', 'a.png', 'image/png', 1 FROM blobs`)
	media := []content.Media{{ID: 1, Kind: content.MediaPhoto}, {ID: 2, Kind: content.MediaPhoto}}
	require.NoError(t, content.RememberUploads(tx, w.BotID, media, []string{"refused", "good"}))

	require.NoError(t, content.ForgetUploads(tx, w.BotID, nil))
	require.NoError(t, content.ForgetUploads(tx, w.BotID+1, media))
	require.NoError(t, content.ForgetUploads(tx, w.BotID, media[:1]))

	files, err := content.Files(tx, w.BotID, media)
	require.NoError(t, err)
	assert.Empty(t, files[0].RemoteID)
	assert.Equal(t, "good", files[1].RemoteID)
}
