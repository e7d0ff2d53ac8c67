package sheet

import (
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"
)

// sharedStrings packs a workbook's distinct texts end to end. It reads only as far
// as cells have asked, so a look at the first rows does not wait for a million names.
type sharedStrings struct {
	packed strings.Builder
	ends   []int32
	// unread is nil once the part has ended, and failure is why, unless it was whole.
	unread  *tokens
	failure error
}

// A stored file caches one place, so the texts and the sheet must not take short turns.
const textsReadAtOnce = 256 << 10

func (s *sharedStrings) readMore() {
	for until := s.unread.decoder.InputOffset() + textsReadAtOnce; s.unread.decoder.InputOffset() < until; {
		if err := s.readOne(); err != nil {
			if s.unread = nil; !errors.Is(err, io.EOF) {
				s.failure = err
			}
			return
		}
	}
}

func (s *sharedStrings) readOne() error {
	if _, err := s.unread.seek("si"); err != nil {
		return err
	}
	item, err := s.unread.content()
	if err != nil {
		return err
	}
	s.packed.WriteString(item.text)
	s.ends = append(s.ends, int32(s.packed.Len())) //nolint:gosec // The part is at most maxSharedStrings.
	return nil
}

// at reports damage only for a text from beyond it, so that its row can be found.
func (s *sharedStrings) at(index string) (string, error) {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	for err == nil && i >= len(s.ends) && s.unread != nil {
		s.readMore()
	}
	if err != nil || i < 0 || i >= len(s.ends) {
		return "", cmp.Or(s.failure, errors.New("a cell names a text that is not there"))
	}
	var start int32
	if i > 0 {
		start = s.ends[i-1]
	}
	return s.packed.String()[start:s.ends[i]], nil
}
