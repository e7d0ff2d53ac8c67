package outbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// apartFor is how long after a fault a lane is claimed apart from the sound ones. One claim
// that works proves little: it may have taken other rows than the one at fault.
const apartFor = 10 * time.Second

// claimGroup is the lanes of one transaction.
type claimGroup struct {
	requests []WorkRequest
	lockWait time.Duration
}

// Claim takes what the requested lanes may send now, as a rule in one transaction: fifty
// bots cost little more than one. A lane that someone else has locked gets no
// Grant, and should be asked for again soon.
//
// An error, a panic or a long wait for a row of one lane is the Fault of its Grant, and the other lanes go on.
// The error that Claim returns concerns them all. It can come with jobs, which must be settled
// as any are: those of a commit that is in doubt are never confirmed, and so are given back.
func (c *Claimer) Claim(ctx context.Context, requests []WorkRequest) ([]Grant, error) {
	// The suspects share a transaction, since a locked table makes one of every lane.
	var suspect, sound []WorkRequest
	for _, request := range requests {
		if time.Since(c.faultedAt[request.BotID]) < apartFor {
			suspect = append(suspect, request)
		} else {
			sound = append(sound, request)
		}
	}
	// The sound lanes go last, so that their permits do not grow old meanwhile.
	groups := []claimGroup{{suspect, briefLockWait}, {sound, usualLockWait}}

	var grants []Grant
	for i := 0; i < len(groups); i++ {
		group := groups[i].requests
		if len(group) == 0 {
			continue
		}
		granted, err := c.claimTogether(ctx, group, groups[i].lockWait)
		grants = append(grants, granted...)
		switch {
		case err == nil:
		case ConcernsEveryBot(err):
			c.awakeAt = time.Now()
			return grants, err
		case len(group) == 1:
			c.faultedAt[group[0].BotID] = time.Now()
			grants = append(grants, Grant{BotID: group[0].BotID, Fault: err})
		default:
			// The error does not say whose it is, so each half is tried by itself.
			half := len(group) / 2
			groups = slices.Insert(groups, i+1, claimGroup{group[:half], briefLockWait}, claimGroup{group[half:], briefLockWait})
		}
	}
	return grants, nil
}

// ConcernsEveryBot reports whether an error of a claim or a settle is the database's as a whole.
func ConcernsEveryBot(err error) bool {
	return errors.Is(err, models.ErrNoConnection) || errors.Is(err, installation.ErrStandby) || models.OutageOf(err) != ""
}
