package simulator

import (
	"context"
	"io"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFaultsLoseTheAnswerWithOrWithoutDelivering(t *testing.T) {
	for name, c := range map[string]struct {
		fault     Fault
		delivered int
		want      string
	}{
		"Reset":            {Reset(), 0, "failed to execute POST"},
		"DeliveredReset":   {Reset().AfterDelivering(), 1, "failed to execute POST"},
		"CutOff":           {CutOff(), 1, io.ErrUnexpectedEOF.Error()},
		"BadGateway":       {BadGateway(), 0, "invalid character '<'"},
		"DeliveredTimeout": {GatewayTimeout().AfterDelivering(), 1, "invalid character '<'"},
		"Rejected":         {Reject(500, "Internal Server Error: restart"), 0, "restart"},
	} {
		t.Run(name, func(t *testing.T) {
			f := setup(t, BotConfig{})
			f.FailNext(1, c.fault)
			require.ErrorContains(t, f.say(1, "hi"), c.want)
			assert.Len(t, f.Messages(1), c.delivered)
			require.NoError(t, f.say(2, "hi"))
		})
	}
}

// sayInBackground sends to chat 1 until it is answered or cancelled.
func (f fixture) sayInBackground(ctx context.Context) <-chan error {
	result := make(chan error, 1)
	go func() { result <- errorOf(f.client.SendMessageWithContext(ctx, 1, "hi", nil)) }()
	return result
}

func TestHangLastsUntilTheClientLeaves(t *testing.T) {
	f := setup(t, BotConfig{})
	f.FailNext(1, Hang().AfterDelivering())
	ctx, leave := context.WithCancel(t.Context())
	result := f.sayInBackground(ctx)
	require.Eventually(t, func() bool { return f.Totals().Messages == 1 }, patience, tick)
	leave()
	require.ErrorIs(t, <-result, context.Canceled)

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	require.NoError(t, f.server.http.Shutdown(ctx), "the handler must have ended")
}

func TestScriptedWaitBeginsWithItsAnswer(t *testing.T) {
	f := setup(t, BotConfig{})
	release := make(chan struct{})
	f.Script(Rule{ChatID: 1, Fault: Flood(600).HeldUntil(release)})
	result := f.sayInBackground(t.Context())
	require.Eventually(t, func() bool { return f.Totals().Deliveries == 1 }, patience, tick)
	require.NoError(t, f.say(2, "before"))
	close(release)
	refused(t, <-result, 429, "retry after 600")
	require.NoError(t, f.say(3, "inside"))

	inside := f.CallsInsideWaits(0)
	require.Len(t, inside, 1)
	assert.Equal(t, "inside", inside[0].Text)
	assert.True(t, f.Waits()[0].Scripted)
}

func TestMalformedFloodsStartNoWait(t *testing.T) {
	f := setup(t, BotConfig{})
	for retryAfter, parameters := range map[string]string{"": "", `"7"`: `,"parameters":{"retry_after":"7"}`} {
		f.FailNext(1, MalformedFlood(retryAfter))
		status, body := f.raw(t, "GET", "/bot"+f.Token()+"/sendMessage?chat_id=1&text=hi", "", "")
		assert.Equal(t, 429, status)
		assert.JSONEq(t, `{"ok":false,"error_code":429,"description":"Too Many Requests: retry after 7"`+parameters+`}`, body)
	}
	assert.Empty(t, f.Waits())
}

func TestRulesAndTheHookPickTheirCalls(t *testing.T) {
	f := setup(t, BotConfig{})
	f.Script(Rule{Contains: "news", Skip: 1, Times: 2, Fault: BadGateway()})
	f.SetHook(func(call Call) Fault {
		if call.Seq == 6 {
			return BadGateway()
		}
		return Fault{}
	})
	require.NoError(t, errorOf(f.client.GetMe(nil)))
	for i, text := range []string{"news", "other", "news", "news", "news", "news"} {
		_ = f.say(int64(i+1), text)
	}
	assert.Equal(t, map[int64]int{1: 1, 2: 1, 5: 1}, f.Copies(""))

	f.Script(Rule{Method: "getMe", Fault: Respond(200, "{}")})
	require.Error(t, errorOf(f.client.GetMe(nil)))
	f.ClearFaults()
	require.NoError(t, errorOf(f.client.GetMe(nil)))
}

func TestLatencyAndDelayAddUp(t *testing.T) {
	f := setup(t, BotConfig{})
	f.SetLatency(30 * time.Millisecond)
	f.FailNext(1, Fault{}.Delayed(30*time.Millisecond))
	require.NoError(t, f.say(1, "hi"))
	assert.GreaterOrEqual(t, time.Since(f.Times()[0]), 60*time.Millisecond)
}

func TestServerComesBackOnItsPort(t *testing.T) {
	f := setup(t, BotConfig{})
	require.NoError(t, f.say(1, "hi"))
	f.server.RefuseConnections()
	f.client = connect(t, f.server, f.Token())
	require.ErrorIs(t, f.say(2, "hi"), syscall.ECONNREFUSED)
	require.NoError(t, f.server.Restore())

	f.server.GoSilent()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, <-f.sayInBackground(ctx), context.DeadlineExceeded)
	require.NoError(t, f.server.Restore())
	require.NoError(t, f.say(3, "hi"))
	assert.Equal(t, map[int64]int{1: 1, 3: 1}, f.Copies(""))
}
