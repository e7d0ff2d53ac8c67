package sheet

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"strings"
)

// sharedStrings holds a workbook's distinct texts. It reads only as far
// as cells have asked, so a look at the first rows does not wait for a million names.
type sharedStrings struct {
	// places has the offset and the length of each text, in placeBytes.
	texts, places spool
	// unread is nil once the part has ended, and failure is why, unless it was whole.
	unread  *tokens
	failure error
}

const placeBytes = 8

func (s *sharedStrings) count() int { return s.places.size() / placeBytes }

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
	var place [placeBytes]byte
	binary.BigEndian.PutUint32(place[:4], uint32(s.texts.size())) //nolint:gosec // The part is at most maxSharedStrings.
	binary.BigEndian.PutUint32(place[4:], uint32(len(item.text))) //nolint:gosec // It is at most maxCellBytes.
	s.places.add(place[:])
	s.texts.add([]byte(item.text))
	return nil
}

// at reports damage only for a text from beyond it, so that its row can be found.
func (s *sharedStrings) at(index string) (string, error) {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	for err == nil && i >= s.count() && s.unread != nil {
		s.readMore()
	}
	if err != nil || i < 0 || i >= s.count() {
		return "", cmp.Or(s.failure, errors.New("a cell names a text that is not there"))
	}
	var place [placeBytes]byte
	if err := s.places.read(place[:], i*placeBytes); err != nil {
		return "", err
	}
	text := make([]byte, binary.BigEndian.Uint32(place[4:]))
	err = s.texts.read(text, int(binary.BigEndian.Uint32(place[:4])))
	return string(text), err
}
