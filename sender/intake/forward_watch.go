package intake

import (
	"context"
	"time"
)

// forwardWatch follows a bot whose own program forwards its updates. While
// Sluice is away that program leaves them at Telegram, which can count them.
type forwardWatch struct{ *listener }

func (w forwardWatch) once(ctx context.Context) error {
	if w.caughtUp {
		// From here on the program can reach Sluice, and nothing more can be known.
		w.healthyUntil.Store(new(time.Now().Add(refreshTimeout)))
		sleep(ctx, refreshEvery)
		return nil
	}
	// The updates are not Sluice's, so a failed call is no fault. It only leaves the backlog unknown.
	webhook, callErr := w.receiver.config.Client.Webhook(ctx, w.credentials)
	if err := w.catchUp(ctx, callErr == nil && webhook.PendingUpdates == 0); err != nil || w.caughtUp {
		return err
	}
	sleep(ctx, catchUpCheck)
	return nil
}
