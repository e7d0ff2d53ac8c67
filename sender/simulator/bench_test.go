package simulator

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
)

// BenchmarkSend measures the handler without the network, and what the ledger
// keeps when each message goes to a new chat.
func BenchmarkSend(b *testing.B) {
	const part = "--x\r\nContent-Disposition: form-data; name=%q\r\n\r\n%v\r\n"
	sim := New(Options{})
	bot := sim.AddBot(BotConfig{Limits: Limits{Chat: PerSecond(1)}})
	rest := fmt.Sprintf(part+part+"--x--\r\n", "parse_mode", "HTML", "text", strings.Repeat("<b>News</b> of the day. ", 10))
	req := httptest.NewRequestWithContext(b.Context(), http.MethodPost, "/bot"+bot.Token()+"/sendMessage", nil)
	req.Header.Set("Content-Type", "multipart/form-data; boundary=x")
	before := liveHeap()
	for chatID := 1; b.Loop(); chatID++ {
		call := *req
		call.Body = io.NopCloser(strings.NewReader(fmt.Sprintf(part, "chat_id", chatID) + rest))
		sim.ServeHTTP(httptest.NewRecorder(), &call)
	}
	b.ReportMetric((liveHeap()-before)/float64(b.N), "kept-B/op")
	if got := bot.Totals().Messages; got != b.N {
		b.Fatalf("%d of %d messages arrived", got, b.N)
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkSendOverHTTP includes the cost of gotgbot and of loopback TCP.
func BenchmarkSendOverHTTP(b *testing.B) {
	f := setup(b, BotConfig{})
	for chatID := int64(1); b.Loop(); chatID++ {
		if err := f.say(chatID, "<b>News</b> of the day."); err != nil {
			b.Fatal(err)
		}
	}
}
