package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"example.com/sluice/models/internal/fileid"
)

// headerSize leaves room for any header, so that it can be rewritten in place.
const headerSize = 256

// openFile is a journal that this process alone may write to, until close.
type openFile struct {
	file   *os.File
	header header
	grown  bool
}

func lockFile(dir, term string) (*openFile, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, term+fileSuffix), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	f := &openFile{file: file}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	// The database has every entry, so a file with no header is simply written anew.
	if json.NewDecoder(io.LimitReader(file, headerSize)).Decode(&f.header) != nil {
		f.header = header{Format: formatVersion, Term: term}
		if err := errors.Join(file.Truncate(0), f.writeHeader()); err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return f, nil
}

func (f *openFile) close() { _ = f.file.Close() }

func (f *openFile) add(entries []entry) error {
	var lines bytes.Buffer
	for _, e := range entries {
		line, err := json.Marshal(e)
		if err != nil {
			return err
		}
		// The break comes first, to end a line that a crash may have torn.
		lines.WriteByte('\n')
		lines.Write(line)
	}
	if _, err := f.file.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	if _, err := lines.WriteTo(f.file); err != nil {
		return err
	}
	f.header.Last, f.grown = entries[len(entries)-1].Position, true
	return nil
}

// finish records that the file lacks nothing as of now.
func (f *openFile) finish(keyCheck []byte, now time.Time) (err error) {
	if f.grown {
		// The header must never count entries that a power cut can still take.
		if err := f.file.Sync(); err != nil {
			return err
		}
	}
	if f.header.KeyCheck == nil {
		f.header.KeyCheck = keyCheck
	}
	f.header.Until = now.UTC()
	if f.header.File, err = fileid.Of(f.file.Name()); err != nil {
		return err
	}
	return f.writeHeader()
}

func (f *openFile) writeHeader() error {
	line, err := json.Marshal(f.header)
	if err == nil {
		_, err = f.file.WriteAt(fmt.Appendf(nil, "%-*s", headerSize, line), 0)
	}
	return err
}
