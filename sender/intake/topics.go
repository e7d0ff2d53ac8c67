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

func (c *conversation) subscribe() content.Message {
	p := c.phrases()
	topic, ok := c.topicToJoin()
	if !ok {
		return c.noTopic(bot.OpenTopics(c.shownTopics()))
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
		names = append(names, "\n• "+content.Escape(c.topicName(topic))+" (<code>"+topic.Key+"</code>)")
	}
	return content.Message{Text: fit(head, names, "\n\n"+c.settings()), Buttons: c.buttons(c.shownTopics())}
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
	return slices.DeleteFunc(slices.Clone(c.topics), func(t bot.Topic) bool { return !c.holds(t) })
}

func (c *conversation) offerAll(head string) content.Message {
	topics := bot.OpenTopics(c.shownTopics())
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
		topic = topic.In(c.readerLanguage())
		text := "\n\n<b>" + content.Escape(c.topicName(topic)) + "</b>"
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
	if len(topics) > bot.MaxTopicButtons {
		// Unlisted ones have made it too many. A way to leave matters most.
		topics = c.heldFirst(topics)[:bot.MaxTopicButtons]
	}
	for _, topic := range topics {
		label, data := "button_join", joinData(topic)
		if c.holds(topic) {
			label, data = "button_leave", subscriber.LeaveData(topic.ID)
		}
		rows = append(rows, []content.Button{{Text: p.plain(label, models.Storable(c.topicName(topic), buttonNameBudget/len(topics))), Data: data}})
	}
	return rows
}

// topicName is in the reader's language.
func (c *conversation) topicName(topic bot.Topic) string {
	return cmp.Or(topic.NameTranslations.For(c.readerLanguage(), topic.Name), topic.Key)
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
