package e2e

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

func benchImportUndo(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	server := site.serve()
	c := site.openChannel(server, atLimits(0, true))
	file, err := io.ReadAll(chatsCSV(scatteredChats(million)))
	require.NoError(b, err)
	id := c.api.awaitImport(c.api.startImport(c.botID, topic, bytes.NewReader(file))).ID

	type counted struct{ Counts struct{ Unsubscribed int } }
	planned := timed(func() {
		require.Equal(b, million, decode[counted](c.api.get(fmt.Sprintf("/imports/%d/undo", id))).Counts.Unsubscribed)
	})
	undone := timed(func() { c.api.undoImport(id) })
	require.Equal(b, million, decode[struct{ Undo counted }](c.api.get(fmt.Sprint("/imports/", id))).Undo.Counts.Unsubscribed)
	table.note("Count what undoing an import of 1,000,000 rows would do; undo it", "%.1f s; %.1f s", planned.Seconds(), undone.Seconds())
	table.judgePeakMemory(b, "… peak memory", server)
}
