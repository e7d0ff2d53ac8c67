package api_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
)

func blankPNG(t *testing.T, width, height int) string {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))))
	return file.String()
}

func uploadFile(client *apptest.Client, query, data string) apptest.Answer {
	return client.Do(http.MethodPost, "/api/v1/media?"+query, "application/octet-stream", strings.NewReader(data))
}

// startWithTwoBots has the bots 1 and 2, each with the topic news.
func startWithTwoBots(t *testing.T) *apptest.App {
	t.Helper()
	app := apptest.Start(t)
	require.NoError(t, app.DB.With(t.Context()).Exec(`
		INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'first_bot', '', 'off'), (2, 'second_bot', '', 'off');
		INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News'), (2, 'news', 'News')`).Error)
	return app
}

func draftWithFile(client *apptest.Client, botID int64, file content.File) apptest.Answer {
	return client.JSON(http.MethodPost, "/broadcasts", fmt.Sprintf(`{"bot_id": %d, "name": "Draft", "audience": {"topic": "news"},
		"content": {"variants": {"en": {"text": "Hello world"}}, "media": [{"id": %d, "kind": %q}]}}`, botID, file.ID, file.Kind))
}

func TestUploadGoesByContentAndRefusesWhatTelegramWould(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	client := app.Token(account.Operator, 0)
	sample := func(name string) string {
		data, err := os.ReadFile("../../models/content/internal/mediafile/testdata/" + name)
		require.NoError(t, err)
		return string(data)
	}
	mp4 := sample("iso4.mp4")
	small := blankPNG(t, 20, 1)
	var jpg bytes.Buffer
	require.NoError(t, jpeg.Encode(&jpg, image.NewGray(image.Rect(0, 0, 4, 4)), nil))
	// The header of a lossless WebP of one pixel.
	webp, err := base64.StdEncoding.DecodeString("UklGRhIAAABXRUJQVlA4TAYAAAAvAAAAAAA=")
	require.NoError(t, err)

	accepted := []struct{ query, data, want string }{
		{"name=a.txt", small, "photo a.txt"},
		{"", jpg.String(), "photo photo.jpeg"},
		{"", string(webp), "photo photo.webp"},
		{"", blankPNG(t, 9523, 477), "photo photo.png"},
		{"", small + strings.Repeat("x", 10<<20-len(small)), "photo photo.png"},
		{"", mp4, "video video.mp4"},
		{"kind=animation", mp4, "animation animation.mp4"},
		{"kind=animation&name=a.m4v", mp4, "animation a.m4v.mp4"},
		{"", sample("moving.gif"), "animation animation.gif"},
		{"kind=document", blankPNG(t, 21, 1), "document document"},
		{"name=..%2Fa%0D%0A%E2%80%AE.png", "words", "document .._a___.png"},
	}
	for _, tt := range accepted {
		file := apptest.Decode[content.File](uploadFile(client, tt.query, tt.data), http.StatusCreated)
		assert.Equal(t, tt.want, string(file.Kind)+" "+file.Name)
	}
	for _, tt := range []struct {
		query, data string
		status      int
		want        string
	}{
		{"", "", 422, "is empty"},
		{"kind=photo", "words", 422, "only JPEG, PNG or WebP"},
		{"kind=video", small, 422, "only MP4"},
		{"kind=sticker", small, 422, "not a kind of media"},
		{"", small[:20], 422, "damaged"},
		{"", blankPNG(t, 1, 21), 422, "over 20 times"},
		{"", blankPNG(t, 9523, 478), 422, "9523 × 478"},
		{"", small + strings.Repeat("x", 10<<20-len(small)+1), 413, "limit of 10 MB"},
		{"name=" + strings.Repeat("n", 256), small, 422, "limit is 255"},
	} {
		answer := uploadFile(client, tt.query, tt.data)
		assert.Equal(t, tt.status, answer.Status, tt.want)
		assert.Contains(t, answer.Body, tt.want)
	}
	var blobs int
	require.NoError(t, app.DB.With(t.Context()).Raw(`SELECT count(*) FROM blobs`).Scan(&blobs).Error)
	require.Equal(t, len(accepted), blobs, "a refused file leaves nothing behind")
}

func TestUploadedPageIsOnlyEverADownload(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	const page = "<html><script>run()</script>"
	apptest.Decode[content.File](uploadFile(app.Token(account.Operator, 0), "name=a%22b.html", page), http.StatusCreated)

	reader := app.SignIn(account.Operator)
	answer := reader.Get("/media/1")
	require.Equal(t, page, answer.Body)
	require.Equal(t, "application/octet-stream", answer.Header.Get("Content-Type"))
	require.Equal(t, `attachment; filename="a\"b.html"`, answer.Header.Get("Content-Disposition"))
	require.Contains(t, answer.Header.Get("Content-Security-Policy"), "sandbox")

	reader.Header = http.Header{"Range": {"bytes=1-4"}}
	require.Equal(t, "html", reader.Get("/media/1").Body)
}

func TestConfinedTokenSeesOnlyItsBotsFiles(t *testing.T) {
	t.Parallel()
	app := startWithTwoBots(t)
	everywhere, first, second := app.Token(account.Operator, 0), app.Token(account.Operator, 1), app.Token(account.Operator, 2)
	file := apptest.Decode[content.File](uploadFile(first, "", "words"), http.StatusCreated)

	require.Equal(t, "words", first.Get("/api/v1/media/1/file").Body)
	require.Equal(t, http.StatusNotFound, second.Get("/api/v1/media/1/file").Status)
	require.Equal(t, http.StatusUnprocessableEntity, draftWithFile(second, 2, file).Status)

	require.Equal(t, http.StatusCreated, draftWithFile(everywhere, 2, file).Status)
	require.Equal(t, "words", second.Get("/api/v1/media/1/file").Body)
}

func TestSweepTakesOnlyOldFilesThatNoVersionCarries(t *testing.T) {
	t.Parallel()
	app := startWithTwoBots(t)
	client, db := app.Token(account.Operator, 0), app.DB.With(t.Context())
	store := func(name string) content.File {
		return apptest.Decode[content.File](uploadFile(client, "name="+name, name), http.StatusCreated)
	}
	afterSweep := func() (names []string) {
		for worked := true; worked; {
			var err error
			worked, err = app.Contents.Sweep(t.Context())
			require.NoError(t, err)
		}
		require.NoError(t, db.Raw(`SELECT convert_from(data, 'UTF8') FROM blob_chunks ORDER BY blob_id`).Scan(&names).Error)
		return names
	}
	unused := store("unused")
	apptest.Decode[broadcast.Broadcast](draftWithFile(client, 1, store("older")), http.StatusCreated)
	apptest.Decode[broadcast.Broadcast](client.JSON(http.MethodPut, "/broadcasts/1/content", `{"variants": {"en": {"text": "No file"}}}`), http.StatusOK)
	require.NoError(t, db.Exec(`UPDATE media_files SET created_at = created_at - interval '8 days'`).Error)
	store("fresh")

	require.Equal(t, []string{"older", "fresh"}, afterSweep())
	require.Contains(t, draftWithFile(client, 1, unused).Body, "Upload the file again")
	require.Equal(t, http.StatusNoContent, client.JSON(http.MethodDelete, "/broadcasts/1", "").Status)
	require.Equal(t, []string{"fresh"}, afterSweep())
}
