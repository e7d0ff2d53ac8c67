package telegram

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/simulator"
)

func TestLostAnswerOnAReusedConnectionIsNeverResent(t *testing.T) {
	t.Parallel()
	faults := map[string]simulator.Fault{
		"Reset":         simulator.Reset().AfterDelivering(),
		"CutOff":        simulator.CutOff(),
		"EndlessAnswer": simulator.Respond(200, `{"ok":true,"result":{"message_id":1}}`+strings.Repeat(" ", maxDeliveryAnswer)).AfterDelivering(),
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setup(t)
			for _, call := range []outbox.Call{textCall("text"), mediaCall("upload", content.MediaPhoto)} {
				f.mustDeliver(textCall("warm"))
				f.bot.FailNext(1, fault)
				assert.Equal(t, outbox.Unanswered, f.deliver(call).Kind)
				assert.Equal(t, 1, f.bot.Copies(call.Message.Text)[chatID])
			}
		})
	}
}

func TestSilenceEndsAtTheSendTimeout(t *testing.T) {
	t.Parallel()
	f := setup(t)
	f.mustDeliver(textCall("warm"))
	f.client.config.SendTimeout = time.Second
	f.bot.FailNext(1, simulator.Hang())
	assert.Equal(t, outcomeOf(outbox.Unanswered, outbox.ReasonTimeout), meaning(f.deliver(textCall("Hi"))))
}

func TestSlowAnswerOutlivesGotgbotsOwnTimeout(t *testing.T) {
	t.Parallel()
	f := setup(t)
	f.bot.SetLatency(gotgbot.DefaultTimeout + 200*time.Millisecond)
	f.mustDeliver(textCall("Hi"))
}

func TestRefusedConnectionIsNeverWritten(t *testing.T) {
	t.Parallel()
	f := setup(t)
	f.server.RefuseConnections()
	for _, call := range []outbox.Call{textCall("Hi"), mediaCall("Hi", content.MediaPhoto)} {
		outcome := f.deliver(call)
		assert.Equal(t, outbox.NeverWritten, outcome.Kind)
		assert.Contains(t, outcome.Description, "refused")
	}
}

// breakableConn fails its writes on demand, like a connection that died while idle.
type breakableConn struct {
	net.Conn
	broken *atomic.Bool
}

func (c breakableConn) Write(p []byte) (int, error) {
	if c.broken.CompareAndSwap(true, false) {
		return 0, io.ErrClosedPipe
	}
	return c.Conn.Write(p)
}

// watchDials counts the client's connections, and can break the next write.
func (f fixture) watchDials() (dials *atomic.Int32, broken *atomic.Bool) {
	dials, broken, dial := new(atomic.Int32), new(atomic.Bool), f.client.transport.DialContext
	f.client.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		dials.Add(1)
		conn, err := dial(ctx, network, address)
		return breakableConn{conn, broken}, err
	}
	return dials, broken
}

func TestConnectionFoundDeadIsNotUnknown(t *testing.T) {
	t.Parallel()
	f := setup(t)
	_, broken := f.watchDials()
	f.mustDeliver(textCall("warm"))
	broken.Store(true)
	assert.Equal(t, outbox.NeverWritten, f.deliver(textCall("Hi")).Kind)
	assert.Empty(t, f.bot.Copies("Hi"))
}

func TestUploadThatBreaksOffSendsNothing(t *testing.T) {
	t.Parallel()
	f, call := setup(t), mediaCall("Hi", content.MediaPhoto, content.MediaPhoto)
	call.Files[1].Open = func() io.Reader {
		return io.MultiReader(io.LimitReader(endless{}, 1<<20), iotest.ErrReader(fmt.Errorf("database gone: %w", io.EOF)))
	}
	assert.Equal(t, outbox.NeverWritten, f.deliver(call).Kind)
	assert.Zero(t, f.bot.Totals().Messages)
}

func TestWithdrawnFormNeverYieldsItsEnd(t *testing.T) {
	t.Parallel()
	body, err := newForm(map[string]any{"text": "Hi"})
	require.NoError(t, err)
	require.True(t, body.withdraw())
	_, err = io.ReadAll(body)
	assert.ErrorIs(t, err, errWithdrawn)
}

func TestBurstsReuseTheirConnections(t *testing.T) {
	t.Parallel()
	const burst = 50
	f := setup(t)
	f.client.transport.IdleConnTimeout = time.Minute // However slow the machine is.
	dials, _ := f.watchDials()
	for range 3 {
		var arrived atomic.Int32
		all := make(chan struct{})
		f.bot.SetHook(func(simulator.Call) simulator.Fault {
			if arrived.Add(1) == burst {
				close(all)
			}
			return simulator.Fault{}.HeldUntil(all)
		})
		var calls sync.WaitGroup
		for range burst {
			calls.Go(func() { f.deliver(textCall("Hi")) })
		}
		calls.Wait()
	}
	assert.Less(t, int(dials.Load()), 2*burst)
}

func TestRedirectIsNotFollowed(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusFound, http.StatusTemporaryRedirect} {
		f := setup(t)
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, f.server.URL+r.URL.Path, status)
		}))
		t.Cleanup(front.Close)
		f.client.api = newServer(front.URL)
		assert.Equal(t, unclear, meaning(f.deliver(textCall("Hi"))))
		assert.Empty(t, f.bot.Calls())
	}
}

func TestNoErrorHoldsTheToken(t *testing.T) {
	t.Parallel()
	breakages := map[string]func(fixture){
		"Refused":    func(f fixture) { f.server.RefuseConnections() },
		"BadAddress": func(f fixture) { f.client.api.root += "%zz" },
		"EchoedByAProxy": func(f fixture) {
			f.bot.SetHook(func(simulator.Call) simulator.Fault {
				return simulator.Reject(400, "No route to /bot"+strings.ReplaceAll(f.bot.Token(), ":", "%3A")+" or /bot"+f.bot.Token())
			})
		},
	}
	for name, breakage := range breakages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setup(t)
			breakage(f)
			api := f.client.API(f.credentials)
			_, err := api.GetUpdatesWithContext(t.Context(), nil)
			require.Error(t, err)
			_, secret, _ := strings.Cut(f.bot.Token(), ":")
			assert.NotContains(t, fmt.Sprintf("%v %#v %+v %+v", err, err, api, f.deliver(textCall("Hi"))), secret)
		})
	}
}

func TestAPIKeepsAFloodWaitAndNamesIntakeFaults(t *testing.T) {
	t.Parallel()
	f := setup(t)
	poll := func(fault simulator.Fault) error {
		f.bot.Script(simulator.Rule{Method: "getUpdates", Times: 1, Fault: fault})
		_, err := f.client.API(f.credentials).GetUpdatesWithContext(t.Context(), nil)
		return err
	}
	refusal, ok := errors.AsType[*gotgbot.TelegramError](poll(simulator.Flood(7)))
	require.True(t, ok)
	assert.EqualValues(t, 7, refusal.ResponseParams.RetryAfter)

	for description, want := range map[string]bot.FaultKind{
		"terminated by other getUpdates request; make sure that only one bot instance is running": bot.FaultOtherPoller,
		"terminated by setWebhook request": bot.FaultWebhookSet,
		"can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first": bot.FaultWebhookSet,
	} {
		assert.Equal(t, want, IntakeFault(poll(simulator.Reject(409, "Conflict: "+description))))
	}
	assert.Equal(t, bot.FaultTokenRefused, IntakeFault(poll(simulator.Reject(401, "Unauthorized"))))
	assert.Equal(t, bot.FaultOther, IntakeFault(poll(simulator.BadGateway())))
	assert.Equal(t, bot.FaultOther, IntakeFault(poll(simulator.ProxyPage(401))))
	assert.NotErrorAs(t, poll(simulator.ProxyPage(403)), &refusal)
	assert.Error(t, poll(simulator.Respond(200, `{"ok":true,"result":null}`)))
}

func TestWebhookIsCalledOnAsManyConnectionsAsTelegramAllows(t *testing.T) {
	t.Parallel()
	f := setup(t)
	require.NoError(t, f.client.SetWebhook(t.Context(), f.credentials, f.server.URL+"/made-up", "secret"))
	info, err := f.client.API(f.credentials).GetWebhookInfoWithContext(t.Context(), nil)
	require.NoError(t, err)
	assert.EqualValues(t, 100, info.MaxConnections)
}

func TestSetWebhookOutlastsABriefFailure(t *testing.T) {
	t.Parallel()
	f := setup(t)
	f.bot.Script(simulator.Rule{Method: "setWebhook", Times: 1, Fault: simulator.Flood(0)})
	require.NoError(t, f.client.SetWebhook(t.Context(), f.credentials, f.server.URL+"/made-up", "secret"))
	assert.Equal(t, 2, f.bot.Calls()["setWebhook"])
}
