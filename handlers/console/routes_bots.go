package console

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) botRoutes() []route.Route {
	return []route.Route{
		route.Get("/bots", account.Operator, h.listBots),
		route.Get("/bots/new", account.Admin, h.showBotConnect),
		route.Post("/bots/new", account.Admin, h.connectBot).Blind("the token names the bot, and one that is connected is refused"),
		route.Get("/bots/:bot", account.Operator, h.showBot),
		route.Get("/bots/:bot/updates", account.Admin, h.showBotUpdates),
		route.Post("/bots/:bot/updates", account.Admin, route.WithID("bot", h.setUpdateMode)),
		route.Post("/bots/:bot/go-on", account.Admin, route.WithID("bot", h.goOnWithBot)),
		route.Post("/bots/:bot/hold-again", account.Admin, route.WithID("bot", h.holdBotAgain)).Blind("it only takes a risk back"),
		route.Post("/bots/:bot/end-wait", account.Admin, route.WithID("bot", h.endFloodWait)),
		route.Post("/bots/:bot/disconnect", account.Admin, route.WithID("bot", h.disconnectBot)),
		route.Post("/bots/:bot/menu", account.Admin, route.WithID("bot", h.publishMenu)).Blind("the menu is always the same"),
		route.Get("/bots/:bot/settings", account.Admin, h.showBotSettings),
		route.Post("/bots/:bot/settings", account.Admin, route.WithID("bot", h.configureBot)),
		route.Post("/bots/:bot/token", account.Admin, route.WithID("bot", h.replaceBotToken)),
		route.Post("/bots/:bot/topics", account.Operator, route.WithID("bot", h.addTopic)).Blind(blindNew),
		route.Post("/bots/:bot/topics/:key", account.Operator, route.WithID("bot", h.editTopic)),
		route.Post("/bots/:bot/topics/:key/archive", account.Operator, route.WithID("bot", h.archiveTopic(true, "The topic is archived."))),
		route.Post("/bots/:bot/topics/:key/restore", account.Operator, route.WithID("bot", h.archiveTopic(false, "The topic is back, with its subscribers."))),
		route.Post("/bots/:bot/test-accounts", account.Admin, route.WithID("bot", h.addTestAccount)).Blind(blindNew),
		route.Post("/bots/:bot/test-accounts/:chat/remove", account.Admin, route.WithID("bot", h.removeTestAccount)).Blind("its address names the one chat"),

		route.Get("/sandbox", account.Operator, h.showSandbox),
		route.Post("/sandbox", account.Admin, h.openSandbox).Blind(blindSandbox),
		route.Post("/sandbox/chat", account.Operator, h.writeSandboxChat).Blind(blindSandbox),
		route.Post("/sandbox/presses", account.Operator, h.pressSandboxButton).Blind(blindSandbox),
		route.Post("/sandbox/trouble", account.Operator, h.troubleSandbox).Blind(blindSandbox),
		route.Post("/sandbox/block", account.Operator, h.blockSandboxBot(true)).Blind(blindSandbox),
		route.Post("/sandbox/unblock", account.Operator, h.blockSandboxBot(false)).Blind(blindSandbox),
	}
}
