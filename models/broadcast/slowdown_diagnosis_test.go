package broadcast

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

func TestTheMainCauseIsNamedAndNoFalseOne(t *testing.T) {
	now := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	ago := func(seconds int) time.Time { return now.Add(-time.Duration(seconds) * time.Second) }
	learn := func(s *symptoms, pace float64) { s.flow.Gate.Pace, s.flow.Gate.FreePace = pace, pace }
	pay := func(s *symptoms) { s.flow.Rate, s.flow.Paid, s.flow.Gate.Pace = 1000, true, 990 }
	stand := func(s *symptoms) { s.flow.Usage, s.flow.UnusedSince = lane.Usage{}, ago(20) }

	for name, c := range map[string]struct {
		change func(s *symptoms)
		want   SlowCause
	}{
		"at full pace":                     {func(*symptoms) {}, ""},
		"at full pace despite a drag":      {func(s *symptoms) { s.drag = lane.DragDatabase }, ""},
		"a few replies":                    {func(s *symptoms) { s.flow.Usage = lane.Usage{Copies: 28, Messages: 2} }, ""},
		"slow for no reason that is known": {func(s *symptoms) { s.flow.Usage.Copies = 10 }, ""},
		"just resumed":                     {func(s *symptoms) { stand(s); s.front.StartedAt, s.front.Resting = now, 200 }, ""},
		"a wave just fell due":             {func(s *symptoms) { stand(s); s.front.DueAt = ago(1) }, ""},
		"a top speed that is not reached":  {func(s *symptoms) { s.broadcast.TopSpeed, s.flow.Usage.Copies, s.drag = 20, 5, lane.DragTelegram }, SlowTelegram},
		"top speed":                        {func(s *symptoms) { s.broadcast.TopSpeed, s.flow.Usage.Copies = 5, 5 }, SlowTopSpeed},
		"learned limit":                    {func(s *symptoms) { learn(s, 20); s.flow.Usage.Copies = 20 }, SlowLearnedLimit},
		"learned limit, just after a wait": {func(s *symptoms) { learn(s, 20); s.flow.Usage.Copies, s.flow.WaitEndedAt = 5, ago(1) }, SlowLearnedLimit},
		"a learned limit that is not used": {func(s *symptoms) { learn(s, 20); s.flow.Usage.Copies, s.drag = 5, lane.DragDatabase }, SlowDatabase},
		"a stray wait":                     {func(s *symptoms) { s.flow.Usage.Copies, s.flow.WaitEndedAt = 18, ago(1) }, SlowFloodWait},
		"replies":                          {func(s *symptoms) { s.flow.Usage = lane.Usage{Copies: 10, Messages: 20} }, SlowMessages},
		"a correction":                     {func(s *symptoms) { s.flow.Usage = lane.Usage{Copies: 10, Amendments: 20} }, SlowAmendments},
		"another broadcast":                {func(s *symptoms) { s.share = 0.5 }, SlowOtherBroadcasts},
		"another, with pace to spare":      {func(s *symptoms) { s.share, s.flow.Usage.Copies, s.drag = 0.5, 10, lane.DragTelegram }, SlowTelegram},
		"unpaid, on a paid bot":            {pay, ""},
		"unpaid, beside a paid one":        {func(s *symptoms) { pay(s); s.flow.Usage.PaidCopies, s.share = 500, 0.056 }, ""},
		"unpaid, behind a paid one":        {func(s *symptoms) { pay(s); s.flow.Usage, s.share = lane.Usage{Copies: 5, PaidCopies: 985}, 0.005 }, SlowOtherBroadcasts},
		"paid, beside a flood of replies": {func(s *symptoms) {
			pay(s)
			s.broadcast.Paid, s.flow.Usage = true, lane.Usage{PaidCopies: 960, Messages: 30}
		}, ""},
		"busy chats":                  {func(s *symptoms) { s.flow.Usage.Copies, s.share, s.front.Resting = 10, 0.1, 190 }, SlowChatLimit},
		"claims fail":                 {func(s *symptoms) { stand(s); s.drag = lane.DragClaimsFail }, SlowClaimsFailing},
		"they fail on another server": {func(s *symptoms) { s.flow.Usage.Copies, s.drag = 10, lane.DragClaimsFail }, ""},
		"an upload is under way":      {func(s *symptoms) { stand(s); s.broadcast.Counts.Sending = 1 }, SlowAwaitingAnswers},
		"nobody sends":                {stand, SlowNoSender},
		"updates are late":            {func(s *symptoms) { stand(s); s.flow.Intake = bot.Intake{Updates: bot.UpdatesPoll, HeardAt: ago(600)} }, SlowUpdatesLate},
	} {
		s := symptoms{
			broadcast: Broadcast{LaunchedAt: new(ago(60))},
			flow: lane.Flow{
				Settings: lane.Settings{Rate: 30, Intake: bot.Intake{Updates: bot.UpdatesOff}}, Gate: lane.Gate{Pace: 29.7, FreePace: 29.7},
				Now: now, Usage: lane.Usage{Copies: 29.7}, UnusedSince: now,
			},
			front: outbox.Front{Waiting: 200, Due: 200, DueAt: ago(60), StartedAt: ago(60)},
			share: 1,
		}
		c.change(&s)
		var got SlowCause
		if slowdown := s.diagnose(); slowdown != nil {
			got = slowdown.Cause
			assert.False(t, slowdown.Reason.IsZero(), name)
		}
		assert.Equal(t, c.want, got, name)
	}
}
