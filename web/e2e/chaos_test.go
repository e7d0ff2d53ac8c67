package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/web/localdb/dbtest"
)

var (
	chaosSeed        = flag.Uint64("chaos.seed", 1, "seed of the chaos test; 0 picks one")
	chaosKills       = flag.Int("chaos.kills", 3, "least number of kills in the chaos test")
	chaosDeliveries  = flag.Int("chaos.deliveries", 900, "least number of deliveries in the chaos test")
	chaosSubscribers = flag.Int("chaos.subscribers", 500, "subscribers in the chaos test")
	chaosRate        = flag.Int("chaos.rate", 200, "the bot's messages a second in the chaos test")
)

const (
	chaosServers     = 3
	chaosSendTimeout = 2 * time.Second
)

// chaos is one run: three servers that send two broadcasts at a time, while
// faults strike. The seed fixes the faults and their order, but not the timing.
type chaos struct {
	rig
	t        *testing.T
	seed     uint64
	random   *rand.Rand
	database *dbtest.Server
	servers  []*server
	telegram *fickleTelegram

	runs []*chaosRun
	// leftAt is when Sluice was seen to know of each opt-out.
	leftAt map[int64]time.Time
	struck map[string]int
}

// chaosRun is one broadcast.
type chaosRun struct {
	id         int64
	marker     string
	launchedAt time.Time
	completed  bool
	hasSheet   bool
}

func TestChaosKeepsThePromises(t *testing.T) {
	t.Parallel()
	seed := *chaosSeed
	for seed == 0 {
		seed = rand.Uint64()
	}
	// Printed at once as well, since a run that times out logs nothing.
	fmt.Printf("chaos: seed %d\n", seed)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("to repeat these faults, pass -chaos.seed=%d, or SEED=%[1]d to make chaos", seed)
		}
	})
	c := newChaos(t, seed)

	for c.struck["kill"] < *chaosKills || c.launchedDeliveries() < *chaosDeliveries {
		// Each round deals every fault, so even the shortest run meets them all.
		faults := c.faults()
		c.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		for _, fault := range faults {
			c.keepBusy()
			fault.strike()
			c.struck[fault.name]++
			c.hurry()
			time.Sleep(c.upTo(300 * time.Millisecond))
		}
	}
	c.finish()
	c.check()
}

func newChaos(t *testing.T, seed uint64) *chaos {
	database := dbtest.NewServer(t)
	site := newSiteOn(t, database.URL(), "SLUICE_SEND_TIMEOUT="+chaosSendTimeout.String())
	servers := site.serveTogether(chaosServers)
	news := site.openChannel(servers[0], polled(atRate(*chaosSubscribers, *chaosRate)))
	news.bot.SetStars(1 << 40)
	return &chaos{
		rig: rig{channel: news, site: site, server: servers[0], stage: site.backstage()},
		t:   t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), database: database, servers: servers,
		telegram: newFickleTelegram(news.bot, seed),
		leftAt:   map[int64]time.Time{}, struck: map[string]int{},
	}
}

func (c *chaos) upTo(most time.Duration) time.Duration {
	return time.Duration(c.random.Int64N(int64(most)))
}

func (c *chaos) launchedDeliveries() int {
	return len(c.runs) * (len(c.chats) - len(c.leftAt) - outsideSheet)
}

// live returns the broadcasts that are not completed.
func (c *chaos) live() (live []*chaosRun) {
	for _, run := range c.runs {
		if run.completed = run.completed || c.api.broadcast(run.id).Status == "completed"; !run.completed {
			live = append(live, run)
		}
	}
	return live
}

// keepBusy launches broadcasts until two have copies to send.
func (c *chaos) keepBusy() {
	sending := slices.DeleteFunc(c.live(), func(run *chaosRun) bool {
		b := c.api.broadcast(run.id)
		return b.Status != "preparing" && b.Counts["pending"] == 0
	})
	for range 2 - min(len(sending), 2) {
		run := &chaosRun{marker: fmt.Sprintf("Chaos %d.", len(c.runs)), hasSheet: len(c.runs)%2 == 1}
		if run.hasSheet {
			run.id = c.draftWithSheet(run.marker)
		} else {
			run.id = c.api.createDraft(c.draft(run.marker)).ID
		}
		c.api.post(broadcastPath(run.id)+"/previews", nil).ok()
		c.await("the preview", func() bool { return c.api.broadcast(run.id).Previewed })
		run.launchedAt = time.Now()
		c.api.launch(run.id)
		c.runs = append(c.runs, run)
	}
}

// hurry skips the minutes in which a lane wins back its pace, and the pauses of
// its breaker and its retries. It never shortens a flood wait or a lease.
func (c *chaos) hurry() {
	c.stage.exec(`UPDATE lanes SET pacing = '{}'`)
	c.stage.skipPauses(c.channel)
}

func (c *chaos) await(what string, done func() bool) {
	c.t.Helper()
	hurriedAt := time.Now()
	waitFor(c.t, what, func() bool {
		if time.Since(hurriedAt) > time.Second {
			c.hurry()
			hurriedAt = time.Now()
		}
		return done()
	})
}

func (c *chaos) finish() {
	for left := len(c.live()); left > 0; left = len(c.live()) {
		c.await("a broadcast to complete", func() bool { return len(c.live()) < left })
	}
	c.awaitDirectMessages()
	// What a clean stop still had to write is in the rows before they are checked.
	for _, server := range c.servers[1:] {
		server.stop()
	}
}

func (c *chaos) check() {
	outcomes, deliveries := map[outcome]int{}, 0
	for _, run := range c.runs {
		rows := c.requireTruthful(run.id, run.marker)
		c.checkAudience(run, rows)
		if run.hasSheet {
			c.checkCodes(run)
		}
		for _, row := range rows {
			outcomes[outcome{row.Status, row.Reason}]++
			require.True(c.t, c.explains(run, row), "%s %+v", run.marker, row)
		}
		deliveries += len(rows)
	}
	for _, message := range c.bot.AllMessages() {
		if leftAt, left := c.leftAt[message.ChatID]; left && isChaosCopy(message.Text) {
			require.True(c.t, message.At.Before(leftAt.Add(waitGrace)), "chat %d got a copy after it had left", message.ChatID)
		}
	}
	c.checkDirectMessages()
	for _, server := range c.servers {
		require.NotContains(c.t, server.wholeLog(), c.bot.Token())
	}
	c.t.Logf("seed %d: %d deliveries in %d broadcasts; faults %v; rows %v", c.seed, deliveries, len(c.runs), c.struck, outcomes)
	require.GreaterOrEqual(c.t, deliveries, *chaosDeliveries)
	require.LessOrEqual(c.t, outcomes[senderDied], c.struck["kill"]**chaosRate, "a kill costs at most one pool")
	require.Greater(c.t, outcomes[outcome{status: "sent"}], deliveries/2, "the run must mostly send")
}

// checkAudience requires a row for each chat that it is meant for and that had not left by the launch, and no other.
func (c *chaos) checkAudience(run *chaosRun, rows []apiDelivery) {
	hasRow := map[int64]bool{}
	for _, row := range rows {
		hasRow[row.ChatID] = true
	}
	for _, chat := range c.chats {
		// Who left during the audience copy may have a row or none.
		if leftAt, left := c.leftAt[chat]; !left || leftAt.Before(run.launchedAt) {
			require.Equal(c.t, !left && c.isMeantFor(run, chat), hasRow[chat], "%s chat %d", run.marker, chat)
		}
	}
}

// explains reports whether the faults of the run can account for a row's end.
func (c *chaos) explains(run *chaosRun, row apiDelivery) bool {
	_, left := c.leftAt[row.ChatID]
	switch row.Status {
	case "sent":
		return true
	case "unsubscribed":
		return left
	case "failed":
		return left && row.Reason == "blocked"
	case "unknown":
		// Kills, silences and a closing port strike whatever is in flight.
		return slices.Contains([]string{"sender_died", "timeout", "answer_lost"}, row.Reason) || c.telegram.spoiled(run.marker, row.ChatID)
	}
	return false
}
