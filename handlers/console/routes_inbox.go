package console

import (
	"example.com/sluice/handlers/internal/download"
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
	"example.com/sluice/views/ui"
)

func (h *Handler) inboxRoutes() []route.Route {
	const conversation = "/inbox/:bot/:chat"
	return []route.Route{
		route.Get("/inbox", account.ReadInbox, h.listConversations),
		route.Get(ui.UnreadAddress, account.ReadInbox, h.showUnread),
		route.Get(conversation, account.ReadInbox, h.showConversation),
		route.Get(conversation+"/exists", account.ReadInbox, h.confirmConversation),
		download.InboxFile(h.InboxFiles),
		route.Post(conversation+"/read", account.AnswerInbox, h.markRead).WithoutSeen("it names the last message that was shown"),
		route.Post(conversation+"/writing", account.AnswerInbox, h.noteWriting).WithoutSeen("it only warns colleagues, for some seconds"),
		route.Post(conversation+"/answer", account.AnswerInbox, h.answerConversation),
		route.Post(conversation+"/assign", account.AnswerInbox, h.assignConversation),
		route.Post(conversation+"/close", account.AnswerInbox, h.closeConversation),
		route.Post(conversation+"/reopen", account.AnswerInbox, h.reopenConversation),
	}
}
