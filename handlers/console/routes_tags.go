package console

import (
	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/account"
)

func (h *Handler) tagRoutes() []route.Route {
	const (
		chat     = "/bots/:bot/subscribers/:chat"
		namesTag = "it names its tags, and leaves the others as they are"
	)
	return []route.Route{
		route.Post(chat+"/tags/add", account.EditSubscribers, h.editSubscriber(h.addTags)).WithoutSeen(namesTag),
		route.Post(chat+"/tags/remove", account.EditSubscribers, h.editSubscriber(h.removeTag)).WithoutSeen(namesTag),
		route.Post(chat+"/attributes/add", account.EditSubscribers, h.editSubscriber(h.addAttribute)).WithoutSeen("it is refused if the chat has that attribute by now"),
		route.Post(chat+"/attributes/change", account.EditSubscribers, h.editSubscriber(h.changeAttribute)),
		route.Post(chat+"/attributes/delete", account.EditSubscribers, h.editSubscriber(h.deleteAttribute)),

		route.Get("/bots/:bot/tags", account.EditSubscribers, h.listTags),
		route.Get("/bots/:bot/tags/bulk", account.EditSubscribers, h.showBulkTags),
		route.Post("/bots/:bot/tags/bulk", account.EditSubscribers, h.startTagging),
		route.Post("/bots/:bot/tags/changes/:id/cancel", account.EditSubscribers, h.cancelTagging).WithoutSeen("it only stops work, and the page then says how far that came"),
		route.Post("/bots/:bot/tags/changes/:id/undo", account.EditSubscribers, h.undoTagging).WithoutSeen("a change that has ended stays as it is, and is undone once"),
	}
}
