package telegram

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"
)

const (
	connectTimeout = 10 * time.Second
	// A request written just as the server closes an idle connection cannot be
	// told from a lost answer. So Sluice closes first: common servers and
	// proxies allow from 5 s up.
	idleTimeout = 4 * time.Second
	// One connection for each call in flight, for several bots at 1,000 a second.
	maxIdleConnections = 4096
)

// newTransport speaks HTTP/1.1 only. On HTTP/2 one broken or retired connection
// would take every call in flight with it, and make them all unknown.
func newTransport() *http.Transport {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(true)
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
		Protocols:              protocols,
		TLSHandshakeTimeout:    connectTimeout,
		IdleConnTimeout:        idleTimeout,
		MaxIdleConnsPerHost:    maxIdleConnections,
		MaxResponseHeaderBytes: 64 << 10,
		DisableCompression:     true,
	}
}

// exchange is all that was observed of one call.
type exchange struct {
	// written is false only if the server surely did not get the whole request.
	written bool
	// uploadBrokeOff says that the server got the start of an upload and surely not its end, and givenUp that this was asked for.
	uploadBrokeOff, givenUp bool
	// asksToSignIn says that the answer has a challenge, which Telegram's own never has.
	asksToSignIn bool
	// status is zero if no answer came.
	status int
	body   []byte
	// failure says in a sentence why there is no whole answer, without the token.
	failure  string
	timedOut bool
}

// post makes one call, once. It uses the transport without an http.Client, which
// would follow redirects and put the address, token and all, into its errors.
func (b botClient) post(ctx context.Context, method string, params map[string]any, patience patience, maxAnswer int64) exchange {
	body, err := newForm(params)
	if err != nil {
		return exchange{failure: b.mask(describeNetworkError(err))}
	}
	defer body.Close()
	ctx, stop := patience.watch(ctx, body)
	defer stop()
	failed := func(x exchange, err error) exchange {
		if x.timedOut = errors.Is(context.Cause(ctx), context.DeadlineExceeded); x.timedOut {
			err = context.DeadlineExceeded
		}
		x.failure = b.mask(describeNetworkError(err))
		return x
	}

	// A body of our own type leaves GetBody nil, so net/http cannot send it twice.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.server.root+"/bot"+b.token.Reveal()+"/"+method, body)
	if err != nil {
		return failed(exchange{}, errors.New("the address of the Bot API is not a URL"))
	}
	request.ContentLength = body.length
	request.Header.Set("Content-Type", body.contentType)
	b.server.signIn(request)

	response, err := b.transport.RoundTrip(request)
	if err != nil {
		givenUp := errors.Is(err, errWithdrawn) || errors.Is(context.Cause(ctx), errGivenUp)
		withdrawn := body.withdraw()
		return failed(exchange{written: !withdrawn, uploadBrokeOff: withdrawn && body.uploaded.Load() > 0, givenUp: givenUp}, err)
	}
	defer response.Body.Close()
	x := exchange{written: true, status: response.StatusCode, asksToSignIn: response.Header.Get("WWW-Authenticate") != ""}
	if tiredOfWaiting := x.status == http.StatusRequestTimeout || x.status == http.StatusGatewayTimeout; tiredOfWaiting && body.upload != nil && body.withdraw() {
		x.written, x.uploadBrokeOff = false, true
	}
	answer, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswer))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = errors.New("the answer is longer than any that Telegram gives")
	}
	if err != nil {
		return failed(x, err)
	}
	x.body = answer
	return x
}
