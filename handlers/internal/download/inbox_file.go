package download

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/models/inbox"
)

// inboxFileTimeout lets 20 MB pass at 70 kB a second.
const inboxFileTimeout = 5 * time.Minute

// InboxFile is the route that passes on the file of a message. It is a stranger's, so nothing in it may run.
func InboxFile(files *inbox.Files) route.Route {
	return route.Get("/bots/:bot/conversations/:chat/messages/:id/file", account.ReadInbox, func(c echo.Context) error {
		botID, botErr := route.ID(c, "bot")
		chatID, chatErr := route.ChatID(c, "chat")
		messageID, messageErr := route.ID(c, "id")
		if err := cmp.Or(botErr, chatErr, messageErr); err != nil {
			return err
		}
		file, err := files.Open(c.Request().Context(), route.Actor(c), botID, chatID, messageID)
		if err != nil {
			return err
		}
		defer file.Close()

		disposition, policy := "inline", inertPolicy
		if file.ShownAs == "" || c.QueryParam("download") == "true" {
			disposition = "attachment"
		} else if !strings.HasPrefix(file.ShownAs, "image/") {
			policy = playerPolicy
		}
		header := c.Response().Header()
		header.Set("Content-Type", cmp.Or(file.ShownAs, echo.MIMEOctetStream))
		header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": file.Name}))
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "private, no-store")
		return stream(c, file)
	}).Within(inboxFileTimeout)
}

// playerPolicy lets a sound or a film play in a tab of its own, whose player asks for it again with the session's cookie.
const playerPolicy = "default-src 'none'; media-src 'self'; sandbox allow-same-origin; frame-ancestors 'none'"

// stream serves one range if it is asked to, since players find a length and seek by ranges.
func stream(c echo.Context, file inbox.OpenFile) error {
	if file.Size < 0 {
		c.Response().WriteHeader(http.StatusOK)
		_, err := io.Copy(c.Response(), file)
		return err
	}
	if header := c.Request().Header; strings.Contains(header.Get("Range"), ",") {
		header.Del("Range")
	}
	content := &forwardSeeker{source: file, size: file.Size}
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, content)
	return content.failure
}

// forwardSeeker gives http.ServeContent a stream. A read skips to where the last seek led, which must lie ahead.
type forwardSeeker struct {
	source             io.Reader
	size, read, wanted int64
	// failure is kept because ServeContent drops it.
	failure error
}

func (f *forwardSeeker) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekEnd:
		offset += f.size
	case io.SeekCurrent:
		offset += f.wanted
	}
	if offset < f.read {
		return 0, errors.ErrUnsupported
	}
	f.wanted = offset
	return offset, nil
}

func (f *forwardSeeker) Read(p []byte) (n int, err error) {
	if _, err = io.CopyN(io.Discard, f.source, f.wanted-f.read); err == nil {
		n, err = f.source.Read(p)
	}
	f.wanted += int64(n)
	f.read = f.wanted
	if !errors.Is(err, io.EOF) {
		f.failure = err
	}
	return n, err
}
