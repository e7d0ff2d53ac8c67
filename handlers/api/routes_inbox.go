package api

import (
	"example.com/sluice/handlers/internal/download"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) inboxRoutes() []route.Route {
	return []route.Route{
		route.Get("/conversations", account.ReadInbox, h.listConversations),
		route.Get("/conversations/counts", account.ReadInbox, h.countConversations),
		route.Get("/conversations/assignees", account.ReadInbox, h.listAssignees),
		route.Get("/bots/:bot/conversations", account.ReadInbox, h.listConversations),
		route.Get("/bots/:bot/conversations/:chat", account.ReadInbox, onConversation(h.Inbox.Get)),
		route.Get("/bots/:bot/conversations/:chat/messages", account.ReadInbox, h.listConversationMessages),
		route.Post("/bots/:bot/conversations/:chat/messages", account.AnswerInbox, h.answerConversation),
		download.InboxFile(h.InboxFiles),
		route.Post("/bots/:bot/conversations/:chat/read", account.AnswerInbox, h.markConversationRead),
		route.Post("/bots/:bot/conversations/:chat/assign", account.AnswerInbox, h.assignConversation),
		route.Post("/bots/:bot/conversations/:chat/close", account.AnswerInbox, onConversation(h.Inbox.Close)),
		route.Post("/bots/:bot/conversations/:chat/reopen", account.AnswerInbox, onConversation(h.Inbox.Reopen)),
		route.Put("/bots/:bot/conversations/:chat/writing", account.AnswerInbox, h.noteWriting),
	}
}
