package outbox

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/lane"
)

func TestDecide(t *testing.T) {
	limits := Limits{MaxAttempts: 8, MaxRetryAge: 24 * time.Hour}
	now := time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC)
	aCopy, anEdit, aReply := Call{Kind: KindCopy}, Call{Kind: KindEdit}, Call{Kind: KindReply}
	tests := []struct {
		name           string
		job            Job
		outcome        Outcome
		status         Status
		attempts       int
		backoff        float64
		mayHaveArrived bool
	}{
		{"AnswerWithMessageIsSent", Job{Call: aCopy}, Outcome{Kind: Delivered}, Sent, 1, 0, false},
		{"FloodIsNoAttempt", Job{Call: aCopy, attempts: 2, floods: 18}, Outcome{Kind: Flooded}, Retry, 2, 0, false},
		{"FloodNeverAgesOut", Job{Call: aCopy, attempts: 7, failingSince: new(now.AddDate(0, 0, -9))}, Outcome{Kind: Flooded}, Retry, 7, 0, false},
		{"TwentiethFloodIsHeld", Job{Call: aCopy, floods: 19}, Outcome{Kind: Flooded}, Held, 0, 0, false},
		{"FloodWithoutWaitIsHeld", Job{Call: aCopy}, Outcome{Kind: FloodedUnclearly}, Held, 1, 0, false},
		{"UnwrittenRetriesAfterASecond", Job{Call: aCopy}, Outcome{Kind: NeverWritten}, Retry, 1, 1, false},
		{"BackoffDoubles", Job{Call: aCopy, attempts: 4}, Outcome{Kind: NeverWritten}, Retry, 5, 16, false},
		{"EighthAttemptFails", Job{Call: aCopy, attempts: 7}, Outcome{Kind: NeverWritten}, Failed, 8, 0, false},
		{"DayOldRetryFails", Job{Call: aCopy, attempts: 1, failingSince: new(now.AddDate(0, 0, -1))}, Outcome{Kind: NeverWritten}, Failed, 2, 0, false},
		{"UnansweredIsUnknown", Job{Call: aCopy}, Outcome{Kind: Unanswered}, Unknown, 1, 0, true},
		{"UnansweredReplyIsUnknown", Job{Call: aReply}, Outcome{Kind: Unanswered}, Unknown, 1, 0, true},
		{"UnansweredEditRetries", Job{Call: anEdit}, Outcome{Kind: Unanswered}, Retry, 1, 1, true},
		{"ServerErrorIsUnknown", Job{Call: aCopy}, Outcome{Kind: ServerFailed}, Unknown, 1, 0, true},
		{"InterceptedRetries", Job{Call: aCopy}, Outcome{Kind: Intercepted}, Retry, 1, 1, false},
		{"InterceptedTrialIsNoAttempt", Job{Call: aCopy, attempts: 7, Permit: lane.Permit{Trial: true}}, Outcome{Kind: Intercepted}, Retry, 7, 128, false},
		{"InterceptedPreviewEnds", Job{Call: Call{Kind: KindPreview}, attempts: 7, Permit: lane.Permit{Trial: true}}, Outcome{Kind: Intercepted}, Failed, 8, 0, false},
		{"RefusingChatFails", Job{Call: aCopy}, Outcome{Kind: ChatRefuses}, Failed, 1, 0, false},
		{"FrozenBotIsNoAttempt", Job{Call: aCopy}, Outcome{Kind: BotFrozen}, Pending, 0, 0, false},
		{"RefusedPaymentIsNoAttempt", Job{Call: aCopy}, Outcome{Kind: PaymentRefused}, Pending, 0, 0, false},
		{"BlockedFails", Job{Call: aCopy}, Outcome{Kind: ChatBlocked}, Failed, 1, 0, false},
		{"UnreachableFails", Job{Call: aCopy}, Outcome{Kind: ChatUnreachable}, Failed, 1, 0, false},
		{"MovedWaitsAgain", Job{Call: aCopy}, Outcome{Kind: ChatMoved}, Pending, 1, 0, false},
		{"EndlessMovesFail", Job{Call: aCopy, attempts: 8}, Outcome{Kind: ChatMoved}, Failed, 9, 0, false},
		{"RefusedContentWaitsAgain", Job{Call: aCopy, version: 2, refusedVersion: 1}, Outcome{Kind: ContentRefused}, Pending, 1, 0, false},
		{"ContentRefusedTwiceIsHeld", Job{Call: aCopy, version: 2, refusedVersion: 2}, Outcome{Kind: ContentRefused}, Held, 1, 0, false},
		{"RefusedReplyFails", Job{Call: aReply}, Outcome{Kind: ContentRefused}, Failed, 1, 0, false},
		{"RefusedTokenIsNoAttempt", Job{Call: aCopy}, Outcome{Kind: TokenRefused}, Pending, 0, 0, false},
		{"OtherRefusalFails", Job{Call: aCopy}, Outcome{Kind: Refused}, Failed, 1, 0, false},
		{"GivenBackIsNoAttempt", Job{Call: aCopy}, Outcome{Kind: GivenBack}, Pending, 0, 0, false},
		{"PartialAlbumIsNeverRepeated", Job{Call: aCopy, version: 1}, Outcome{Kind: Refused, Partial: true}, Unknown, 1, 0, true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.job.clock = now
			got := decide(test.job, risk{Strict: true}, test.outcome, limits)
			require.Equal(t, test.status, got.Status)
			require.Equal(t, test.attempts, got.Attempts)
			require.Equal(t, test.backoff, got.BackoffSeconds)
			require.Equal(t, test.mayHaveArrived, got.MayHaveArrived)
		})
	}
}

func TestRetriesOfWhatMayHaveArrivedEndAsUnknown(t *testing.T) {
	limits := Limits{MaxAttempts: 2, MaxRetryAge: time.Hour}
	first, last := Job{Call: Call{Kind: KindCopy}}, Job{Call: Call{Kind: KindCopy}, attempts: 1}
	require.Equal(t, Retry, decide(first, risk{}, Outcome{Kind: ServerFailed}, limits).Status)
	require.Equal(t, Unknown, decide(last, risk{}, Outcome{Kind: ServerFailed}, limits).Status)
	require.Equal(t, Unknown, decide(last, risk{MayHaveArrived: true}, Outcome{Kind: NeverWritten}, limits).Status)
}

func TestBackoffStopsAtFiveMinutes(t *testing.T) {
	got := decide(Job{attempts: 80}, risk{}, Outcome{Kind: NeverWritten}, Limits{MaxAttempts: 100, MaxRetryAge: time.Hour})
	require.Equal(t, 300.0, got.BackoffSeconds)
}

func TestErrorsGroupWithoutTheirNumbers(t *testing.T) {
	require.Equal(t, "Bad Request: chat N is odd (request N)", groupable("Bad Request: chat -100123 is odd (request a3f9-77c)"))
	require.Equal(t, groupable("FLOOD_TEST_5"), groupable("FLOOD_TEST_1200"))
	require.NotEqual(t, groupable("FLOOD_TEST_5"), groupable("SLOWMODE_WAIT_5"))
}
