package sender

import (
	"context"
	"time"

	"example.com/sluice/models/tagging"
)

// taggingPause is how soon a tagging that was held up is tried again. No signal says when it is free.
const taggingPause = 250 * time.Millisecond

// taggingStep has the chore keep looking while any tagging runs, so that it can sleep long when none does.
func taggingStep(taggings *tagging.Store, rush *rush) Step {
	return rush.yielding(func(ctx context.Context) (bool, error) {
		progress, err := taggings.Step(ctx)
		switch {
		case err != nil:
			sleep(ctx, faultPause, nil)
		case progress == tagging.HeldUp:
			sleep(ctx, taggingPause, nil)
		}
		return progress != tagging.Idle, err
	})
}
