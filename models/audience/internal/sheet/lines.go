package sheet

import (
	"bufio"
	"bytes"
	"cmp"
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
	scanner *bufio.Scanner
	// taken counts the lines before those that are ahead.
	taken int64
	ahead []string
	// overlong is set while the rest of a line past the limit is dropped.
	overlong bool
}

func newLines(text io.Reader) *lines {
	l := &lines{scanner: bufio.NewScanner(text)}
	l.scanner.Buffer(nil, 4*maxRowBytes)
	l.scanner.Split(l.split)
	return l
}

func (l *lines) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && len(data) > maxRowBytes, end < 0 && atEOF && len(data) > 0:
		advance = len(data)
	case end < 0, end == len(data)-1 && data[end] == '\r' && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		advance = end + 2
	default:
		advance = end + 1
	}
	if l.overlong {
		l.overlong = end < 0
		if rest := data[advance:]; len(rest) > 0 {
			// A Scanner at the end of its input stops at the first empty-handed call.
			more, line, err := l.split(rest, atEOF)
			return advance + more, line, err
		}
		return advance, nil, nil
	}
	l.overlong = end < 0
	return advance, data[:advance], nil
}

// peek returns the nth line that is not taken, from 0.
func (l *lines) peek(n int) (string, error) {
	for len(l.ahead) <= n {
		// After a failed read the Scanner would hand over half a line.
		if !l.scanner.Scan() || l.scanner.Err() != nil {
			return "", cmp.Or(l.scanner.Err(), io.EOF)
		}
		l.ahead = append(l.ahead, l.scanner.Text())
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
