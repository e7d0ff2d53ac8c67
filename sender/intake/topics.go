package intake

import (
	"cmp"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

// Telegram limits the bytes of a keyboard, so the names on its buttons share this many characters.
const buttonNameBudget = 1350

func (x *exchange) subscribe() content.Message {
	p := x.phrases()
	topic, ok := x.topicToJoin()
	if !ok {
		return x.noTopic(bot.OpenTopics(x.shownTopics()))
	}
	already, thread := x.chat.Subscribed(topic.ID), x.chat.Thread(topic.ID)
	if x.update.threadHidden {
		x.chat.Join(topic.ID)
	} else {
		x.chat.JoinIn(topic.ID, x.update.thread)
	}
	switch {
	case already && x.chat.Thread(topic.ID) != thread:
		x.pressAnswer.text = p.say("moved_here")
	case already:
		x.pressAnswer.text = p.say("already_subscribed")
	case x.chat.Subscribed(topic.ID):
		x.pressAnswer.text = p.say("subscribed")
	default:
		x.pressAnswer.text = p.say("overtaken")
	}
	return x.offer(x.pressAnswer.text, topic)
}

func (x *exchange) status() content.Message {
	p := x.phrases()
	subscribed := x.subscribedTopics()
	head := p.say("status_none")
	if len(subscribed) > 0 {
		head = p.say("status_some")
	}
	var names []string
	for _, topic := range subscribed {
		names = append(names, "\n• "+content.Escape(x.topicName(topic))+" (<code>"+topic.Key+"</code>)")
	}
	return content.Message{Text: fit(head, names, "\n\n"+x.settings()), Buttons: x.buttons(x.shownTopics())}
}

// noTopic answers a request that names no topic of the bot, with those to choose from.
func (x *exchange) noTopic(choices []bot.Topic) content.Message {
	p, r := x.phrases(), x.update.request
	switch {
	case x.update.pressID != "":
		return content.Message{} // The answer to the press says that the button is stale.
	case r.topicID != 0:
		return x.offer(p.say("button_stale"), choices...)
	case r.argument != "":
		return x.offer(p.sayWith("no_such_topic", r.argument), choices...)
	}
	return x.offerAll(p.say("pick"))
}

func (x *exchange) subscribedTopics() []bot.Topic {
	return slices.DeleteFunc(slices.Clone(x.topics), func(t bot.Topic) bool { return !x.holds(t) })
}

func (x *exchange) offerAll(head string) content.Message {
	topics := bot.OpenTopics(x.shownTopics())
	if len(topics) == 0 {
		return content.Message{Text: fit(head, []string{"\n\n" + x.phrases().say("no_topics")}, "")}
	}
	return x.offer(head, topics...)
}

// offer says what each topic sends and how often, above a button for it.
func (x *exchange) offer(head string, topics ...bot.Topic) content.Message {
	p := x.phrases()
	var descriptions []string
	for _, topic := range topics {
		topic = topic.In(x.readerLanguage())
		text := "\n\n<b>" + content.Escape(x.topicName(topic)) + "</b>"
		if topic.Description != "" {
			text += "\n" + content.Escape(topic.Description)
		}
		if topic.Frequency != "" {
			text += "\n" + p.sayWith("frequency", topic.Frequency)
		}
		descriptions = append(descriptions, text)
	}
	return content.Message{Text: fit(head, descriptions, ""), Buttons: x.buttons(topics)}
}

// buttons say what they do, and never toggle: an old one pressed again does no harm.
func (x *exchange) buttons(topics []bot.Topic) (rows [][]content.Button) {
	p := x.phrases()
	topics = bot.OpenTopics(topics)
	if len(topics) > bot.MaxTopicButtons {
		// Unlisted ones have made it too many. A way to leave matters most.
		topics = x.heldFirst(topics)[:bot.MaxTopicButtons]
	}
	for _, topic := range topics {
		label, data := "button_join", joinData(topic)
		if x.holds(topic) {
			label, data = "button_leave", subscriber.LeaveData(topic.ID)
		}
		rows = append(rows, []content.Button{{Text: p.plain(label, models.Storable(x.topicName(topic), buttonNameBudget/len(topics))), Data: data}})
	}
	return rows
}

// topicName is in the reader's language.
func (x *exchange) topicName(topic bot.Topic) string {
	return cmp.Or(topic.NameTranslations.For(x.readerLanguage(), topic.Name), topic.Key)
}

// fit joins as many of the items as one message holds. The buttons still name them all.
func fit(head string, items []string, tail string) string {
	if all := head + strings.Join(items, "") + tail; (content.Message{Text: all}).Sendable() == nil {
		return all
	}
	text := head
	for _, item := range items {
		if (content.Message{Text: text + item + tail}).Sendable() != nil {
			break
		}
		text += item
	}
	return text + tail
}
