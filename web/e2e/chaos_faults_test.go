package e2e

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

func isChaosCopy(text string) bool { return strings.HasPrefix(text, "Chaos ") }

type chaosFault struct {
	name   string
	strike func()
}

func (c *chaos) faults() []chaosFault {
	kill := chaosFault{"kill", c.kill}
	return []chaosFault{
		kill, kill, kill, // The batch brings a fourth.
		{"sigterm", func() { c.anyServer().restart() }},
		{"database crash", c.crashDatabase},
		{"flood", c.flood},
		{"refused connections", c.refuseConnections},
		{"silence", c.silence},
		{"pause", c.pause},
		{"batch", c.queueBatch},
		{"opt-outs", c.optOut},
		{"start on a dump", c.startOnADump},
	}
}

func (c *chaos) anyServer() *server { return c.servers[c.random.IntN(len(c.servers))] }

func (c *chaos) kill() {
	server := c.anyServer()
	server.kill()
	server.start()
}

func (c *chaos) crashDatabase() {
	c.database.Crash()
	time.Sleep(c.upTo(time.Second))
	c.database.Restart()
	c.stage.db.Close()
	c.stage = c.site.backstage()
	for _, server := range c.servers {
		c.awaitDatabase(server)
	}
}

// startOnADump runs a server on a copy of the database, for as long as the real ones take to send some more.
func (c *chaos) startOnADump() {
	dumped := c.site.twinOn(dbtest.Dumped(c.t, c.site.databaseURL))
	server := dumped.serve()
	calls := c.calls()
	c.await("more calls", func() bool {
		c.keepBusy()
		return c.calls() > calls+20
	})
	server.stop()
	require.Zero(c.t, dumped.calls.Load(), "calls of the server on the dump")
}

// flood returns once the wait is stored, so the next faults fall inside it. A
// 429 that dies with its process before that binds nobody, and no promise says it does.
func (c *chaos) flood() {
	waits := len(c.bot.Waits())
	c.bot.FailNext(1, simulator.Flood(2+c.random.IntN(2)))
	c.await("a flood wait", func() bool {
		c.keepBusy()
		return len(c.bot.Waits()) > waits
	})
	until := c.bot.Waits()[waits].Until
	c.await("the wait to be stored", func() bool { return query[bool](c.stage, `SELECT not_before >= ? FROM lanes`, until) })
}

func (c *chaos) refuseConnections() {
	c.site.telegram.RefuseConnections()
	time.Sleep(c.upTo(time.Second))
	require.NoError(c.t, c.site.telegram.Restore())
}

func (c *chaos) silence() {
	c.telegram.silent.Store(true)
	time.Sleep(c.upTo(300 * time.Millisecond))
	c.telegram.silent.Store(false)
}

// pause stops a broadcast through one server, and resumes it twice through others.
func (c *chaos) pause() {
	through := []apiClient{c.through(c.anyServer()).api, c.through(c.anyServer()).api, c.through(c.anyServer()).api}
	id, rest := c.runs[len(c.runs)-1].id, c.upTo(500*time.Millisecond)
	for i, action := range []string{"pause", "resume", "resume"} {
		got := through[i].post(broadcastPath(id)+"/"+action, nil)
		if got.status != http.StatusConflict || c.api.broadcast(id).Status != "completed" {
			got.ok()
		}
		if action == "pause" {
			time.Sleep(rest)
		}
	}
}

// optOut has one chat leave in each way.
func (c *chaos) optOut() {
	for _, leave := range []func(simulator.Person){
		func(p simulator.Person) { c.bot.Write(p, "/stop") },
		func(p simulator.Person) { c.bot.Block(p) },
		func(p simulator.Person) { c.api.post(c.path("/subscribers/%d/unsubscribe", p.ID), nil).ok() },
	} {
		staying := slices.DeleteFunc(slices.Clone(c.chats), func(chat int64) bool { return !c.leftAt[chat].IsZero() })
		chat := staying[c.random.IntN(len(staying))]
		leave(simulator.Person{ID: chat})
		c.await("an opt-out", func() bool { return c.api.subscriber(c.botID, chat).Status != "active" })
		c.leftAt[chat] = time.Now()
	}
}

// fickleTelegram spoils about one first call in fifty. Which ones depends on the
// seed, the broadcast and the chat, and not on the order in which they arrive.
type fickleTelegram struct {
	seed   uint64
	silent atomic.Bool

	mu     sync.Mutex
	spoilt map[string]bool
}

func newFickleTelegram(bot *simulator.Bot, seed uint64) *fickleTelegram {
	f := &fickleTelegram{seed: seed, spoilt: map[string]bool{}}
	bot.SetHook(f.answer)
	return f
}

func copyName(text string, chat int64) string {
	return fmt.Sprint(text, chat)
}

func (f *fickleTelegram) spoiled(marker string, chat int64) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.spoilt[copyName(marker, chat)]
}

func (f *fickleTelegram) answer(call simulator.Call) simulator.Fault {
	if call.ChatID == testChat || !isChaosCopy(call.Text) {
		return simulator.Fault{}
	}
	if f.silent.Load() {
		return simulator.Hang()
	}
	marker, _, _ := strings.Cut(call.Text, beforeCode)
	name, hash := copyName(marker, call.ChatID), fnv.New64a()
	hash.Write([]byte(name))
	random := rand.New(rand.NewPCG(f.seed, hash.Sum64()))
	// A delay keeps calls in flight for the kills to strike.
	usual := simulator.Fault{}.Delayed(time.Duration(random.IntN(100)) * time.Millisecond)
	if random.IntN(50) > 0 || f.spoiled(marker, call.ChatID) {
		return usual
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.spoilt[name] = true

	faults := []simulator.Fault{
		simulator.Hang().AfterDelivering(), simulator.Reset().AfterDelivering(), simulator.GatewayTimeout().AfterDelivering(),
		simulator.CutOff(), simulator.Reset(), simulator.BadGateway(), simulator.BadGateway().AfterDelivering(),
		simulator.Reject(http.StatusInternalServerError, "Internal Server Error").AfterDelivering(), simulator.ProxyPage(http.StatusForbidden),
	}
	return faults[random.IntN(len(faults))]
}
