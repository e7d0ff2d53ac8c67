package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

// benchSheet takes one file as an import and then as a sheet. Each has a fresh process, whose peak memory is its own.
func benchSheet(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	server := site.serve()
	c := site.openChannel(server, atLimits(0, true))
	file := []byte("chat_id,Promo code,Renews on\n")
	for i, chat := range scatteredChats(million) {
		file = fmt.Appendf(file, "%d,MADE-UP-%07d,2031-01-%02d\n", chat, i, 1+i%28)
	}
	id := c.api.createDraft(c.draft("Your code is {{row.promo_code}}")).ID

	importTook := c.timeImport(b, topic, file)
	importPeak := megabytes(b, server.pid(), "VmHWM")
	server.restart()
	took := timed(func() {
		attached := decode[struct{ Rows, Recipients int }](c.api.call(http.MethodPut, broadcastPath(id)+"/sheet", bytes.NewReader(file)))
		require.Equal(b, million, attached.Rows)
		require.Equal(b, million, attached.Recipients)
	})
	peak := megabytes(b, server.pid(), "VmHWM")
	table.judge("Attach a sheet of 1,000,000 rows", "≤ their import", took <= importTook, "%.1f s, against %.1f s", took.Seconds(), importTook.Seconds())
	table.judge("… peak memory", "≤ their import", peak <= importPeak, "%d MB, against %d MB", peak, importPeak)
}
