package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/sluice/models"
)

const maxRowBytes = 64 << 10

// EncodingName returns the usual name of an encoding: "cp1251" is "windows-1251".
func EncodingName(name string) (string, error) {
	named, err := encodingNamed(name)
	if err != nil {
		return "", err
	}
	return htmlindex.Name(named)
}

func encodingNamed(name string) (encoding.Encoding, error) {
	named, err := htmlindex.Get(name)
	if err != nil || named == encoding.Replacement {
		return nil, models.Invalid("encoding", "%.40q is not an encoding that Sluice knows. Use a name such as windows-1251, windows-1252, shift_jis or gbk.", name)
	}
	return named, nil
}

// Decode reads a file from its top as UTF-8. A byte order mark outranks the
// name. With no name, bytes that are not UTF-8 come through as they are.
func Decode(file io.ReadSeeker, name string) (io.Reader, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return decode(file, name)
}

func decode(file io.Reader, name string) (io.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if name != "" && name != "utf-8" {
		named, err := encodingNamed(name)
		if err != nil {
			return nil, err
		}
		decoder = named.NewDecoder()
	}
	return transform.NewReader(file, unicode.BOMOverride(decoder)), nil
}

// line is a line of text. One past the limit keeps only enough to tell that, and whether its quotes pair up.
type line struct {
	number    int64
	text, end string
}

func (l line) tooLong() bool { return len(l.text) > maxRowBytes }

// lines reads text by lines that end in LF, CRLF or CR.
type lines struct {
	text *bufio.Reader
	// count is the number of the last line that was read.
	count  int64
	buffer []byte
}

func newLines(text io.Reader) *lines { return &lines{text: bufio.NewReader(text)} }

func (l *lines) next() (line, error) {
	l.buffer = l.buffer[:0]
	b, err := l.text.ReadByte()
	if err != nil {
		return line{}, err
	}
	for ; err == nil && b != '\r' && b != '\n'; b, err = l.text.ReadByte() {
		switch {
		case len(l.buffer) <= maxRowBytes:
			l.buffer = append(l.buffer, b)
		case b == '"' && len(l.buffer) > maxRowBytes+1:
			l.buffer = l.buffer[:maxRowBytes+1]
		case b == '"':
			l.buffer = append(l.buffer, b)
		}
	}
	end := "\n"
	if b == '\r' {
		var after []byte
		if after, err = l.text.Peek(1); bytes.Equal(after, []byte("\n")) {
			end = "\r\n"
			_, err = l.text.Discard(1)
		} else {
			end = "\r"
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return line{}, err
	}
	l.count++
	return line{number: l.count, text: string(l.buffer), end: end}, nil
}
