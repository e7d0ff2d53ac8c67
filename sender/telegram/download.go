package telegram

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/bot"
)

const (
	// downloadStall is how long the server may be silent: over getFile, for which it fetches the file itself, and at each read.
	downloadStall = 30 * time.Second
	maxFilePath   = 1024
)

// Download asks where a file is, and opens it. Both requests go to the bot's own server, whatever it answers.
func (c *Client) Download(ctx context.Context, credentials bot.Credentials, fileID string) (bot.Download, error) {
	file, err := c.API(credentials).GetFileWithContext(ctx, fileID, &gotgbot.GetFileOpts{RequestOpts: &gotgbot.RequestOpts{Timeout: downloadStall}})
	refusal, refused := errors.AsType[*gotgbot.TelegramError](err)
	switch {
	case refused && refusal.Code == http.StatusBadRequest && strings.Contains(refusal.Description, "too big"):
		return bot.Download{}, bot.ErrFileTooLarge
	case refused && refusal.Code == http.StatusBadRequest:
		return bot.Download{}, bot.ErrFileGone
	case err != nil:
		return bot.Download{}, asBotError(err)
	case file.FileSize > bot.MaxDownload:
		return bot.Download{}, bot.ErrFileTooLarge
	case file.FilePath == "":
		return bot.Download{}, bot.ErrFileGone
	}
	path, ok := downloadPath(file.FilePath, credentials.Token)
	if !ok {
		return bot.Download{}, bot.ErrFileNotServed
	}
	missing := bot.ErrFileNotServed
	if c.IsOfficial() {
		missing = bot.ErrFileGone
	}
	return c.botClient(credentials).download(ctx, path, missing)
}

// downloadPath escapes a file_path, and refuses one that could lead out of the bot's files. A server run with
// --local gives a path on its own disk. Only what follows the bot's folder, which is named after the token, is asked for.
func downloadPath(filePath string, token bot.Token) (path string, ok bool) {
	// Where a colon cannot stand in a name, the server writes a tilde.
	for _, folder := range []string{token.Reveal(), strings.Replace(token.Reveal(), ":", "~", 1)} {
		if _, inFolder, found := strings.Cut(filePath, "/"+folder+"/"); found {
			filePath = inFolder
		}
	}
	if len(filePath) > maxFilePath || strings.ContainsFunc(filePath, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return "", false
	}
	segments := strings.Split(filePath, "/")
	for i, segment := range segments {
		if strings.Trim(segment, ".") == "" {
			return "", false
		}
		segments[i] = url.PathEscape(segment)
	}
	return strings.Join(segments, "/"), true
}

// download uses the bare transport, as post does: it follows no redirect, and puts no address into an error.
func (b botClient) download(ctx context.Context, path string, missing error) (_ bot.Download, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	body := &fileBody{client: b, ctx: ctx, cancel: cancel, left: bot.MaxDownload}
	body.stall = time.AfterFunc(downloadStall, func() { cancel(context.DeadlineExceeded) })
	defer func() {
		body.stall.Stop()
		if err != nil {
			_ = body.Close() // The refusal matters more.
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, b.FileURL("", path, nil), nil)
	if err != nil {
		return bot.Download{}, errors.New("The address of the Bot API is not a URL.")
	}
	b.server.signIn(request)
	response, err := b.transport.RoundTrip(request) //nolint:bodyclose // fileBody closes it.
	if err != nil {
		return bot.Download{}, body.explain(err)
	}
	body.source = response.Body
	switch {
	case response.StatusCode == http.StatusNotFound, response.StatusCode == http.StatusGone:
		return bot.Download{}, missing
	case response.StatusCode != http.StatusOK:
		return bot.Download{}, fmt.Errorf("The download was answered with HTTP %d.", response.StatusCode)
	case response.ContentLength > bot.MaxDownload:
		return bot.Download{}, bot.ErrFileTooLarge
	}
	return bot.Download{ReadCloser: body, Size: response.ContentLength}, nil
}

// fileBody bounds a download in size, and in the server's silence. A slow reader's pauses do not count.
type fileBody struct {
	client botClient
	ctx    context.Context
	cancel context.CancelCauseFunc
	stall  *time.Timer
	// source is nil until the server answers.
	source io.ReadCloser
	left   int64
}

func (f *fileBody) Read(p []byte) (int, error) {
	f.stall.Reset(downloadStall)
	n, err := f.source.Read(p)
	f.stall.Stop()
	if f.left -= int64(n); f.left < 0 {
		return 0, bot.ErrFileTooLarge
	}
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is a body that was cut off.
		err = f.explain(err)
	}
	return n, err
}

func (f *fileBody) explain(err error) error {
	if cause := context.Cause(f.ctx); cause != nil {
		err = cause
	}
	return networkError{sentence: f.client.describe(describeNetworkError(err))}
}

func (f *fileBody) Close() error {
	defer f.cancel(nil)
	if f.source == nil {
		return nil
	}
	return f.source.Close()
}
