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

// witness remembers the last pulse outside the database, in memory and in a
// file. It can only add doubt, and the file is lost with its disk anyway, so
// Sluice runs on without one that it cannot read or write.
type witness struct {
	dir  string
	last installation.Pulse
}

func (w *witness) remember(last installation.Pulse) {
	w.last = last
	if os.MkdirAll(w.dir, 0o700) != nil {
		return
	}
	// One write of a fixed width, so that a reader never finds the file empty.
	if file, err := os.OpenFile(filepath.Join(w.dir, last.Term+pulseSuffix), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = fmt.Fprintf(file, "%019d", last.Pulse)
		_ = file.Close()
	}
}

// recall returns the highest pulse that is known of each term.
func (w *witness) recall() map[string]int64 {
	known := map[string]int64{}
	files, _ := os.ReadDir(w.dir)
	for _, file := range files {
		if term, isPulse := strings.CutSuffix(file.Name(), pulseSuffix); isPulse {
			text, _ := os.ReadFile(filepath.Join(w.dir, file.Name()))
			known[term], _ = strconv.ParseInt(string(text), 10, 64)
		}
	}
	known[w.last.Term] = max(known[w.last.Term], w.last.Pulse)
	return known
}
