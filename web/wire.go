package web

import (
	"context"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/usecases"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/alert"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/content"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/inbox"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/journal"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/pool"
	"example.com/sluice/models/retention"
	"example.com/sluice/models/scratch"
	"example.com/sluice/models/source"
	"example.com/sluice/models/standby"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/models/tagging"
	"example.com/sluice/sender"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/sandbox"
	"example.com/sluice/sender/telegram"
	"example.com/sluice/web/internal/metrics"
)

// app is the parts of a server, put together.
type app struct {
	accounts *account.Store
	standbys *standby.Store
	handler  http.Handler
	// workers run until their context ends, and return once their work in hand is recorded.
	workers []func(context.Context)
	// close frees what the workers need to the last.
	close func()
}

func wire(ctx context.Context, db *models.DB, config Config, log *slog.Logger) (app, error) {
	chatKey, err := unlock(ctx, db, config.SecretKey, config.KeyLost)
	if err != nil {
		return app{}, err
	}
	// A failure to make it is the journal's, and shows in the log.
	_, _ = config.Storage.makeDataDir()
	watch := config.Storage.newWatch(db)
	if err := watch.Beat(ctx); err != nil {
		return app{}, err
	}
	journalWriter := journal.NewWriter(db, chatKey, config.Storage.JournalDir())
	flushJournal := flushOrMoveOn(journalWriter)
	standbys := standby.NewStore(db, chatKey, config.Storage.JournalDir())
	accounts := account.NewStore(db)
	simulation := sandbox.Simulate()
	client := newClient(db, config, simulation.URL)
	bots := newBots(db, config, client)
	imports := importer.NewStore(db, chatKey)
	subscribers := subscriber.NewStore(db, chatKey, imports)
	taggings := tagging.NewStore(db, subscribers)
	contents := content.NewStore(db)
	alerts := alert.NewStore(db, config.PublicURL)
	broadcasts := broadcast.NewStore(db, chatKey)
	connections := connection.NewStore(db, bots)
	lanes := lane.NewStore(db)
	deliveries := outbox.NewStore(db, chatKey, outbox.Limits{
		SendTimeout: config.SendTimeout,
		MaxAttempts: config.MaxAttempts,
		MaxRetryAge: config.MaxRetryAge,
	})
	serverMetrics := metrics.New(deliveries, watch.Live, db.WriteOutage, log)

	conversations := inbox.NewStore(db)
	chores := []sender.Chore{
		{Name: "follow the inbox's answers", Every: time.Minute, Step: sender.Once(conversations.FollowAnswers)},
		{Name: "raise alerts", Every: 3 * time.Second, Step: sender.Once(alerts.Check)},
		{Name: "sweep unused files", Every: time.Hour, Step: contents.Sweep},
		{Name: "forget the ids of erased chats", Every: time.Hour, Step: sender.Once(subscribers.PruneChanges), OnStandby: true},
		{Name: "make old imports final", Every: time.Hour, Step: imports.ExpireUndos, OnStandby: true},
		{Name: "forget old taggings", Every: time.Hour, Step: taggings.Prune, OnStandby: true},
		{Name: "sweep temporary files", Every: time.Minute, Step: sender.Once(func(context.Context) error { scratch.Sweep(); return nil }), OnStandby: true},
		{Name: "find room on the database's disk", Every: 3 * time.Second, Step: sender.Once(db.RetryDisk), OnStandby: true},
		{Name: "sweep broken uploads", Every: 3 * time.Second, Step: sender.Once(contents.SweepUploads), OnStandby: true},
		{Name: "sweep discarded sheets", Every: time.Minute, Step: broadcasts.SweepSheets, OnStandby: true},
		// Left to itself, an idle process keeps twice the heap that it uses, and after a large send far more.
		{Name: "return unused memory", Every: 10 * time.Second, Step: sender.Once(func(context.Context) error { debug.FreeOSMemory(); return nil }), OnStandby: true},
	}
	chores = append(chores, standbyChores(watch, journalWriter, log)...)
	if config.RetentionDays > 0 {
		chores = append(chores, pruning(retention.NewPruner(db, config.RetentionDays), log))
	}
	sending := sender.New(sender.Config{
		DB:          db,
		Bots:        bots,
		Connections: connections,
		Imports:     imports,
		Taggings:    taggings,
		Outbox:      deliveries,
		Lanes:       lanes,
		Broadcasts:  broadcasts,
		Client:      client,
		Log:         log,
		SendTimeout: config.SendTimeout,
		Observe:     serverMetrics.Observe,
		Chores:      chores,
		OnStandby:   func() bool { return !watch.Live() },
	})
	receiver := intake.New(intake.Config{Bots: bots, Subscribers: subscribers, Client: client, Log: log, Stored: flushJournal})
	handler := handlers.New(handlers.Config{
		Stores: usecases.Stores{
			Accounts:    accounts,
			Bots:        bots,
			Connections: connections,
			Subscribers: subscribers,
			Imports:     imports,
			Taggings:    taggings,
			Audience:    audience.NewStore(db),
			Sources:     source.NewStore(db),
			Contents:    contents,
			Alerts:      alerts,
			Outbox:      deliveries,
			Lanes:       lanes,
			Broadcasts:  broadcasts,
			Inbox:       conversations,
			InboxFiles:  inbox.NewFiles(db, bots),
			Intake:      receiver,
			Standby:     standbys,
			Sandbox:     sandbox.New(simulation, bots, connections, imports),
		},
		DB:           db,
		HeavyReads:   heavy.NewQueue(db.MaxConnections(), sending.SendsFast),
		FlushJournal: flushJournal,
		Metrics:      serverMetrics,
		MetricsToken: config.MetricsToken,
		PublicURL:    config.PublicURL,
		Log:          log,

		TrustedProxies: config.proxyRanges,
	})
	return app{
		accounts: accounts,
		standbys: standbys,
		handler:  handler,
		workers:  []func(context.Context){sending.Run, whileLive(watch, receiver.Run)},
		close: func() {
			flushJournal(ctx)
			simulation.Close()
		},
	}, nil
}

func newClient(db *models.DB, config Config, sandboxURL func() string) *telegram.Client {
	return telegram.NewClient(telegram.Config{
		APIURL:      config.TelegramAPIURL,
		SandboxURL:  sandboxURL,
		SendTimeout: config.SendTimeout,
		// A caller may hold a bot's row, and every connection of the other shares may be waiting for that.
		Permit: func(ctx context.Context) error {
			return installation.RequireLive(db.With(pool.For(ctx, pool.Readiness)))
		},
	})
}

func newBots(db *models.DB, config Config, client *telegram.Client) *bot.Store {
	return bot.NewStore(db, bot.Config{
		SecretKey:    config.SecretKey,
		PublicURL:    config.PublicURL,
		Telegram:     client,
		Menus:        intake.Menus(),
		CheckWelcome: func(html string) error { return content.Message{Text: html}.Validate() },
	})
}
