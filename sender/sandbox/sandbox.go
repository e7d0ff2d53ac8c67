// Package sandbox lets a newcomer try Sluice without Telegram. Its bot lives on
// the simulator, and is otherwise a bot like any other: it is connected, filled
// and sent to through the same use cases, client, classifier and loop.
package sandbox

import (
	"context"
	"slices"
	"sync"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/importer"
	"example.com/sluice/sender/simulator"
)

// Sandbox holds the use cases on the sandbox's bot and its test account's chat.
type Sandbox struct {
	telegram    *simulator.Bot
	bots        *bot.Store
	connections *connection.Store
	imports     *importer.Store

	opening sync.Mutex

	// phone guards the fields below.
	phone       sync.Mutex
	blocked     bool
	trouble     Trouble
	lastPress   simulator.Update
	pressedData string
	pressedAt   time.Time
}

// New returns a Sandbox. The stores must reach simulation for a sandbox bot.
func New(simulation *Simulation, bots *bot.Store, connections *connection.Store, imports *importer.Store) *Sandbox {
	return &Sandbox{telegram: simulation.bot, bots: bots, connections: connections, imports: imports, trouble: NoTrouble}
}

// Bot returns the sandbox's bot, or CodeNotFound until the sandbox is opened.
func (s *Sandbox) Bot(ctx context.Context, actor account.Actor) (bot.Bot, error) {
	if err := actor.RequirePermission(account.UseSandbox); err != nil {
		return bot.Bot{}, err
	}
	bots, err := s.bots.List(ctx, actor)
	if err != nil {
		return bot.Bot{}, err
	}
	at := slices.IndexFunc(bots, func(b bot.Bot) bool { return b.Sandbox && !b.Disconnected() })
	if at < 0 {
		return bot.Bot{}, models.Refuse(models.CodeNotFound, "The sandbox has not been opened yet.")
	}
	return bots[at], nil
}

// Open makes the sandbox's bot, and starts importing its subscribers. Called
// again, it only finishes what an interrupted call left undone.
func (s *Sandbox) Open(ctx context.Context, actor account.Actor) (bot.Bot, error) {
	if err := actor.RequireOnInstallation(account.ManageBots); err != nil {
		return bot.Bot{}, err
	}
	ctx = context.WithoutCancel(ctx)
	s.opening.Lock()
	defer s.opening.Unlock()

	b, err := s.Bot(ctx, actor)
	if models.CodeOf(err) == models.CodeNotFound {
		b, err = s.connections.Connect(ctx, actor, bot.Connection{Token: token, Sandbox: true, UpdateChoice: bot.UpdateChoice{Updates: bot.UpdatesPoll}})
	}
	if err != nil {
		return bot.Bot{}, err
	}
	// The test account comes last, so it marks a sandbox that is complete.
	testAccounts, err := s.bots.TestAccounts(ctx, actor, b.ID)
	if err != nil || slices.ContainsFunc(testAccounts, func(chat bot.Chat) bool { return chat.ChatID == tester.ID }) {
		return b, err
	}
	if err := s.populate(ctx, actor, b.ID); err != nil {
		return bot.Bot{}, err
	}
	s.telegram.Write(tester, "/start")
	return b, s.bots.AddTestAccount(ctx, actor, b.ID, tester.ID)
}

func (s *Sandbox) populate(ctx context.Context, actor account.Actor, botID int64) error {
	for _, topic := range topics {
		text := bot.TopicText{Name: &topic.name, Description: &topic.description, Frequency: &topic.frequency}
		_, err := s.bots.AddTopic(ctx, actor, botID, bot.NewTopic{Key: topic.key, TopicText: text})
		if err != nil && models.CodeOf(err) != models.CodeConflict {
			return err
		}
		_, err = s.imports.Create(ctx, actor, botID, importer.Upload{
			Topic: topic.key, Consent: "Made up for the sandbox", FileName: "made-up-" + topic.key + ".csv", File: peopleCSV(topic.subscribers),
		})
		// A topic that someone has archived stays so.
		if err != nil && models.CodeOf(err) != models.CodeConflict {
			return err
		}
	}
	return nil
}
