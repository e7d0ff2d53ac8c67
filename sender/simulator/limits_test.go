package simulator

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// slow refills too slowly for a test to notice.
func slow(burst int) Rate { return Rate{PerSecond: 0.001, Burst: burst} }

// firstRefusal plays two minutes of even sending, with 200 ms of jitter, on a made-up clock.
func firstRefusal(pace float64, paid bool, chatID func(i int) int64) (time.Duration, bool) {
	random := rand.New(rand.NewPCG(1, 2))
	arrivals := make([]time.Duration, int(120*pace))
	for i := range arrivals {
		arrivals[i] = time.Duration((float64(i)/pace + 0.2*random.Float64()) * float64(time.Second))
	}
	slices.Sort(arrivals)
	g := New(Options{}).AddBot(BotConfig{Limits: TelegramLimits()}).limiter
	for i, at := range arrivals {
		if _, ok := g.admit(at, chatID(i), 1, paid); !ok {
			return at, true
		}
	}
	return 0, false
}

func TestJitterPassesAndTenPercentTooFastDoesNot(t *testing.T) {
	t.Parallel()
	everyChat := func(i int) int64 { return int64(i + 1) }
	for name, c := range map[string]struct {
		limit  float64
		paid   bool
		chatID func(int) int64
		within time.Duration
	}{
		"free":  {30, false, everyChat, 6 * time.Second},
		"paid":  {1000, true, everyChat, 6 * time.Second},
		"chat":  {1, false, func(int) int64 { return 1 }, 25 * time.Second},
		"group": {20.0 / 60, false, func(int) int64 { return -1 }, 70 * time.Second},
	} {
		_, wasRefused := firstRefusal(c.limit, c.paid, c.chatID)
		assert.False(t, wasRefused, name)
		at, wasRefused := firstRefusal(c.limit*1.1, c.paid, c.chatID)
		assert.True(t, wasRefused, name)
		assert.Less(t, at, c.within, name)
	}
}

func TestRefusalStartsAWaitThatIsEnforcedAndRecorded(t *testing.T) {
	f := setup(t, BotConfig{Limits: Limits{Free: slow(2), RetryAfter: 600}})
	require.NoError(t, errorOf(f.client.SendMediaGroup(1, twoPhotos(), nil)))
	assert.EqualValues(t, 600, refused(t, f.say(2, "hi"), 429, "retry after 600").RetryAfter)
	assert.Empty(t, f.CallsInsideWaits(0))

	f.SetLimits(Limits{})
	refused(t, f.say(3, "early"), 429, "Too Many Requests")
	require.NoError(t, errorOf(f.client.GetMe(nil)))
	f.EndWaits()
	require.NoError(t, f.say(4, "hi"))

	inside := f.CallsInsideWaits(0)
	require.Len(t, inside, 1)
	assert.Equal(t, "early", inside[0].Text)
	assert.Empty(t, f.CallsInsideWaits(time.Minute))
	assert.Len(t, f.Waits(), 1)
	assert.Equal(t, 2, f.Totals().Floods)
}

func TestSendingThroughAWaitLengthensIt(t *testing.T) {
	f := setup(t, BotConfig{Limits: Limits{Free: slow(1), RetryAfter: 600}})
	require.NoError(t, f.say(1, "hi"))
	refused(t, f.say(2, "hi"), 429, "retry after 600")

	f.mu.Lock()
	f.limiter.waits[0].From = time.Now().Add(-time.Second)
	f.mu.Unlock()
	for range 100 {
		require.Error(t, f.say(3, "early"))
	}
	assert.Greater(t, refused(t, f.say(3, "early"), 429, "retry after").RetryAfter, int64(650))
}

func TestTheServerSitsOutShortWaits(t *testing.T) {
	f := setup(t, BotConfig{Limits: Limits{Free: slow(1), SitOut: time.Second}})
	require.NoError(t, f.say(1, "hi"))
	answered := make(chan error)
	go func() { answered <- f.say(2, "hi") }()
	require.Eventually(t, func() bool { return f.Totals().SatOut == 1 }, 10*time.Second, time.Millisecond)
	f.SetLimits(Limits{})
	require.NoError(t, <-answered)
	assert.Empty(t, f.Waits())

	f.SetLimits(Limits{Free: slow(1), SitOut: time.Second, RetryAfter: 2})
	refused(t, f.say(3, "hi"), 429, "retry after 2")
	assert.Equal(t, Totals{Deliveries: 3, Sends: 2, Messages: 2, Floods: 1, SatOut: 1}, f.Totals())
}

func TestOpenCallsAreCapped(t *testing.T) {
	f := setup(t, BotConfig{Limits: Limits{OpenCalls: 3, OpenCallsToChat: 2}})
	opens := func(chatID int64) bool {
		withinCaps, _ := f.open(Call{Seq: 1, ChatID: chatID})
		return withinCaps
	}
	require.NoError(t, f.say(1, "answered, and so no longer open"))
	require.Eventually(t, func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return f.limiter.open == 0
	}, 10*time.Second, time.Millisecond)
	assert.Equal(t, []bool{true, true, false, true, false}, []bool{opens(1), opens(1), opens(1), opens(2), opens(3)})
	refused(t, f.say(4, "hi"), 429, "retry after 60")
}

func TestChatLimitSparesOtherChats(t *testing.T) {
	f := setup(t, BotConfig{Limits: Limits{Chat: slow(1)}})
	require.NoError(t, f.say(1, "hi"))
	refused(t, f.say(1, "hi"), 429, "retry after 1")
	require.NoError(t, f.say(2, "hi"))
}

func TestPaidMessagesPassTheFreeLimitAndCostStars(t *testing.T) {
	f := setup(t, BotConfig{Limits: Limits{Free: slow(1)}, Stars: 1})
	pay := func() error {
		return errorOf(f.client.SendMessage(1, "hi", &gotgbot.SendMessageOpts{AllowPaidBroadcast: true}))
	}
	require.NoError(t, f.say(1, "hi"))
	require.NoError(t, pay())
	assert.Zero(t, f.Totals().Charged, "the first 30 a second are free")

	f.mu.Lock()
	f.limiter.uncharged = bucket(time.Hour)
	f.mu.Unlock()
	require.NoError(t, pay())
	balance, err := f.client.GetMyStarBalance(nil)
	require.NoError(t, err)
	assert.Equal(t, gotgbot.StarAmount{NanostarAmount: 900_000_000}, *balance)
	f.SetStars(0)
	refused(t, pay(), 400, "BALANCE_TOO_LOW")
	assert.Equal(t, Totals{Deliveries: 4, Sends: 3, Messages: 3, Paid: 2, Charged: 1}, f.Totals())
}
