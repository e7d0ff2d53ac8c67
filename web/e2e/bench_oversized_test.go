package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// benchOversized sends bodies and files that are within their limit in bytes, and huge once they are decoded.
func benchOversized(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	server := site.serve()
	c := site.openChannel(server, channelSpec{})
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	workbook := func(cells string) string {
		return withXML(b, workbookOf(b, nil, [][]any{{"chat_id"}, {5100000011}}), "</row></sheetData>", cells+"</row></sheetData>")
	}
	imports := c.path("/imports?" + intoTopic + topic)
	for _, input := range []struct {
		name, method, path, body string
		status                   int
	}{
		{"a batch of 5,000,000 `{}`", http.MethodPut, c.path("/subscribers"), list("{}", 5_000_000), http.StatusRequestEntityTooLarge},
		{"8,000,000 `0` as updates", http.MethodPost, c.path("/updates"), list("0", 8_000_000), http.StatusRequestEntityTooLarge},
		{"a draft with 2,500,000 rules", http.MethodPost, "/broadcasts", `{"audience":{"include":` + list("{}", 2_500_000) + `}}`, http.StatusUnprocessableEntity},
		{"a workbook with a cell of 300 MB", http.MethodPost, imports, workbook(`<c t="str"><v>` + strings.Repeat("x", 300_000_000) + `</v></c>`), http.StatusRequestEntityTooLarge},
		{"a workbook with a row of 20,000,000 cells", http.MethodPost, imports, workbook(strings.Repeat(`<c><v>1</v></c>`, 20_000_000)), http.StatusRequestEntityTooLarge},
		{"a CSV row of 3,000,000 cells", http.MethodPost, imports, strings.Repeat("5100000011,", 3_000_000), http.StatusUnprocessableEntity},
		{"a JSON file of 5,000,000 `{}`", http.MethodPost, imports, list("{}", 5_000_000), http.StatusUnprocessableEntity},
	} {
		// Each has a process of its own, whose peak is its own.
		server.kill()
		server.start()
		took := timed(func() {
			require.NotEmpty(b, c.api.call(input.method, input.path, strings.NewReader(input.body)).refused(input.status))
		})
		peak := megabytes(b, server.pid(), "VmHWM")
		table.judge(fmt.Sprintf("Refuse %s, sent as %.1f MB", input.name, float64(len(input.body))/1e6), "< 2 s, < 100 MB",
			took < 2*time.Second && peak < 100, "%s, %d MB", milliseconds(took), peak)
	}
}
