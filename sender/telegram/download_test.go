package telegram_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/installation"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/sender/telegram"
)

const downloadToken = "123:made-up-secret-of-thirty-five-chars"

func fetchFile(t *testing.T, config telegram.Config, fileID string) (string, error) {
	t.Helper()
	token, err := bot.ParseToken(downloadToken)
	require.NoError(t, err)
	var data []byte
	download, err := telegram.NewClient(config).Download(t.Context(), bot.Credentials{Token: token}, fileID)
	if err == nil {
		defer download.Close()
		data, err = io.ReadAll(download)
	}
	assert.NotContains(t, fmt.Sprintf("%+v", err), "made-up-secret")
	return string(data), err
}

// fileServer answers getFile with a path, and leaves the download to serve.
func fileServer(t *testing.T, filePath string, serve http.HandlerFunc) telegram.Config {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/getFile") {
			serve(w, r)
			return
		}
		quoted, _ := json.Marshal(filePath)
		fmt.Fprintf(w, `{"ok":true,"result":{"file_id":"f","file_unique_id":"u","file_path":%s}}`, quoted)
	}))
	t.Cleanup(server.Close)
	return telegram.Config{APIURL: server.URL}
}

func TestADownloadPassesTheProxyAndObeysStandby(t *testing.T) {
	t.Parallel()
	server := simulator.Start(t)
	server.SetProxy(simulator.Proxy{User: "sluice", Password: "made-up"})
	simulated := server.AddBot(simulator.BotConfig{Token: downloadToken})
	id := simulated.KeepFile(simulator.File{Type: simulator.Document, Data: []byte("hello")})
	config := telegram.Config{APIURL: strings.Replace(server.URL, "//", "//sluice:made-up@", 1)}

	for serving, want := range map[simulator.FileServing]error{simulator.CloudFiles: nil, simulator.LocalFilesBehindProxy: nil, simulator.LocalFiles: bot.ErrFileNotServed} {
		simulated.ServeFiles(serving)
		data, err := fetchFile(t, config, id)
		require.ErrorIs(t, err, want)
		assert.Equal(t, want == nil, data == "hello")
	}

	config.Permit = func(context.Context) error { return installation.ErrStandby }
	_, err := fetchFile(t, config, id)
	assert.ErrorIs(t, err, installation.ErrStandby)
	assert.Equal(t, 3, simulated.Calls()["getFile"])
}

func TestAFilePathStaysAmongTheBotsFiles(t *testing.T) {
	t.Parallel()
	echo := func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, strings.TrimPrefix(r.RequestURI, "/file/bot"+downloadToken+"/"))
	}
	for filePath, asked := range map[string]string{
		"photos/a.jpg":                        "photos/a.jpg",
		"a?b#c/%2e%2e":                        "a%3Fb%23c/%252e%252e",
		"/data/" + downloadToken + "/v/a.oga": "v/a.oga",
		"/data/" + strings.Replace(downloadToken, ":", "~", 1) + "/v/a.oga": "v/a.oga",
		"/data/" + downloadToken + "/../a":                                  "",
		"/data/made-up.txt":                                                 "",
		"../../bot/logOut":                                                  "",
		`..\a`:                                                              "",
		"http://elsewhere.invalid/a":                                        "",
		"a\r\nX: y":                                                         "",
	} {
		data, err := fetchFile(t, fileServer(t, filePath, echo), "f")
		assert.Equal(t, asked, data, filePath)
		assert.Equal(t, asked == "", err != nil, filePath)
	}
}

func TestADownloadFollowsNoRedirect(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	_, err := fetchFile(t, fileServer(t, "a", func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		http.Redirect(w, r, r.URL.Path+"/moved", http.StatusFound)
	}), "f")
	assert.ErrorContains(t, err, "HTTP 302")
	assert.EqualValues(t, 1, calls.Load())
}

func TestADownloadThatIsTooLargeOrCutOffFails(t *testing.T) {
	t.Parallel()
	sending := func(announced, sent int) error {
		_, err := fetchFile(t, fileServer(t, "a", func(w http.ResponseWriter, _ *http.Request) {
			if announced > 0 {
				w.Header().Set("Content-Length", strconv.Itoa(announced))
			}
			_, _ = w.Write(make([]byte, sent))
		}), "f")
		return err
	}
	assert.ErrorIs(t, sending(bot.MaxDownload+1, 1), bot.ErrFileTooLarge)
	assert.ErrorIs(t, sending(0, bot.MaxDownload+1), bot.ErrFileTooLarge)
	assert.NoError(t, sending(0, bot.MaxDownload))
	assert.ErrorContains(t, sending(10, 5), "closed before the whole answer came")
}
