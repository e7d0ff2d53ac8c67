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
		w.vouchUntil.Store(new(time.Now().Add(lookTimeout)))
		sleep(ctx, lookEvery)
		return nil
	}
	// The updates are not Sluice's, so a refusal is no fault: it only proves nothing.
	webhook, unknown := w.receiver.config.Client.Webhook(ctx, w.credentials)
	if err := w.catchUp(ctx, unknown == nil && webhook.PendingUpdates == 0); err != nil || w.caughtUp {
		return err
	}
	sleep(ctx, catchUpCheck)
	return nil
}
