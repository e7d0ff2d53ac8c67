package api

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) botRoutes() []route.Route {
	return []route.Route{
		route.Get("/bots", account.SeeBots, h.listBots),
		route.Post("/bots", account.ManageBots, h.connectBot),
		route.Get("/bots/:bot", account.SeeBots, route.WithID("bot", h.showBot)),
		route.Patch("/bots/:bot", account.ManageBots, route.WithID("bot", h.configureBot)),
		route.Delete("/bots/:bot", account.ManageBots, route.WithID("bot", h.disconnectBot)),
		route.Delete("/bots/:bot/gate", account.ManageBots, route.WithID("bot", h.endFloodWait)),
		route.Put("/bots/:bot/token", account.ManageBots, route.WithID("bot", h.replaceBotToken)),
		route.Put("/bots/:bot/update-mode", account.ManageBots, route.WithID("bot", h.setUpdateMode)),
		route.Post("/bots/:bot/go-on", account.ManageBots, route.WithID("bot", h.goOnWithBot)),
		route.Delete("/bots/:bot/go-on", account.ManageBots, route.WithID("bot", h.holdBotAgain)),
		route.Post("/bots/:bot/menu", account.ManageBots, route.WithID("bot", h.publishMenu)),
		route.Get("/bots/:bot/diagnosis", account.ManageBots, route.WithID("bot", h.diagnoseBot)),
		route.Get("/bots/:bot/stars", account.InspectBots, route.WithID("bot", h.showStars)),

		route.Get("/bots/:bot/topics", account.SeeBots, route.WithID("bot", h.listTopics)),
		route.Post("/bots/:bot/topics", account.EditAudiences, route.WithID("bot", h.addTopic)),
		route.Patch("/bots/:bot/topics/:key", account.EditAudiences, route.WithID("bot", h.editTopic)),
		route.Post("/bots/:bot/topics/:key/archive", account.EditAudiences, route.WithID("bot", h.archiveTopic(true))),
		route.Post("/bots/:bot/topics/:key/restore", account.EditAudiences, route.WithID("bot", h.archiveTopic(false))),

		route.Get("/bots/:bot/test-accounts", account.InspectBots, route.WithID("bot", h.listTestAccounts)),
		route.Put("/bots/:bot/test-accounts/:chat", account.ManageBots, route.WithID("bot", h.addTestAccount)),
		route.Delete("/bots/:bot/test-accounts/:chat", account.ManageBots, route.WithID("bot", h.removeTestAccount)),
		route.Get("/bots/:bot/test-candidates", account.ManageBots, route.WithID("bot", h.listTestCandidates)),

		route.Post("/sandbox", account.ManageBots, h.openSandbox),
		route.Get("/sandbox/chat", account.UseSandbox, h.showSandboxChat),
		route.Post("/sandbox/chat", account.UseSandbox, h.writeSandboxChat),
		route.Post("/sandbox/presses", account.UseSandbox, h.pressSandboxButton),
		route.Post("/sandbox/trouble", account.UseSandbox, h.troubleSandbox),
		route.Post("/sandbox/block", account.UseSandbox, h.blockSandboxBot(true)),
		route.Post("/sandbox/unblock", account.UseSandbox, h.blockSandboxBot(false)),
	}
}
