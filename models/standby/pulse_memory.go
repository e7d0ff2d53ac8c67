package standby

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/sluice/models/installation"
)

const pulseSuffix = ".pulse"

// pulseMemory keeps the last pulse outside the database, in memory and in a file,
// to show when the database has gone back in time. The file is only an extra
// check, so Sluice runs on if it cannot be read or written.
type pulseMemory struct {
	dir  string
	last installation.Pulse
}

func (m *pulseMemory) remember(last installation.Pulse) {
	m.last = last
	if os.MkdirAll(m.dir, 0o700) != nil {
		return
	}
	// One write of a fixed width, so that a reader never finds the file empty.
	if file, err := os.OpenFile(filepath.Join(m.dir, last.Term+pulseSuffix), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = fmt.Fprintf(file, "%019d", last.Pulse)
		_ = file.Close()
	}
}

// recall returns the highest pulse that is known of each term.
func (m *pulseMemory) recall() map[string]int64 {
	known := map[string]int64{}
	files, _ := os.ReadDir(m.dir)
	for _, file := range files {
		if term, isPulse := strings.CutSuffix(file.Name(), pulseSuffix); isPulse {
			text, _ := os.ReadFile(filepath.Join(m.dir, file.Name()))
			known[term], _ = strconv.ParseInt(string(text), 10, 64)
		}
	}
	known[m.last.Term] = max(known[m.last.Term], m.last.Pulse)
	return known
}
