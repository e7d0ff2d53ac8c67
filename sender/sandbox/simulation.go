package sandbox

import (
	"sync"
	"time"

	"example.com/sluice/sender/simulator"
)

const (
	// The token is no secret: it works only on the simulator. It is fixed so
	// that the stored bot finds its Telegram again after a restart.
	token    = "1000000001:made-up-for-the-sandbox"
	username = "sluice_sandbox_bot"

	// A first broadcast meets each of these faults early, and a few times in all.
	lostAnswerFirst, lostAnswerEvery = 120, 650
	floodFirst, floodEvery           = 400, 1100
	floodSeconds                     = 5
)

// Simulation is the sandbox's Telegram. It lives in this process's memory, and
// starts out the same each time.
type Simulation struct {
	telegram *simulator.Simulator
	bot      *simulator.Bot

	mu sync.Mutex
	// server is nil until the sandbox's bot is first called.
	server *simulator.Server
}

// Simulate makes the sandbox's Telegram. It opens no port yet.
func Simulate() *Simulation {
	telegram := simulator.New(simulator.Options{Embedded: true})
	bot := telegram.AddBot(simulator.BotConfig{
		Token: token, Username: username, Limits: simulator.TelegramLimits(), Latency: 60 * time.Millisecond, Stars: 10_000,
	})
	for n := range peopleCount {
		if state := chatState(n); state != simulator.Reachable {
			bot.SetChat(nthPerson(n).ID, state)
		}
	}
	bot.SetHook(NoTrouble.faultFor)
	return &Simulation{telegram: telegram, bot: bot}
}

// URL is the root of the simulated Bot API. The first call opens its port, on loopback.
func (s *Simulation) URL() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server == nil {
		server, err := s.telegram.Listen("127.0.0.1:0")
		if err != nil {
			return "" // The call then fails unsent, and the next one tries again.
		}
		s.server = server
		// The inbox may have them from before a restart.
		for file := range madeUpLabels {
			s.bot.KeepFile(file.simulated())
		}
	}
	return s.server.URL
}

// Close stops the simulation.
func (s *Simulation) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server != nil {
		s.server.Close()
	}
}

// faultFor adds the usual occasional faults to the trouble's own. It spares
// the test account: a lost preview would only puzzle a newcomer.
func (t Trouble) faultFor(call simulator.Call) simulator.Fault {
	switch fault, applies := t.fault(call.ChatID); {
	case !call.IsDelivery() || call.ChatID == tester.ID:
		return simulator.Fault{}
	case applies:
		return fault
	case call.Seq%(2*lostAnswerEvery) == lostAnswerEvery+lostAnswerFirst:
		return simulator.BadGateway().AfterDelivering()
	case call.Seq%lostAnswerEvery == lostAnswerFirst:
		return simulator.Reset().AfterDelivering()
	case call.Seq%floodEvery == floodFirst:
		return simulator.Flood(floodSeconds)
	default:
		return simulator.Fault{}
	}
}
