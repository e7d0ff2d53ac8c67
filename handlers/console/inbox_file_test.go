package console_test

import (
	"bytes"
	"context"
	"fmt"
	"mime"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/inbox"
	"example.com/sluice/sender/simulator"
)

// fileDesk is bot 1, to which chat 7 sends files.
type fileDesk struct {
	*apptest.App
	t         *testing.T
	simulated *simulator.Bot
	support   *apptest.Client
}

func newFileDesk(t *testing.T) fileDesk {
	t.Parallel()
	app := apptest.Start(t)
	_, simulated := connectPlainBot(t, app)
	return fileDesk{App: app, t: t, simulated: simulated, support: app.SignIn(account.Support)}
}

// receive returns the address of the file in the console.
func (d fileDesk) receive(file simulator.File) string {
	d.t.Helper()
	b, err := d.Bots.Get(d.t.Context(), account.Shell(), 1)
	require.NoError(d.t, err)
	require.NoError(d.t, d.Intake.Receive(d.t.Context(), b, d.simulated.Send(simulator.Person{ID: 7}, file, "", 0).JSON))
	messages, err := d.Inbox.Messages(d.t.Context(), account.Shell(), 1, 7, models.PageRequest{})
	require.NoError(d.t, err)
	return fmt.Sprintf("/bots/1/conversations/7/messages/%d/file", messages.Items[0].ID)
}

func TestOnlyTheBytesOfAFileLetABrowserShowIt(t *testing.T) {
	d := newFileDesk(t)
	document := func(name, claimed, data string) simulator.File {
		return simulator.File{Type: simulator.Document, Name: name, MIME: claimed, Data: []byte(data)}
	}
	for _, c := range []struct {
		file          simulator.File
		shownAs, name string
	}{
		{simulator.MadeUp(simulator.Photo), "image/jpeg", "photo.jpg"},
		{simulator.MadeUp(simulator.Voice), "audio/ogg", "voice.oga"},
		{simulator.File{Type: simulator.Photo, Data: []byte("<html><script>alert(1)</script>")}, "", "photo"},
		{document("a.png", "image/png", `<svg xmlns="http://www.w3.org/2000/svg"/>`), "", "a.png"},
		{document("счёт.pdf", "application/pdf", "%PDF-1.4"), "", "счёт.pdf"},
		{document("../a\"\r\nb\u202egpj.exe", "", "MZ"), "", "_a___b_gpj.exe"},
		{document(strings.Repeat("a", 200)+".txt", "text/plain", "a"), "", strings.Repeat("a", 100) + ".txt"},
	} {
		address := d.receive(c.file)
		for _, answer := range []apptest.Answer{d.support.Get(address), d.Token(account.Support, 1).Get("/api/v1" + address)} {
			require.Equal(t, string(c.file.Data), answer.Body)
			disposition, parameters, err := mime.ParseMediaType(answer.Header.Get("Content-Disposition"))
			require.NoError(t, err)
			want := []string{"inline", c.shownAs, c.name}
			if c.shownAs == "" {
				want = []string{"attachment", "application/octet-stream", c.name}
			}
			assert.Equal(t, want, []string{disposition, answer.Header.Get("Content-Type"), parameters["filename"]})
			assert.Regexp(t, `^default-src 'none';.* sandbox`, answer.Header.Get("Content-Security-Policy"))
			assert.Equal(t, "nosniff", answer.Header.Get("X-Content-Type-Options"))
			assert.Contains(t, answer.Header.Get("Cache-Control"), "no-store")
			assert.NotContains(t, fmt.Sprint(answer.Header), d.simulated.Token())
		}
		assert.Contains(t, d.support.Get(address+"?download=true").Header.Get("Content-Disposition"), "attachment")
	}
}

func TestAPlayerCanSeekInAFile(t *testing.T) {
	d := newFileDesk(t)
	data := append(bytes.Repeat([]byte("."), 100_000), "abcdef"...)
	address := d.receive(simulator.File{Type: simulator.Video, Data: data})
	for wanted, part := range map[string]string{"100001-100002": "bc", "-2": "ef", "100005-100005,0-1": string(data)} {
		d.support.Header.Set("Range", "bytes="+wanted)
		assert.Equal(t, part, d.support.Get(address).Body, wanted)
	}
}

func TestAFileThatCannotBeOpenedSaysWhy(t *testing.T) {
	d := newFileDesk(t)
	refused := func(address string, status int, words string) {
		t.Helper()
		answer := d.support.Get(address)
		assert.Equal(t, status, answer.Status)
		assert.Contains(t, answer.Text("main"), words)
		assert.NotContains(t, answer.Body, d.simulated.Token())
	}
	refused(d.receive(simulator.File{Type: simulator.Video, Size: 21 << 20}), http.StatusRequestEntityTooLarge, "larger than 20 MB")
	assert.Zero(t, d.simulated.Calls()["getFile"])

	address := d.receive(simulator.MadeUp(simulator.Document))
	refused(strings.Replace(address, "/7/", "/8/", 1), http.StatusNotFound, "")
	d.simulated.ServeFiles(simulator.LocalFiles)
	refused(address, http.StatusNotFound, "Your own Bot API server")
	d.simulated.ForgetFiles()
	// A refusal must give its place back.
	for range inbox.MaxOpenFiles {
		refused(address, http.StatusNotFound, "no longer has this file")
	}
	d.simulated.RevokeToken()
	refused(address, http.StatusConflict, "no longer accepts this bot's token")
	require.Equal(t, http.StatusOK, d.Token(account.Admin, 0).JSON(http.MethodDelete, "/bots/1", "").Status)
	refused(address, http.StatusConflict, "This bot is disconnected")
}

func TestOnlySoManyFilesAreOpenAtOnce(t *testing.T) {
	d := newFileDesk(t)
	d.receive(simulator.MadeUp(simulator.Document))
	var file inbox.OpenFile
	var err error
	for range inbox.MaxOpenFiles {
		file, err = d.InboxFiles.Open(t.Context(), account.Shell(), 1, 7, 1)
		require.NoError(t, err)
		t.Cleanup(file.Close)
	}
	brief, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err = d.InboxFiles.Open(brief, account.Shell(), 1, 7, 1)
	require.Error(t, err)

	file.Close()
	file, err = d.InboxFiles.Open(t.Context(), account.Shell(), 1, 7, 1)
	require.NoError(t, err)
	file.Close()
}
