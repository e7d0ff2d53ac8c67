package outbox

import (
	"context"
	"errors"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// Claim takes what the requested lanes may send now, as a rule in one transaction: fifty
// bots cost little more than one. A lane that someone else has locked gets no
// Grant, and should be asked for again soon.
//
// An error or a panic that one lane causes is the Fault of its Grant, and the other lanes go on.
// The error that Claim returns concerns them all. It can come with jobs, which must be settled
// as any are: those of a commit that is in doubt are never confirmed, and so are given back.
func (c *Claimer) Claim(ctx context.Context, requests []WorkRequest) ([]Grant, error) {
	// The sound lanes go last, so that their permits do not grow old meanwhile.
	var groups [][]WorkRequest
	var sound []WorkRequest
	for _, request := range requests {
		if c.faulty[request.BotID] {
			groups = append(groups, []WorkRequest{request})
		} else {
			sound = append(sound, request)
		}
	}
	if len(sound) > 0 {
		groups = append(groups, sound)
	}

	var grants []Grant
	for i := 0; i < len(groups); i++ {
		group := groups[i]
		granted, err := c.claimTogether(ctx, group)
		grants = append(grants, granted...)
		switch {
		case err == nil:
			for _, grant := range granted {
				delete(c.faulty, grant.BotID)
			}
		case ConcernsEveryBot(err):
			c.awakeAt = time.Now()
			return grants, err
		case len(group) == 1:
			c.faulty[group[0].BotID] = true
			grants = append(grants, Grant{BotID: group[0].BotID, Fault: err})
		default:
			// The error does not say whose it is, so each half is tried by itself.
			groups = append(groups, group[:len(group)/2], group[len(group)/2:])
		}
	}
	return grants, nil
}

// ConcernsEveryBot reports whether an error of a claim or a settle is the database's as a whole.
func ConcernsEveryBot(err error) bool {
	return errors.Is(err, models.ErrNoConnection) || errors.Is(err, installation.ErrStandby) || models.OutageOf(err) != ""
}
