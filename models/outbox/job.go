package outbox

import (
	"time"

	"example.com/sluice/models/lane"
)

// Job is a claimed delivery. Whoever holds one must settle it.
type Job struct {
	BotID int64
	// TokenRevision is that of the bot's token when the job was claimed.
	TokenRevision int
	Call          Call
	Permit        lane.Permit

	id, broadcastID int64
	// claimedAt tells this claim of the row from any other, so that a stale result can be ignored.
	claimedAt time.Time
	// clock is claimedAt less the broadcast's pauses, which do not age a retry.
	clock          time.Time
	failingSince   *time.Time
	version        int
	refusedVersion int
	language       string
	attempts       int
	floods         int
	// step and progress are for a delivery that may take more than this one call.
	step     step
	progress progress
	// fault is set if the stored content cannot be rendered.
	fault error
	// noProgram says that the message has callback buttons, and that the bot no longer has a program to answer them.
	noProgram bool
}

// Skipped returns the outcome of a job whose call must not be made: one whose
// permit has expired, or whose message could not be built.
func (j Job) Skipped() (outcome Outcome, skipped bool) {
	switch {
	case j.fault != nil:
		return Outcome{Kind: ContentRefused, Reason: ReasonBadMarkup, Description: j.fault.Error()}, true
	case j.noProgram:
		return Outcome{Kind: ContentRefused, Reason: ReasonNoProgram}, true
	case j.Permit.Expired():
		return Outcome{Kind: GivenBack}, true
	}
	return Outcome{}, false
}

// messages is what the job counts as. An edit or a deletion is one, whatever its copy cost.
func (j Job) messages() int {
	if j.Call.Kind.Amends() {
		return 1
	}
	return j.Call.Message.Cost()
}
