package telegram

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"strings"
	"sync/atomic"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// The states of a form's tail.
const (
	tailHeld int32 = iota
	tailReleased
	tailWithdrawn
)

var errWithdrawn = errors.New("the request was withdrawn")

// form is a multipart request body that knows whether it may have arrived. A
// server cannot act on a form without its end, so while the transport has not
// asked for the tail, the request is surely unsent. That tells a connection
// found dead, or an upload that broke off, from an answer that was lost.
type form struct {
	contentType string
	// length is -1 for an upload.
	length int64
	// upload streams everything before the tail; nil if the tail is the whole form.
	upload *io.PipeReader
	tail   io.Reader
	state  atomic.Int32
	// uploaded counts the bytes that the transport has taken of upload.
	uploaded atomic.Int64
	// onUpload is told of each piece of an upload that the transport takes, and of its end.
	onUpload func(uploaded int64, complete bool)
}

func newForm(params map[string]any) (*form, error) {
	if hasUpload(params) {
		return streamForm(params), nil
	}
	whole := bytes.NewBuffer(make([]byte, 0, 1024))
	w := multipart.NewWriter(whole)
	if err := errors.Join(writeFields(w, params), w.Close()); err != nil {
		return nil, err
	}
	return &form{contentType: w.FormDataContentType(), length: int64(whole.Len()), tail: whole}, nil
}

func streamForm(params map[string]any) *form {
	upload, sink := io.Pipe()
	w := multipart.NewWriter(sink)
	// Closing the form fails the next write, which ends the goroutine.
	go func() { sink.CloseWithError(writeFields(w, params)) }()
	return &form{
		contentType: w.FormDataContentType(),
		length:      -1,
		upload:      upload,
		tail:        strings.NewReader("\r\n--" + w.Boundary() + "--\r\n"),
	}
}

func (f *form) Read(p []byte) (int, error) {
	if f.upload != nil {
		if n, err := f.upload.Read(p); !errors.Is(err, io.EOF) {
			f.onUpload(f.uploaded.Add(int64(n)), false)
			return n, err
		}
		f.onUpload(f.uploaded.Load(), true)
	}
	if f.state.CompareAndSwap(tailHeld, tailReleased); f.state.Load() == tailWithdrawn {
		return 0, errWithdrawn
	}
	return f.tail.Read(p)
}

// withdraw reports whether the tail is still unread, and if so keeps it so: the
// transport may go on writing after it has returned an error.
func (f *form) withdraw() bool {
	f.state.CompareAndSwap(tailHeld, tailWithdrawn)
	return f.state.Load() == tailWithdrawn
}

func (f *form) Close() error {
	if f.upload == nil {
		return nil
	}
	return f.upload.Close()
}

func hasUpload(params map[string]any) bool {
	for _, value := range params {
		if isUpload(value) {
			return true
		}
	}
	return false
}

func isUpload(value any) bool {
	switch value := value.(type) {
	case *gotgbot.FileReader:
		return value.Data != nil
	case *videoWithNewCover:
		return true
	case gotgbot.InputMedia:
		return isUpload(value.GetMedia())
	case gotgbot.InputMedias:
		for _, item := range value {
			if isUpload(item) {
				return true
			}
		}
	}
	return false
}

func writeFields(w *multipart.Writer, params map[string]any) error {
	if len(params) == 0 {
		// The server refuses a form with no parts.
		return w.WriteField("_empty", "")
	}
	for name, value := range params {
		if value == nil {
			continue // gotgbot passes a thumbnail even if there is none.
		}
		if files, ok := value.(gotgbot.Attach); ok {
			if err := files.Attach(name, w); err != nil {
				// Not wrapped: a file's own io.EOF would pass for the end of the upload.
				return errors.New("upload " + name + ": " + err.Error())
			}
		}
		text, err := fieldText(value)
		if err != nil {
			return fmt.Errorf("encode %s: %w", name, err)
		}
		if err := w.WriteField(name, text); err != nil {
			return err
		}
	}
	return nil
}

// fieldText writes a string as it is, and anything else as JSON.
func fieldText(value any) (string, error) {
	if text, ok := value.(string); ok {
		return text, nil
	}
	encoded, err := json.Marshal(value)
	if err != nil || encoded[0] != '"' {
		return string(encoded), err
	}
	// Files and pointers to strings are strings too.
	var text string
	err = json.Unmarshal(encoded, &text)
	return text, err
}
