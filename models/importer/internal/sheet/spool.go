package sheet

import (
	"os"

	"example.com/sluice/models/scratch"
)

// spoolMemory is how much a spool gathers before it moves that to its file.
const spoolMemory = 4 << 20

// spool holds pieces end to end, the older ones in a temporary file with no name.
// The garbage collector closes the file, which deletes it.
type spool struct {
	file   *os.File
	onDisk int
	recent []byte
	// noDisk says that the temporary folder has failed, so the rest stays in memory.
	noDisk bool
}

func (s *spool) size() int { return s.onDisk + len(s.recent) }

func (s *spool) add(piece []byte) {
	if len(s.recent) >= spoolMemory && !s.noDisk {
		s.noDisk = s.moveToDisk() != nil
	}
	s.recent = append(s.recent, piece...)
}

func (s *spool) moveToDisk() (err error) {
	if s.file == nil {
		if s.file, err = scratch.File(); err != nil {
			return err
		}
	}
	if _, err := s.file.Write(s.recent); err != nil {
		return err
	}
	s.onDisk, s.recent = s.size(), s.recent[:0]
	return nil
}

// read fills piece with the one that was added at offset.
func (s *spool) read(piece []byte, offset int) error {
	if offset >= s.onDisk {
		copy(piece, s.recent[offset-s.onDisk:])
		return nil
	}
	_, err := s.file.ReadAt(piece, int64(offset))
	return err
}
