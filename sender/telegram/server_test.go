package telegram

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/simulator"
)

func (f fixture) signedInAs(user string) fixture {
	f.client = NewClient(Config{APIURL: strings.Replace(f.server.URL, "://", "://"+user+"@", 1), SandboxURL: func() string { return f.server.URL }, SendTimeout: time.Minute})
	return f
}

func TestTheAddressesUserAndPasswordAreSentAndNeverShown(t *testing.T) {
	t.Parallel()
	f := setup(t).signedInAs("sluice:hunter%402")
	f.server.SetProxy(simulator.Proxy{User: "sluice", Password: "hunter@2"})
	f.mustDeliver(textCall("Hi"))
	_, err := f.client.Identify(t.Context(), f.credentials)
	require.NoError(t, err)

	encoded := base64.StdEncoding.EncodeToString([]byte("sluice:hunter@2"))
	f.bot.FailNext(1, simulator.Reject(400, "Bad Request: got hunter@2 as Basic "+encoded))
	api := f.client.API(f.credentials)
	shown := fmt.Sprintf("%+v %#v %s", f.deliver(textCall("Hi")), api, api.GetAPIURL(nil))
	assert.NotContains(t, shown, "hunter")
	assert.NotContains(t, shown, encoded)

	f.credentials.Sandbox = true
	assert.Equal(t, outbox.Intercepted, f.deliver(textCall("Hi")).Kind, "the sandbox is not told them")
}

func TestAProxysRefusalIsNotTheTokens(t *testing.T) {
	t.Parallel()
	page := setup(t).signedInAs("sluice:wrong")
	page.server.SetProxy(simulator.Proxy{User: "sluice", Password: "right"})

	lookalike := setup(t)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		http.Error(w, `{"ok":false,"error_code":401,"description":"Unauthorized"}`, http.StatusUnauthorized)
	}))
	t.Cleanup(front.Close)
	lookalike.client.api = newServer(front.URL)

	for _, f := range []fixture{page, lookalike} {
		assert.Equal(t, outbox.Intercepted, f.deliver(textCall("Hi")).Kind)
		_, err := f.client.Webhook(t.Context(), f.credentials)
		require.ErrorContains(t, err, "SLUICE_TELEGRAM_API_URL")
		assert.NotErrorIs(t, err, bot.ErrTokenRefused)
	}
}
