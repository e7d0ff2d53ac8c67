package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/fileid"
)

// DirName is the journals' folder in the data directory.
const DirName = "journal"

const fileSuffix = ".jsonl"

// Read reads a journal that a person gave under a name. Any other file is CodeInvalid.
func Read(name i18n.Text, file io.Reader) (journal Journal, err error) {
	lines := bufio.NewScanner(file)
	if !lines.Scan() || json.Unmarshal(lines.Bytes(), &journal.header) != nil || journal.header.Format == 0 {
		return journal, models.Invalid("journals", "%s is not a Sluice journal. Those are the %s files in the folder “%s” of a data directory.", name, fileSuffix, DirName)
	}
	if journal.header.Format > formatVersion {
		return journal, models.Invalid("journals", "%s was written by a newer release of Sluice.", name)
	}
	for lines.Scan() {
		// A crash can tear a line. If its entry was not written again, whole says so.
		if e := (entry{}); json.Unmarshal(lines.Bytes(), &e) == nil && new(pgtype.UUID).Scan(e.ID) == nil {
			journal.entries = append(journal.entries, e)
		}
	}
	if err := lines.Err(); err != nil {
		return journal, models.Invalid("journals", "%s cannot be read: %s.", name, err)
	}
	return journal, nil
}

// ReadGiven reads a journal, a folder of them, or those of a data directory.
func ReadGiven(path string) (journals []Journal, err error) {
	paths := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		paths = append(filesIn(path), filesIn(filepath.Join(path, DirName))...)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no journal that this user may read", path)
	}
	for _, path := range paths {
		journal, err := readFile(path)
		if err != nil {
			return nil, err
		}
		journals = append(journals, journal)
	}
	return journals, nil
}

// ReadOwn reads the journals that Writers have left in dir. One that cannot
// be read counts as missing, which only makes going live more careful.
func ReadOwn(dir string) (journals []Journal) {
	for _, path := range filesIn(dir) {
		journal, readErr := readFile(path)
		id, idErr := fileid.Of(path)
		if errors.Join(readErr, idErr) == nil {
			journal.copied = id != journal.header.File
			journals = append(journals, journal)
		}
	}
	return journals
}

func filesIn(dir string) (paths []string) {
	files, _ := fs.ReadDir(os.DirFS(dir), ".")
	for _, file := range files {
		if strings.HasSuffix(file.Name(), fileSuffix) {
			paths = append(paths, filepath.Join(dir, file.Name()))
		}
	}
	return paths
}

func readFile(path string) (Journal, error) {
	file, err := os.Open(path)
	if err != nil {
		return Journal{}, err
	}
	defer file.Close()
	return Read(i18n.Verbatim(path), file)
}
