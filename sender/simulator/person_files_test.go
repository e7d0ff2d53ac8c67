package simulator

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func decodeUpdate(t *testing.T, update Update) (decoded gotgbot.Update) {
	t.Helper()
	require.NoError(t, json.Unmarshal(update.JSON, &decoded))
	return decoded
}

func (f fixture) fetch(t *testing.T, method, path, body string) (int, []byte) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, f.server.URL+path, strings.NewReader(body))
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, data
}

func TestAPersonsFileCanBeDownloadedUntilItIsForgotten(t *testing.T) {
	f := setup(t, BotConfig{})
	sent := decodeUpdate(t, f.Send(Person{ID: 7}, MadeUp(Photo), "Broken /stop", 0)).Message
	assert.Equal(t, "Broken /stop", sent.Caption)
	assert.Len(t, sent.CaptionEntities, 1)
	assert.Empty(t, sent.Text)
	edited := decodeUpdate(t, f.Edit(Person{ID: 7}, sent.MessageId, "Whole")).EditedMessage
	assert.Equal(t, "Whole", edited.Caption)
	assert.Equal(t, sent.Photo, edited.Photo)

	file, err := f.client.GetFile(sent.Photo[1].FileId, nil)
	require.NoError(t, err)
	_, data := f.fetch(t, http.MethodGet, "/file/bot"+f.Token()+"/"+file.FilePath, "")
	assert.Equal(t, MadeUp(Photo).Data, data)
	status, _ := f.fetch(t, http.MethodGet, "/file/bot"+f.server.AddBot(BotConfig{}).Token()+"/"+file.FilePath, "")
	assert.Equal(t, http.StatusNotFound, status)

	assert.ErrorContains(t, errorOf(f.client.GetFile(f.KeepFile(File{Type: Video, Size: maxDownloadBytes + 1}), nil)), "file is too big")
	f.ForgetFiles()
	assert.ErrorContains(t, errorOf(f.client.GetFile(file.FileId, nil)), "wrong file_id")
}

func TestTheControlAPISendsAFile(t *testing.T) {
	f := setup(t, BotConfig{Token: "5:secret"})
	for body, want := range map[string]string{
		`{"id":7,"file":{"type":"voice"}}`:                                              `"mime_type":"audio/ogg"`,
		`{"id":7,"text":"See","file":{"type":"document","name":"a.txt","data":"aGk="}}`: `"file_name":"a.txt","file_size":2`,
		`{"id":7,"file":{"type":"hologram"}}`:                                           `must be photo`,
	} {
		_, answer := f.fetch(t, http.MethodPost, "/simulator/bots/5/write", body)
		assert.Contains(t, string(answer), want)
	}
}
