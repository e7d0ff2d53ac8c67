package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// waitGrace excuses calls that were on their way when Telegram answered 429.
// It is wide enough for a loaded machine, and half of the shortest wait that tests script.
const waitGrace = time.Second

// ledger is what Telegram really did with one broadcast.
type ledger struct {
	// copies holds the ids of the messages that each chat received.
	copies      map[int64][]int64
	insideWaits []simulator.Call
}

// requireTruthful holds a broadcast at rest against the simulator's ledger, and
// returns its rows. The marker is visible text that only this broadcast has.
func (c channel) requireTruthful(id int64, marker string) []apiDelivery {
	t := c.api.t
	t.Helper()
	rows := c.api.deliveries(id, "")
	found := discrepancies(c.api.broadcast(id).Counts, rows, c.ledger(marker))
	require.Empty(t, found[:min(len(found), 20)], "%d discrepancies in all", len(found))
	return rows
}

// requireOneCopyEach also requires that every subscriber of the channel was sent their copy.
func (c channel) requireOneCopyEach(id int64, marker string) {
	t := c.api.t
	t.Helper()
	var sent []int64
	for _, row := range c.requireTruthful(id, marker) {
		require.Equal(t, "sent", row.Status, "%+v", row)
		sent = append(sent, row.ChatID)
	}
	require.Equal(t, slices.Sorted(slices.Values(c.chats)), slices.Sorted(slices.Values(sent)))
}

func (c channel) ledger(marker string) ledger {
	l := ledger{copies: map[int64][]int64{}, insideWaits: c.bot.CallsInsideWaits(waitGrace)}
	for _, message := range c.bot.AllMessages() {
		if message.ChatID != testChat && strings.Contains(message.Text, marker) {
			l.copies[message.ChatID] = append(l.copies[message.ChatID], message.ID)
		}
	}
	return l
}

func discrepancies(counts map[string]int, rows []apiDelivery, l ledger) []string {
	var found []string
	report := func(format string, args ...any) { found = append(found, fmt.Sprintf(format, args...)) }

	tally := map[string]int{"total": len(rows)}
	hasRow := map[int64]bool{}
	for _, row := range rows {
		tally[row.Status]++
		if hasRow[row.ChatID] {
			report("chat %d has two rows", row.ChatID)
		}
		hasRow[row.ChatID] = true

		switch received := l.copies[row.ChatID]; {
		case row.Reason == "marked_sent" && len(received) > 0:
			// A person's word brings no message id.
		case row.Status == "sent" && !slices.Contains(received, row.MessageID):
			report("chat %d is sent as message %d, but received %v", row.ChatID, row.MessageID, received)
		case len(received) > 0 && !slices.Contains([]string{"sent", "sending", "unknown"}, row.Status):
			report("chat %d is %s, but received a copy", row.ChatID, row.Status)
		}
	}
	for chat, received := range l.copies {
		if len(received) > 1 {
			report("chat %d received %d copies", chat, len(received))
		}
		if !hasRow[chat] {
			report("chat %d received a copy, but has no row", chat)
		}
	}
	for _, status := range append([]string{"total"}, deliveryStatuses...) {
		if counts[status] != tally[status] {
			report("%s is counted as %d, but has %d rows", status, counts[status], tally[status])
		}
	}
	for _, call := range l.insideWaits {
		report("chat %d was called inside a wait", call.ChatID)
	}
	return found
}

// Every other test leans on this check, so it must be seen to fail.
func TestLedgerCheckFindsEachKindOfLie(t *testing.T) {
	t.Parallel()
	sent := apiDelivery{ChatID: 1, Status: "sent", MessageID: 7}
	oneSent := map[string]int{"total": 1, "sent": 1}
	received := map[int64][]int64{1: {7}}
	require.Empty(t, discrepancies(oneSent, []apiDelivery{sent}, ledger{copies: received}))

	tests := []struct {
		want   string
		counts map[string]int
		rows   []apiDelivery
		ledger ledger
	}{
		{"chat 1 received 2 copies", oneSent, []apiDelivery{sent}, ledger{copies: map[int64][]int64{1: {7, 8}}}},
		{"chat 1 is sent as message 7, but received []", oneSent, []apiDelivery{sent}, ledger{}},
		{"chat 1 is failed, but received a copy", map[string]int{"total": 1, "failed": 1}, []apiDelivery{{ChatID: 1, Status: "failed"}}, ledger{copies: received}},
		{"chat 1 received a copy, but has no row", nil, nil, ledger{copies: received}},
		{"chat 1 has two rows", map[string]int{"total": 2, "sent": 2}, []apiDelivery{sent, sent}, ledger{copies: received}},
		{"sent is counted as 0, but has 1 rows", map[string]int{"total": 1}, []apiDelivery{sent}, ledger{copies: received}},
		{"chat 1 was called inside a wait", oneSent, []apiDelivery{sent}, ledger{copies: received, insideWaits: []simulator.Call{{ChatID: 1}}}},
	}
	for _, test := range tests {
		require.Equal(t, []string{test.want}, discrepancies(test.counts, test.rows, test.ledger))
	}
}
