package console

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) botRoutes() []route.Route {
	return []route.Route{
		route.Get("/bots", account.InspectBots, h.listBots),
		route.Get("/bots/new", account.ManageBots, h.showBotConnect),
		route.Post("/bots/new", account.ManageBots, h.connectBot).WithoutSeen("the token names the bot, and one that is connected is refused"),
		route.Get("/bots/:bot", account.InspectBots, h.showBot),
		route.Get("/bots/:bot/updates", account.ManageBots, h.showBotUpdates),
		route.Post("/bots/:bot/updates", account.ManageBots, route.WithID("bot", h.setUpdateMode)),
		route.Post("/bots/:bot/go-on", account.ManageBots, route.WithID("bot", h.goOnWithBot)),
		route.Post("/bots/:bot/hold-again", account.ManageBots, route.WithID("bot", h.holdBotAgain)).WithoutSeen("it only takes a risk back"),
		route.Post("/bots/:bot/end-wait", account.ManageBots, route.WithID("bot", h.endFloodWait)),
		route.Post("/bots/:bot/disconnect", account.ManageBots, route.WithID("bot", h.disconnectBot)),
		route.Post("/bots/:bot/menu", account.ManageBots, route.WithID("bot", h.publishMenu)).WithoutSeen("the menu is always the same"),
		route.Get("/bots/:bot/settings", account.ManageBots, h.showBotSettings),
		route.Post("/bots/:bot/settings", account.ManageBots, route.WithID("bot", h.configureBot)),
		route.Post("/bots/:bot/token", account.ManageBots, route.WithID("bot", h.replaceBotToken)),
		route.Post("/bots/:bot/topics", account.EditAudiences, route.WithID("bot", h.addTopic)).WithoutSeen(nothingSeenNew),
		route.Get("/bots/:bot/topics/:key", account.EditAudiences, h.showTopic),
		route.Post("/bots/:bot/topics/:key", account.EditAudiences, route.WithID("bot", h.editTopic)),
		route.Post("/bots/:bot/topics/:key/archive", account.EditAudiences, route.WithID("bot", h.archiveTopic(true))),
		route.Post("/bots/:bot/topics/:key/restore", account.EditAudiences, route.WithID("bot", h.archiveTopic(false))),
		route.Post("/bots/:bot/test-accounts", account.ManageBots, route.WithID("bot", h.addTestAccount)).WithoutSeen(nothingSeenNew),
		route.Post("/bots/:bot/test-accounts/:chat/remove", account.ManageBots, route.WithID("bot", h.removeTestAccount)).WithoutSeen("its address names the one chat"),

		route.Get("/sandbox", account.UseSandbox, h.showSandbox),
		route.Post("/sandbox", account.ManageBots, h.openSandbox).WithoutSeen(nothingSeenSandbox),
		route.Post("/sandbox/chat", account.UseSandbox, h.writeSandboxChat).WithoutSeen(nothingSeenSandbox),
		route.Post("/sandbox/presses", account.UseSandbox, h.pressSandboxButton).WithoutSeen(nothingSeenSandbox),
		route.Post("/sandbox/trouble", account.UseSandbox, h.troubleSandbox).WithoutSeen(nothingSeenSandbox),
		route.Post("/sandbox/block", account.UseSandbox, h.blockSandboxBot(true)).WithoutSeen(nothingSeenSandbox),
		route.Post("/sandbox/unblock", account.UseSandbox, h.blockSandboxBot(false)).WithoutSeen(nothingSeenSandbox),
	}
}
