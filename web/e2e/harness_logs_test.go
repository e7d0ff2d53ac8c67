package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
)

var (
	// logDir outlives the run. It exists only if a test failed.
	logDir = filepath.Join(os.TempDir(), fmt.Sprintf("sluice-logs-%d", os.Getpid()))

	toldOfLogFile sync.Map
	notInFileName = regexp.MustCompile(`[^\w.-]+`)
)

// logFileOf names the file for the output of a test's processes. The test hears
// of it before anything can fail, so that its assertion is the last thing printed.
func logFileOf(t testing.TB) string {
	path := filepath.Join(logDir, notInFileName.ReplaceAllString(t.Name(), "_")+".log")
	_, benchmark := t.(*testing.B) // A benchmark prints its log even when it passes.
	if _, told := toldOfLogFile.LoadOrStore(t, true); !told && !benchmark {
		t.Logf("on failure, sluice's output is in %s", path)
	}
	return path
}

func appendTo(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
