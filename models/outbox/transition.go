package outbox

import (
	"regexp"
	"time"

	"example.com/sluice/models"
)

const (
	// A chat that draws this many 429s is held, so that it stops stalling the lane.
	maxFloods = 20
	// maxDetail keeps a detail within what an index entry can hold.
	maxDetail = 200
)

var retryBackoff = models.Backoff{First: time.Second, Longest: 5 * time.Minute}

// transition is what a result makes of its delivery.
type transition struct {
	ID             int64      `json:"id"`
	Status         Status     `json:"status"`
	Reason         Reason     `json:"reason"`
	Detail         string     `json:"detail"`
	Attempts       int        `json:"attempts"`
	Floods         int        `json:"floods"`
	RefusedVersion int        `json:"refused_version"`
	FailingSince   *time.Time `json:"failing_since,omitempty"`
	MessageIDs     []int64    `json:"message_ids,omitempty"`
	MayHaveArrived bool       `json:"may_have_arrived"`
	Progress       progress   `json:"progress,omitzero"`
	// Ahead and BackoffSeconds place a row that waits again.
	Ahead          bool    `json:"ahead"`
	BackoffSeconds float64 `json:"backoff_seconds"`
}

// risk decides whether a retry may risk a duplicate. It is read when the result is
// settled, so that a broadcast which has just been made strict repeats nothing.
type risk struct {
	// Strict forbids a retry after a server error.
	Strict bool
	// MayHaveArrived says that an earlier call was left in doubt.
	MayHaveArrived bool
}

// decide is the outcome table: a pure function from a result to the next state.
func decide(job Job, risk risk, outcome Outcome, limits Limits) transition {
	t := transition{
		ID: job.id, Reason: outcome.Reason, Detail: groupable(outcome.Description),
		Attempts: job.attempts + 1, Floods: job.floods, RefusedVersion: job.refusedVersion,
		FailingSince: job.failingSince, Progress: job.progress, Ahead: true,
	}
	switch outcome.Kind {
	case Delivered:
		t.Status, t.Reason, t.Detail, t.MessageIDs = Sent, "", "", outcome.MessageIDs
		if job.Call.Kind == KindCopy && len(t.MessageIDs) > 0 && t.MessageIDs[0] == 0 {
			t.Reason = ReasonNoMessageID
		}
	case GivenBack, TokenRefused, BotFrozen, PaymentRefused:
		t.Status, t.Attempts = Pending, job.attempts
	case Flooded:
		// A chat that keeps drawing 429s goes behind everyone else.
		t.Status, t.Attempts, t.Floods, t.Ahead = Retry, job.attempts, job.floods+1, job.floods == 0
		if t.Floods >= maxFloods {
			t.Status, t.Reason = Held, ReasonTooManyFloods
		}
	case FloodedUnclearly:
		t.Status = Held
	case NeverWritten, Intercepted:
		// A trial tests the way to Telegram, at no cost to its recipient.
		if job.Permit.Trial && !job.Call.Kind.traits().failsFast {
			t.Attempts = job.attempts
		}
		t.retry(job, risk, limits)
	case Unanswered, ServerFailed:
		t.Status, t.MayHaveArrived = Unknown, true
		if job.Call.Kind.traits().repeatable || (outcome.Kind == ServerFailed && !risk.Strict) {
			t.retry(job, risk, limits)
		}
	case ChatMoved:
		// The claim readdresses it. The cap on attempts ends a chain of moves.
		t.Status = Pending
		if job.Call.Kind.Amends() || t.Attempts > limits.MaxAttempts {
			t.Status = Failed
		}
	case ContentRefused:
		t.Status, t.RefusedVersion = refusedContentStatus(job), job.version
		// Telegram no longer knows a file's id. The settle forgets it, so the next try uploads the file.
		if job.Call.Kind == KindDirect && outcome.Reason == ReasonBadMedia && !job.Call.Uploads() && t.Attempts < limits.MaxAttempts {
			t.Status = Pending
		}
	case ChatBlocked, ChatUnreachable, ChatRefuses, Refused:
		t.Status = Failed
	}
	if outcome.Partial {
		t.Status, t.Reason, t.MayHaveArrived = Unknown, ReasonPartialAlbum, true
	}
	t.followStep(job, outcome, limits)
	return t
}

// retry schedules another attempt, or ends the delivery once a cap is reached.
func (t *transition) retry(job Job, risk risk, limits Limits) {
	if t.FailingSince == nil {
		t.FailingSince = &job.clock
	}
	if t.Attempts >= limits.MaxAttempts || job.clock.Sub(*t.FailingSince) >= limits.MaxRetryAge {
		t.Status = Failed
		if (t.MayHaveArrived || risk.MayHaveArrived) && !job.Call.Kind.traits().repeatable {
			t.Status = Unknown
		}
		return
	}
	t.Status, t.BackoffSeconds = Retry, retryBackoff.After(job.attempts).Seconds()
}

func refusedContentStatus(job Job) Status {
	switch {
	case job.Call.Kind != KindCopy:
		return Failed
	case job.refusedVersion == job.version:
		return Held
	default:
		return Pending
	}
}

var (
	// varyingPart matches a number, or a hexadecimal id with a digit in it.
	varyingPart = regexp.MustCompile(`-?\b[0-9a-f-]*[0-9][0-9a-f-]*\b|[0-9]+`)
	httpStatus  = regexp.MustCompile(`^HTTP \d{3}\b`)
)

// groupable removes from an error's text what differs between recipients.
func groupable(description string) string {
	status := httpStatus.FindString(description)
	return models.Storable(status+varyingPart.ReplaceAllString(description[len(status):], "N"), maxDetail)
}
