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

// requestedTopic finds the topic of a button, or one that was typed by its key or its name.
func (c *conversation) requestedTopic() (bot.Topic, bool) {
	r := c.update.request
	if i := slices.IndexFunc(c.topics, func(t bot.Topic) bool { return t.ID == r.topicID }); i >= 0 {
		return c.topics[i], true
	}
	return c.topicCalled(r.argument)
}

// topicCalled prefers a key to a name, and either as it was typed to one in quotes or before a full stop.
func (c *conversation) topicCalled(typed string) (bot.Topic, bool) {
	bare := strings.TrimFunc(typed, func(r rune) bool { return !isWordCharacter(r) })
	for _, name := range []string{typed, bare} {
		i := slices.IndexFunc(c.topics, func(t bot.Topic) bool { return strings.EqualFold(t.Key, name) })
		if i < 0 {
			i = slices.IndexFunc(c.topics, func(t bot.Topic) bool { return name != "" && strings.EqualFold(t.Name, name) })
		}
		if i >= 0 {
			return c.topics[i], true
		}
	}
	return bot.Topic{}, false
}

// topicToJoin is requestedTopic among those on offer. An archived one can only be left.
func (c *conversation) topicToJoin() (bot.Topic, bool) {
	topic, ok := c.requestedTopic()
	return topic, ok && !topic.Archived
}

func (c *conversation) subscribe() content.Message {
	p := c.phrases()
	topic, ok := c.topicToJoin()
	if !ok {
		return c.noTopic(bot.OpenTopics(c.topics))
	}
	already, thread := c.chat.Subscribed(topic.ID), c.chat.Thread(topic.ID)
	if c.update.threadHidden {
		c.chat.Join(topic.ID)
	} else {
		c.chat.JoinIn(topic.ID, c.update.thread)
	}
	switch {
	case already && c.chat.Thread(topic.ID) != thread:
		c.pressAnswer.text = p.say("moved_here")
	case already:
		c.pressAnswer.text = p.say("already_subscribed")
	case c.chat.Subscribed(topic.ID):
		c.pressAnswer.text = p.say("subscribed")
	default:
		c.pressAnswer.text = p.say("overtaken")
	}
	return c.offer(c.pressAnswer.text, topic)
}

func (c *conversation) status() content.Message {
	p := c.phrases()
	subscribed := c.subscribedTopics()
	head := p.say("status_none")
	if len(subscribed) > 0 {
		head = p.say("status_some")
	}
	var names []string
	for _, topic := range subscribed {
		names = append(names, "\n• "+content.Escape(topicName(topic))+" (<code>"+topic.Key+"</code>)")
	}
	return content.Message{Text: fit(head, names, "\n\n"+c.settings()), Buttons: c.buttons(c.topics)}
}

// noTopic answers a request that names no topic of the bot, with those to choose from.
func (c *conversation) noTopic(choices []bot.Topic) content.Message {
	p, r := c.phrases(), c.update.request
	switch {
	case c.update.pressID != "":
		return content.Message{} // The answer to the press says that the button is stale.
	case r.topicID != 0:
		return c.offer(p.say("button_stale"), choices...)
	case r.argument != "":
		return c.offer(p.sayWith("no_such_topic", r.argument), choices...)
	}
	return c.offerAll(p.say("pick"))
}

func (c *conversation) subscribedTopics() []bot.Topic {
	return slices.DeleteFunc(slices.Clone(c.topics), func(t bot.Topic) bool { return !c.chat.Subscribed(t.ID) })
}

func (c *conversation) offerAll(head string) content.Message {
	topics := bot.OpenTopics(c.topics)
	if len(topics) == 0 {
		return content.Message{Text: fit(head, []string{"\n\n" + c.phrases().say("no_topics")}, "")}
	}
	return c.offer(head, topics...)
}

// offer says what each topic sends and how often, above a button for it.
func (c *conversation) offer(head string, topics ...bot.Topic) content.Message {
	p := c.phrases()
	var descriptions []string
	for _, topic := range topics {
		text := "\n\n<b>" + content.Escape(topicName(topic)) + "</b>"
		if topic.Description != "" {
			text += "\n" + content.Escape(topic.Description)
		}
		if topic.Frequency != "" {
			text += "\n" + p.sayWith("frequency", topic.Frequency)
		}
		descriptions = append(descriptions, text)
	}
	return content.Message{Text: fit(head, descriptions, ""), Buttons: c.buttons(topics)}
}

// buttons say what they do, and never toggle: an old one pressed again does no harm.
func (c *conversation) buttons(topics []bot.Topic) (rows [][]content.Button) {
	p := c.phrases()
	topics = bot.OpenTopics(topics)
	for _, topic := range topics {
		label, data := "button_join", joinData(topic.ID)
		if c.chat.Subscribed(topic.ID) {
			label, data = "button_leave", subscriber.LeaveData(topic.ID)
		}
		rows = append(rows, []content.Button{{Text: p.plain(label, models.Storable(topicName(topic), buttonNameBudget/len(topics))), Data: data}})
	}
	return rows
}

func topicName(topic bot.Topic) string { return cmp.Or(topic.Name, topic.Key) }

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
