package api

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) botRoutes() []route.Route {
	return []route.Route{
		route.Get("/bots", account.Support, h.listBots),
		route.Post("/bots", account.Admin, h.connectBot),
		route.Get("/bots/:bot", account.Support, route.WithID("bot", h.showBot)),
		route.Patch("/bots/:bot", account.Admin, route.WithID("bot", h.configureBot)),
		route.Delete("/bots/:bot", account.Admin, route.WithID("bot", h.disconnectBot)),
		route.Delete("/bots/:bot/gate", account.Admin, route.WithID("bot", h.endFloodWait)),
		route.Put("/bots/:bot/token", account.Admin, route.WithID("bot", h.replaceBotToken)),
		route.Put("/bots/:bot/update-mode", account.Admin, route.WithID("bot", h.setUpdateMode)),
		route.Post("/bots/:bot/go-on", account.Admin, route.WithID("bot", h.goOnWithBot)),
		route.Delete("/bots/:bot/go-on", account.Admin, route.WithID("bot", h.holdBotAgain)),
		route.Post("/bots/:bot/menu", account.Admin, route.WithID("bot", h.publishMenu)),
		route.Get("/bots/:bot/diagnosis", account.Admin, route.WithID("bot", h.diagnoseBot)),
		route.Get("/bots/:bot/stars", account.Operator, route.WithID("bot", h.showStars)),

		route.Get("/bots/:bot/topics", account.Support, route.WithID("bot", h.listTopics)),
		route.Post("/bots/:bot/topics", account.Operator, route.WithID("bot", h.addTopic)),
		route.Patch("/bots/:bot/topics/:key", account.Operator, route.WithID("bot", h.editTopic)),
		route.Post("/bots/:bot/topics/:key/archive", account.Operator, route.WithID("bot", h.archiveTopic(true))),
		route.Post("/bots/:bot/topics/:key/restore", account.Operator, route.WithID("bot", h.archiveTopic(false))),

		route.Get("/bots/:bot/test-accounts", account.Operator, route.WithID("bot", h.listTestAccounts)),
		route.Put("/bots/:bot/test-accounts/:chat", account.Admin, route.WithID("bot", h.addTestAccount)),
		route.Delete("/bots/:bot/test-accounts/:chat", account.Admin, route.WithID("bot", h.removeTestAccount)),
		route.Get("/bots/:bot/test-candidates", account.Admin, route.WithID("bot", h.listTestCandidates)),

		route.Post("/sandbox", account.Admin, h.openSandbox),
		route.Get("/sandbox/chat", account.Operator, h.showSandboxChat),
		route.Post("/sandbox/chat", account.Operator, h.writeSandboxChat),
		route.Post("/sandbox/presses", account.Operator, h.pressSandboxButton),
		route.Post("/sandbox/trouble", account.Operator, h.troubleSandbox),
		route.Post("/sandbox/block", account.Operator, h.blockSandboxBot(true)),
		route.Post("/sandbox/unblock", account.Operator, h.blockSandboxBot(false)),
	}
}
