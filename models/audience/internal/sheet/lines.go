package sheet

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/sluice/models"
)

const (
	maxRowBytes = 64 << 10
	rowTooLong  = "The row is longer than the limit of 64 KB."
)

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
	var decoder transform.Transformer = transform.Nop
	if name != "" && name != "utf-8" {
		named, err := encodingNamed(name)
		if err != nil {
			return nil, err
		}
		decoder = named.NewDecoder()
	}
	_, err := file.Seek(0, io.SeekStart)
	return transform.NewReader(file, unicode.BOMOverride(decoder)), err
}

// lines reads text by lines that end in LF, CRLF or CR, and can look ahead.
type lines struct {
	text *bufio.Reader
	// taken counts the lines before those that are ahead.
	taken int64
	ahead []string
}

func newLines(text io.Reader) *lines { return &lines{text: bufio.NewReader(text)} }

// read returns a line with its end. Of one past the limit it keeps only enough to tell that.
func (l *lines) read() (string, error) {
	line := make([]byte, 0, 128)
	for {
		b, err := l.text.ReadByte()
		if errors.Is(err, io.EOF) && len(line) > 0 {
			return string(line), nil
		}
		if err != nil {
			return "", err
		}
		if len(line) <= maxRowBytes || b == '\r' || b == '\n' {
			line = append(line, b)
		}
		if b == '\r' {
			next, err := l.text.Peek(1)
			if err != nil && !errors.Is(err, io.EOF) {
				return "", err
			}
			if string(next) == "\n" {
				continue
			}
		}
		if b == '\r' || b == '\n' {
			return string(line), nil
		}
	}
}

// peek returns the nth line that is not taken, from 0.
func (l *lines) peek(n int) (string, error) {
	for len(l.ahead) <= n {
		line, err := l.read()
		if err != nil {
			return "", err
		}
		l.ahead = append(l.ahead, line)
	}
	return strings.TrimRight(l.ahead[n], "\r\n"), nil
}

// endOf returns the line end of a line that was peeked at.
func (l *lines) endOf(n int) string { return l.ahead[n][len(strings.TrimRight(l.ahead[n], "\r\n")):] }

// take passes over lines, and returns the number of the first.
func (l *lines) take(count int) int64 {
	first := l.taken + 1
	l.taken, l.ahead = l.taken+int64(count), l.ahead[count:]
	return first
}
