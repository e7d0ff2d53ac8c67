package telegram

import (
	"context"
	"errors"
	"time"
)

const (
	// slowestUpload is the bytes a second that an upload is allowed for, where Sluice cannot see it move.
	slowestUpload = 32 << 10
	// bufferedBytes is how much of an upload the system may hold before it asks for more.
	bufferedBytes = 4 << 20
)

var errGivenUp = errors.New("the upload was given up")

// patience is how long a call is waited for.
type patience struct {
	// timeout is all that a call without an upload gets.
	timeout time.Duration
	// breakOff, once closed, ends an upload that is not complete. It may be nil.
	breakOff <-chan struct{}
}

// afterUploading is how long a call may now show no progress. An upload that moves is never cut
// short. Once it is complete, a proxy or a self-hosted server may still have all of it to pass on.
func (p patience) afterUploading(uploaded int64, complete bool) time.Duration {
	if !complete {
		uploaded = min(uploaded, bufferedBytes)
	}
	return p.timeout + time.Duration(uploaded)*time.Second/slowestUpload
}

// watch returns a context that ends, with context.DeadlineExceeded or errGivenUp as its cause, when the patience does.
func (p patience) watch(ctx context.Context, body *form) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(p.timeout, func() { cancel(context.DeadlineExceeded) })
	body.onUpload = func(uploaded int64, complete bool) { timer.Reset(p.afterUploading(uploaded, complete)) }
	if body.upload != nil {
		// The transport would not return while it waits for the next piece of a file.
		context.AfterFunc(ctx, func() { _ = body.Close() })
	}
	if p.breakOff != nil {
		go func() {
			select {
			case <-p.breakOff:
				if body.withdraw() {
					cancel(errGivenUp)
				}
			case <-ctx.Done():
			}
		}()
	}
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}
