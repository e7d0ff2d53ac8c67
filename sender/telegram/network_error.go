package telegram

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
)

// describeNetworkError tells why a call got no answer, in one plain sentence. It names
// no address and no duration, so that equal failures are counted together.
// The sentence is stored where Telegram's own description would be, and like that is English.
func describeNetworkError(err error) string {
	step, _ := errors.AsType[*net.OpError](err)
	network, _ := errors.AsType[net.Error](err)
	peer := "Telegram"
	if step != nil && step.Op == "proxyconnect" {
		peer = "the proxy"
	}
	switch {
	case is[*net.DNSError](err):
		return "The address of " + peer + " could not be looked up."
	case errors.Is(err, context.Canceled):
		return "The call was stopped before an answer came."
	case network != nil && network.Timeout():
		return "No answer came from " + peer + " in time."
	case errors.Is(err, syscall.ECONNREFUSED):
		return "The connection to " + peer + " was refused."
	case errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH):
		return "The network has no route to " + peer + "."
	case errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE), errors.Is(err, net.ErrClosed):
		return "The connection to " + peer + " was cut."
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "The connection to " + peer + " closed before the whole answer came."
	case is[*tls.CertificateVerificationError](err):
		return "The certificate of " + peer + " could not be verified."
	case is[tls.RecordHeaderError](err), errors.Is(err, http.ErrSchemeMismatch):
		return "The server at the address of " + peer + " does not speak HTTPS."
	}
	// The innermost error has the cause, and the others add addresses to it.
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return "The call failed: " + strings.TrimPrefix(err.Error(), "net/http: ") + "."
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// networkError says in a sentence why a call did not reach the Bot API, or its answer did not come back.
type networkError struct {
	sentence string
	// cause is set if the caller's context ended the call.
	cause error
}

func (e networkError) Error() string { return e.sentence }

func (e networkError) Unwrap() error { return e.cause }
