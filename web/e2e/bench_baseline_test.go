package e2e

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"example.com/sluice/sender/simulator"
)

// longestBaseline ends a pool that sends through a wait, and so lengthens it for ever.
const longestBaseline = 40 * time.Second

// baseline is a sender with no database: workers share a rate limiter, and each
// sleeps through its own 429. With one worker it is the usual loop with a sleep.
type baseline struct {
	workers, messages int
	perSecond         float64
}

func (base baseline) run(b *testing.B, telegram *simulator.Server, config simulator.BotConfig) (pace float64, floods int) {
	b.Helper()
	bot := telegram.AddBot(config)
	transport := &http.Transport{MaxIdleConnsPerHost: base.workers}
	defer transport.CloseIdleConnections()
	client, err := gotgbot.NewBot(bot.Token(), &gotgbot.BotOpts{
		DisableTokenCheck: true,
		BotClient: &gotgbot.BaseBotClient{
			Client:             http.Client{Transport: transport},
			DefaultRequestOpts: &gotgbot.RequestOpts{APIURL: telegram.URL, Timeout: patience},
		},
	})
	require.NoError(b, err)

	// The same 25 ms of burst that Sluice allows itself.
	limiter := rate.NewLimiter(rate.Limit(base.perSecond), 1+int(base.perSecond/40))
	send := func(ctx context.Context, chat int64) error {
		for {
			if err := limiter.Wait(ctx); err != nil {
				return err
			}
			_, err := client.SendMessageWithContext(ctx, chat, "Baseline", &gotgbot.SendMessageOpts{AllowPaidBroadcast: base.perSecond > 30})
			refusal, refused := errors.AsType[*gotgbot.TelegramError](err)
			if !refused || refusal.Code != http.StatusTooManyRequests {
				return err
			}
			select {
			case <-ctx.Done():
			case <-time.After(time.Duration(refusal.ResponseParams.RetryAfter) * time.Second):
			}
		}
	}
	began := time.Now()
	limited, cancel := context.WithTimeout(b.Context(), longestBaseline)
	defer cancel()
	pool, ctx := errgroup.WithContext(limited)
	pool.SetLimit(base.workers)
	for _, chat := range chatRange(firstChat, base.messages) {
		pool.Go(func() error { return send(ctx, chat) })
	}
	// The limiter's own error for a deadline comes a moment before it.
	if err := pool.Wait(); time.Since(began) > longestBaseline-time.Second {
		return arrivals(bot.Times()).paceBetween(began, time.Now()), bot.Totals().Floods
	} else if err != nil {
		b.Fatal(err)
	}
	return arrivals(bot.Times()).pace(), bot.Totals().Floods
}

// compare measures both baselines on a channel's settings, and notes Sluice's share of the pool.
func (s *scoreboard) compare(b *testing.B, telegram *simulator.Server, spec channelSpec, setTo, sluice float64) {
	b.Helper()
	// The loop is bound by latency, so a hundred messages show its pace.
	loop, loopFloods := baseline{workers: 1, messages: 100, perSecond: setTo}.run(b, telegram, spec.telegram)
	pool, poolFloods := baseline{workers: int(setTo), messages: spec.subscribers, perSecond: setTo}.run(b, telegram, spec.telegram)
	s.note("… a loop that sleeps on 429", "%.1f/s, %d × 429", loop, loopFloods)
	s.note("… a bare pool", "%.1f/s, %d × 429; Sluice is %.1f%% of it", pool, poolFloods, 100*sluice/pool)
}
