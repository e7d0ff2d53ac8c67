package importer

import (
	"slices"
	"strconv"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// gain names one extra that a chat got, so that a dry run counts it once however often the file repeats it.
type gain string

const gainSource gain = "source"

// A tag or a topic's id follows each of these.
const (
	gainOfTag   = "tag "
	gainOfTopic = "topic "
	gainOfDate  = "date "
)

func gainFor(kind string, topicID int64) gain { return gain(kind + strconv.FormatInt(topicID, 10)) }

// topicID is set for a subscription.
func (g gain) topicID() (id int64, ok bool) {
	digits, ok := strings.CutPrefix(string(g), gainOfTopic)
	id, err := strconv.ParseInt(digits, 10, 64)
	return id, ok && err == nil
}

func (c *importedChat) count(g gain, counter *int64) {
	if !slices.Contains(c.gains, g) {
		c.gains, *counter = append(c.gains, g), *counter+1
	}
}

// openTopics returns those of a row's own topics that the chat has or may get. It notes the others in the row.
func (c *importedChat) openTopics(e *entry, imp Import) (topicIDs []int64) {
	if e.extras == nil || c.listedOut {
		return nil
	}
	for _, topic := range e.extras.topics {
		switch {
		case topic.ID == imp.TopicID:
		case c.staysOut(topic.ID):
			e.notes = append(e.notes, i18n.T("Not subscribed to %s, which they have left.", topic.Key))
		default:
			topicIDs = append(topicIDs, topic.ID)
		}
	}
	return topicIDs
}

// giveTopics subscribes a chat to a row's own topics. Without a topic of the import's, whoever had none is the new subscriber.
func (r *chunkResult) giveTopics(chat *importedChat, topicIDs []int64, imp Import) {
	if len(topicIDs) > 0 && imp.TakesTopicsFromFile() && chat.TopicCount() == 0 {
		r.did.Subscribed++
	}
	for _, topicID := range topicIDs {
		if chat.ListIn(topicID); !chat.Subscribed(topicID) {
			chat.Give(topicID)
			chat.count(gainFor(gainOfTopic, topicID), &r.did.TopicsAdded)
		}
	}
}

// takeExtras gives a chat the tags, sources and dates of a row whose own topics it has by now. It returns notes on what was left out.
func (r *chunkResult) takeExtras(chat *importedChat, x *extras, topicIDs []int64, imp Import) (notes []i18n.Text) {
	fits := r.tag(chat, imp.Layout.Tags)
	if x != nil {
		fits = r.tag(chat, x.tags) && fits
		if (x.source != "" || x.lastSource != "") && chat.MergeSources(x.source, x.lastSource) {
			chat.count(gainSource, &r.did.SourcesAdded)
		}
		notes = r.date(chat, x, topicIDs, imp)
	}
	if !fits {
		notes = append(notes, models.MessageOf(errManyTags))
	}
	return notes
}

func (r *chunkResult) tag(chat *importedChat, tags subscriber.Tags) (fits bool) {
	if len(tags) == 0 {
		return true
	}
	added, fits := chat.MergeTags(tags)
	for _, tag := range added {
		chat.count(gain(gainOfTag+tag), &r.did.TagsAdded)
	}
	return fits
}

// date is for the import's topic and the row's own. An update that names none takes a date only where it is plain whose it is.
func (r *chunkResult) date(chat *importedChat, x *extras, topicIDs []int64, imp Import) []i18n.Text {
	if len(x.dates) == 0 {
		return nil
	}
	shared, isShared := x.dates[subscriber.EveryTopic]
	if imp.TopicID != subscriber.EveryTopic {
		topicIDs = append(topicIDs, imp.TopicID)
	} else if imp.Mode == ModeUpdate {
		if topicIDs = chat.Topics(); isShared && len(topicIDs) > 1 && !chat.JoinedBy(shared) {
			return []i18n.Text{i18n.T("Left out the consent date: they have several topics, and the import names none.")}
		}
	}
	for _, topicID := range topicIDs {
		at, dated := x.dates[topicID]
		if isShared {
			at, dated = shared, true
		}
		if dated && chat.DateConsent(topicID, at) {
			chat.count(gainFor(gainOfDate, topicID), &r.did.DatesAdded)
		}
	}
	return nil
}
