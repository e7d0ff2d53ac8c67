package console

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) botRoutes() []route.Route {
	return []route.Route{
		route.Get("/bots", account.Operator, h.listBots),
		route.Get("/bots/new", account.Admin, h.showBotConnect),
		route.Post("/bots/new", account.Admin, h.connectBot),
		route.Get("/bots/:bot", account.Operator, h.showBot),
		route.Get("/bots/:bot/updates", account.Admin, h.showBotUpdates),
		route.Post("/bots/:bot/updates", account.Admin, route.WithID("bot", h.setUpdateMode)),
		route.Post("/bots/:bot/go-on", account.Admin, route.WithID("bot", h.goOnWithBot)),
		route.Post("/bots/:bot/menu", account.Admin, route.WithID("bot", h.publishMenu)),
		route.Get("/bots/:bot/settings", account.Admin, h.showBotSettings),
		route.Post("/bots/:bot/settings", account.Admin, route.WithID("bot", h.configureBot)),
		route.Post("/bots/:bot/token", account.Admin, route.WithID("bot", h.replaceBotToken)),
		route.Post("/bots/:bot/topics", account.Operator, route.WithID("bot", h.addTopic)),
		route.Post("/bots/:bot/topics/:key", account.Operator, route.WithID("bot", h.editTopic)),
		route.Post("/bots/:bot/test-accounts", account.Admin, route.WithID("bot", h.addTestAccount)),
		route.Post("/bots/:bot/test-accounts/:chat/remove", account.Admin, route.WithID("bot", h.removeTestAccount)),

		route.Get("/sandbox", account.Operator, h.showSandbox),
		route.Post("/sandbox", account.Admin, h.openSandbox),
		route.Post("/sandbox/chat", account.Operator, h.writeSandboxChat),
		route.Post("/sandbox/presses", account.Operator, h.pressSandboxButton),
		route.Post("/sandbox/trouble", account.Operator, h.troubleSandbox),
		route.Post("/sandbox/block", account.Operator, h.blockSandboxBot(true)),
		route.Post("/sandbox/unblock", account.Operator, h.blockSandboxBot(false)),
	}
}
