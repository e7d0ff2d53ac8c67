package livecheck

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/sender/telegram"
)

const chatID = 555_000_111

// openLane permits every call at once. The real one leaves a second between two, and web/e2e tests it.
type openLane struct {
	permits int
	waits   []time.Duration
}

func (l *openLane) AwaitPermit(ctx context.Context, _, _ int64, _ int) (lane.Permit, error) {
	l.permits++
	return lane.Permit{}, ctx.Err()
}

func (l *openLane) StoreFloodWait(_ context.Context, _ lane.Permit, wait time.Duration) error {
	l.waits = append(l.waits, wait)
	return nil
}

type fixture struct {
	Check
	telegram    *simulator.Bot
	lane        *openLane
	held        []string
	differences map[string]string
}

func setup(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	server := simulator.Start(t)
	f := &fixture{telegram: server.AddBot(simulator.BotConfig{Stars: 100}), lane: &openLane{}, differences: map[string]string{}}
	token, err := bot.ParseToken(f.telegram.Token())
	require.NoError(t, err)
	f.Check = Check{
		Client: telegram.NewClient(telegram.Config{APIURL: server.URL, SendTimeout: time.Minute}),
		Lanes:  f.lane, Credentials: bot.Credentials{Token: token}, ChatID: chatID,
		Report: func(finding Finding) {
			if finding.Difference == "" {
				f.held = append(f.held, finding.Assumption)
			} else {
				f.differences[finding.Assumption] = finding.Difference
			}
		},
	}
	return f
}

// failCall replaces the answer to the nth call, from 1.
func (f *fixture) failCall(n int, fault simulator.Fault) {
	f.telegram.Script(simulator.Rule{Skip: n - 1, Times: 1, Fault: fault})
}

func (f *fixture) left() (messages int) {
	for _, m := range f.telegram.Conversation(chatID) {
		if !m.Deleted {
			messages++
		}
	}
	return messages
}

func TestSimulatorAnswersAsSluiceAssumes(t *testing.T) {
	f := setup(t)
	require.NoError(t, f.Run(t.Context()))

	require.Empty(t, f.differences)
	require.Len(t, f.held, 23)
	totals := f.telegram.Totals()
	require.Equal(t, 8, totals.Messages)
	require.Len(t, f.telegram.Conversation(chatID), totals.Messages, "all are in the one chat")
	require.Zero(t, totals.Paid)
	for _, m := range f.telegram.Conversation(chatID) {
		require.True(t, m.Silent, m.Text)
	}
	require.Equal(t, totals.Deliveries, f.lane.permits, "each call has a permit")
	require.Zero(t, f.left())
}

func TestDifferencesAreReportedWithoutTokenOrChat(t *testing.T) {
	f := setup(t)
	chat := strconv.Itoa(chatID)
	f.telegram.SetHook(func(call simulator.Call) simulator.Fault {
		switch {
		case strings.HasSuffix(call.Text, "<br>"):
			return simulator.Reject(http.StatusBadRequest, "Bad Request: MARKUP_ODD in "+chat+" by "+f.telegram.Token())
		case call.Method == "sendVideo":
			return simulator.Respond(http.StatusOK, `{"ok":true,"result":{"message_id":999}}`)
		case call.Text == "<b> </b>":
			return simulator.Respond(http.StatusOK, `{"ok":true,"result":{"message_id":998}}`)
		}
		return simulator.Fault{}
	})
	require.NoError(t, f.Run(t.Context()))

	require.Len(t, f.differences, 3)
	reworded := f.differences["An unknown tag is refused"]
	require.Contains(t, reworded, `HTTP 400 "Bad Request: MARKUP_ODD in CHAT by`)
	require.Contains(t, reworded, "expected content_refused/bad_markup")
	require.NotContains(t, reworded, f.telegram.Token())
	require.Contains(t, f.differences["A video can be uploaded"], "file_id")
	require.Contains(t, f.differences["A text of only tags is refused"], "HTTP 200. Sluice reads it as delivered")
	require.Zero(t, f.left())
}

func TestFloodEndsTheCheckAndIsStored(t *testing.T) {
	f := setup(t)
	f.failCall(3, simulator.Flood(0))

	require.ErrorContains(t, f.Run(t.Context()), "asked the bot to wait")
	require.Len(t, f.lane.waits, 1)
	require.Equal(t, 2, f.telegram.Totals().Messages)
	require.Empty(t, f.differences)
	require.Zero(t, f.left())
}

func TestLostChatOrTokenEndsTheCheck(t *testing.T) {
	t.Parallel()
	for code, description := range map[int]string{http.StatusForbidden: "Forbidden: bot was blocked by the user", http.StatusUnauthorized: "Unauthorized"} {
		t.Run(description, func(t *testing.T) {
			f := setup(t)
			f.failCall(1, simulator.Reject(code, description))

			require.ErrorContains(t, f.Run(t.Context()), description)
			require.Equal(t, 1, f.lane.permits)
			require.Empty(t, f.differences)
		})
	}
}

func TestLostAnswerIsNotRepeatedAndIsOwnedUpTo(t *testing.T) {
	f := setup(t)
	f.failCall(2, simulator.BadGateway().AfterDelivering())

	require.ErrorContains(t, f.Run(t.Context()), "may be left in the chat")
	require.Equal(t, 2, f.telegram.Totals().Messages)
	require.Equal(t, 1, f.left())
}

func TestInterruptedCheckStillDeletesWhatItSent(t *testing.T) {
	f := setup(t)
	ctx, interrupt := context.WithCancel(t.Context())
	f.Report = func(Finding) { interrupt() }

	require.ErrorIs(t, f.Run(ctx), context.Canceled)
	require.Equal(t, 1, f.telegram.Totals().Messages)
	require.Zero(t, f.left())
}
