package importer

import (
	"strconv"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// decide changes the chats as the entries say. Leavers come first, so that of
// two rows for one chat, the one that says they left wins.
func decide(imp Import, entries []entry, chats map[int64]*importedChat) (r chunkResult) {
	for _, e := range entries {
		if e.listing.keepsOut() && chats[e.chatID].takeOut(e.listing, imp) {
			r.did.Removed++
		}
		if e.listing.keepsOut() && len(e.notes) > 0 && !chats[e.chatID].Erased() {
			r.remarks = append(r.remarks, e.remark(RowNoted, i18n.Sentences(e.notes...)))
		}
	}
	for _, e := range entries {
		chat := chats[e.chatID]
		if e.listing.says(MeansStays) && !chat.listedOut {
			chat.keepIn(imp)
		}
		r.imported++
		r.takeRow(chat, e, imp)
	}
	// Only now, since a later row may have changed a detail back.
	for _, e := range entries {
		if chat := chats[e.chatID]; chat.effect&effectChanged == 0 && chat.DetailsChanged() {
			r.did.Changed, chat.effect = r.did.Changed+1, chat.effect|effectChanged
			if imp.lists(RowChanged) {
				r.remarks = append(r.remarks, e.remark(RowChanged, i18n.T("Changes %s.", chat.DetailChanges())))
			}
		}
	}
	return r
}

var (
	reasonUnknown = i18n.T("The bot does not know this chat.")
	reasonNoTopic = i18n.T("The row names no topic to subscribe them to.")
	reasonAdded   = i18n.T("New to the topic.")
)

// takeRow does what a row asks for, once those who left are out.
func (r *chunkResult) takeRow(chat *importedChat, e entry, imp Import) {
	hasTopic := imp.Mode.Subscribes() && imp.TopicID != subscriber.EveryTopic
	if hasTopic && !chat.listedOut {
		chat.ListIn(imp.TopicID)
	}
	open, staysOut := chat.openTopics(&e, imp), chat.staysOut(imp.TopicID)
	if imp.TakesTopicsFromFile() && e.extras != nil && len(e.extras.topics) > 0 {
		staysOut = len(open) == 0
	}
	if staysOut {
		r.optedOut++
	}
	switch {
	case staysOut && len(open) == 0, chat.listedOut, imp.Mode == ModeOptOut:
	case hasTopic, chat.Stored(), len(open) > 0, chat.TopicCount() > 0:
		if hasTopic && !staysOut {
			r.subscribe(chat, e, imp)
		}
		r.giveTopics(chat, open, imp)
		e.notes = append(e.notes, r.takeExtras(chat, e.extras, open, imp)...)
		r.takeDetails(chat, e)
	default:
		r.leaveOutUnknown(e, imp)
	}
}

// leaveOutUnknown is for a chat that the bot does not know, and that the row subscribes to nothing.
func (r *chunkResult) leaveOutUnknown(e entry, imp Import) {
	r.unknown++
	switch {
	case !imp.lists(RowUnknown):
	case imp.TakesTopicsFromFile():
		r.remarks = append(r.remarks, e.remark(RowUnknown, i18n.Sentences(append([]i18n.Text{reasonNoTopic}, e.notes...)...)))
	default:
		r.remarks = append(r.remarks, e.remark(RowUnknown, reasonUnknown))
	}
}

func (r *chunkResult) takeDetails(chat *importedChat, e entry) {
	if err := chat.MergeDetails(e.details()); err != nil {
		e.notes = append(e.notes, i18n.T("Left out the attributes: %s", models.MessageOf(err)))
	}
	if len(e.notes) > 0 {
		r.remarks = append(r.remarks, e.remark(RowNoted, i18n.Sentences(e.notes...)))
	}
}

func (r *chunkResult) subscribe(chat *importedChat, e entry, imp Import) {
	if chat.Subscribed(imp.TopicID) {
		return
	}
	chat.Give(imp.TopicID)
	r.did.Subscribed, chat.effect = r.did.Subscribed+1, chat.effect|effectJoined
	if imp.Mode == ModeMirror && imp.lists(RowAdded) {
		r.remarks = append(r.remarks, e.remark(RowAdded, reasonAdded))
	}
}

func (e entry) details() subscriber.Details {
	return subscriber.Details{
		FirstName: e.firstName, LastName: e.lastName, Username: e.username,
		Language: e.language, Timezone: e.timezone, QuietHours: e.quietHours,
		Channel: e.channel, Attributes: e.attributes, Cleared: e.cleared,
	}
}

func (e entry) remark(kind RemarkKind, reason i18n.Text) Remark {
	return newRemark(kind, e.line, strconv.FormatInt(e.chatID, 10), reason)
}
