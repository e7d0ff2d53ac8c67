package console

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/scratch"
	"example.com/sluice/views/ui"
)

const (
	// formMemory is how much of a form's files is kept in memory; the rest goes to a temporary file.
	formMemory    = 1 << 20
	maxFieldBytes = 10 << 20
	maxFormFields = 2000
	uploadsKey    = "uploads"
)

var (
	errDamagedForm = models.Invalid("", "The form or the address arrived damaged. Go back and try again.")
	errManyFields  = models.Refuse(models.CodeTooLarge, "The form has more than %d fields, which is the limit.", i18n.Count(maxFormFields))
)

// upload is a file that came with a form. It can be read until the handler returns.
type upload struct {
	name string
	data io.Reader
}

// uploads returns the files of a form's field, in order.
func uploads(c echo.Context, field string) []upload {
	files, _ := c.Get(uploadsKey).(map[string][]upload)
	return files[field]
}

// withForm reads a posted form before handle runs. FormValue would hide a
// failure, and a form that was cut short would pass for one with empty fields.
func withForm(handle echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		form := formReader{request: c.Request(), files: map[string][]upload{}}
		defer form.close()
		err := form.read()
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || errors.Is(err, errManyFields) {
			return err
		}
		if disk, ok := errors.AsType[*fs.PathError](err); ok {
			return models.Refuse(models.CodeUnavailable, "Sluice cannot hold the upload in the server's temporary folder (TMPDIR): %v.", disk.Err)
		}
		if err != nil {
			return errDamagedForm
		}
		c.Set(uploadsKey, form.files)
		route.SetSeen(c, c.Request().PostForm.Get(ui.SeenField))
		return handle(c)
	}
}

// formReader stands in for ParseMultipartForm, whose temporary files outlive a process that is killed.
type formReader struct {
	request *http.Request
	files   map[string][]upload

	fieldBytes, inMemory, onDisk int64
	spool                        *os.File
}

func (f *formReader) read() error {
	if err := f.readEncoded(); err != nil {
		return err
	}
	if err := f.request.ParseForm(); err != nil {
		return err
	}
	parts, err := f.request.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		return nil
	}
	if err != nil {
		return err
	}
	for range maxFormFields + 1 {
		part, err := parts.NextPart()
		switch {
		case err == io.EOF: //nolint:errorlint // A form that is cut short gives a wrapped one.
			return nil
		case err != nil:
			return err
		case part.FileName() == "":
			err = f.readField(part)
		default:
			err = f.readFile(part)
		}
		if err != nil {
			return err
		}
	}
	return errManyFields
}

// readEncoded stands before ParseForm, which would take in as much as a route allows for its files.
func (f *formReader) readEncoded() error {
	if kind, _, _ := mime.ParseMediaType(f.request.Header.Get(echo.HeaderContentType)); kind != echo.MIMEApplicationForm {
		return nil
	}
	var text strings.Builder
	text.Grow(int(min(max(f.request.ContentLength, 0), maxFieldBytes+1)))
	if _, err := io.Copy(&text, io.LimitReader(f.request.Body, maxFieldBytes+1)); err != nil {
		return err
	}
	err := f.countText(text.Len())
	switch {
	case err != nil:
	case strings.Count(text.String(), "&") >= maxFormFields:
		err = errManyFields
	default:
		f.request.PostForm, err = url.ParseQuery(text.String())
	}
	return err
}

func (f *formReader) readField(part *multipart.Part) error {
	value, err := io.ReadAll(io.LimitReader(part, maxFieldBytes-f.fieldBytes+1))
	if err != nil {
		return err
	}
	if err := f.countText(len(part.FormName()) + len(value)); err != nil {
		return err
	}
	f.request.Form.Add(part.FormName(), string(value))
	f.request.PostForm.Add(part.FormName(), string(value))
	return nil
}

// countText counts the text that the form keeps in memory.
func (f *formReader) countText(length int) error {
	if f.fieldBytes += int64(length); f.fieldBytes > maxFieldBytes {
		return &http.MaxBytesError{Limit: maxFieldBytes}
	}
	return nil
}

func (f *formReader) readFile(part *multipart.Part) error {
	if err := f.countText(len(part.FormName()) + len(part.FileName())); err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(part, formMemory-f.inMemory+1))
	if err != nil {
		return err
	}
	file := upload{name: part.FileName(), data: bytes.NewReader(head)}
	if f.inMemory+int64(len(head)) <= formMemory {
		f.inMemory += int64(len(head))
	} else if file.data, err = f.writeToDisk(io.MultiReader(file.data, part)); err != nil {
		return fmt.Errorf("receive a file: %w", err)
	}
	f.files[part.FormName()] = append(f.files[part.FormName()], file)
	return nil
}

// writeToDisk appends to the form's one temporary file, and returns that section of it.
func (f *formReader) writeToDisk(data io.Reader) (_ io.Reader, err error) {
	if f.spool == nil {
		if f.spool, err = scratch.File(); err != nil {
			return nil, err
		}
	}
	// The bare writer keeps a failure to read from passing for one of the disk.
	size, err := io.Copy(struct{ io.Writer }{f.spool}, data)
	section := io.NewSectionReader(f.spool, f.onDisk, size)
	f.onDisk += size
	return section, err
}

func (f *formReader) close() {
	if f.spool != nil {
		_ = f.spool.Close() // It has no name, and nothing in it is needed any more.
	}
}
