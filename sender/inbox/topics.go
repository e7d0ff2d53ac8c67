package inbox

import (
	"cmp"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
)

// Telegram limits the bytes of a keyboard, so the names on its buttons share this many characters.
const buttonNameBudget = 1350

// requestedTopic finds the topic of a button, or one that was typed by its key or its name.
func (c *conversation) requestedTopic() (bot.Topic, bool) {
	r := c.update.request
	i := slices.IndexFunc(c.topics, func(t bot.Topic) bool { return t.ID == r.topicID || strings.EqualFold(t.Key, r.argument) })
	if i < 0 {
		i = slices.IndexFunc(c.topics, func(t bot.Topic) bool { return r.argument != "" && strings.EqualFold(t.Name, r.argument) })
	}
	if i < 0 {
		return bot.Topic{}, false
	}
	return c.topics[i], true
}

// start subscribes to nothing. After a deep link it asks for consent to that one topic.
func (c *conversation) start() content.Message {
	v := c.voice()
	if topic, ok := c.requestedTopic(); ok {
		if c.chat.Subscribed(topic.ID) {
			return c.offer(v.say("already_subscribed"), topic)
		}
		return c.offer(v.say("consent"), topic)
	}
	return c.offerAll(cmp.Or(c.bot.WelcomeText, v.say("welcome")))
}

func (c *conversation) subscribe() content.Message {
	v := c.voice()
	topic, ok := c.requestedTopic()
	if !ok {
		return c.noTopic(c.topics)
	}
	already := c.chat.Subscribed(topic.ID)
	c.chat.Join(topic.ID)
	switch {
	case already:
		c.toast.text = v.say("already_subscribed")
	case c.chat.Subscribed(topic.ID):
		c.toast.text = v.say("subscribed")
	default:
		c.toast.text = v.say("overtaken")
	}
	return c.offer(c.toast.text, topic)
}

func (c *conversation) unsubscribe() content.Message {
	if r := c.update.request; r.argument == "" && r.topicID == 0 {
		return c.stop()
	}
	v := c.voice()
	topic, ok := c.requestedTopic()
	if !ok {
		return c.noTopic(c.subscribedTopics())
	}
	c.chat.Leave(topic.ID)
	if c.chat.Subscribed(topic.ID) {
		c.toast.text = v.say("overtaken")
		return c.offer(c.toast.text, topic)
	}
	c.toast.text = v.say("unsubscribed")
	return content.Message{Text: v.sayWith("unsubscribed_from", topicName(topic)), Buttons: c.buttons([]bot.Topic{topic})}
}

func (c *conversation) stop() content.Message {
	c.chat.LeaveAll()
	if kept := c.subscribedTopics(); len(kept) > 0 {
		return c.offer(c.voice().say("overtaken"), kept...)
	}
	return content.Message{Text: c.voice().say("stopped")}
}

func (c *conversation) status() content.Message {
	v := c.voice()
	subscribed := c.subscribedTopics()
	head := v.say("status_none")
	if len(subscribed) > 0 {
		head = v.say("status_some")
	}
	var names []string
	for _, topic := range subscribed {
		names = append(names, "\n• "+content.Escape(topicName(topic))+" (<code>"+topic.Key+"</code>)")
	}
	return content.Message{Text: fit(head, names, "\n\n"+c.settings()), Buttons: c.buttons(c.topics)}
}

// noTopic answers a request that names no topic of the bot, with those to choose from.
func (c *conversation) noTopic(choices []bot.Topic) content.Message {
	v, r := c.voice(), c.update.request
	switch {
	case r.topicID != 0:
		return content.Message{} // The toast says that the button is stale.
	case r.argument != "":
		return c.offer(v.sayWith("no_such_topic", r.argument), choices...)
	}
	return c.offerAll(v.say("pick"))
}

func (c *conversation) subscribedTopics() []bot.Topic {
	return slices.DeleteFunc(slices.Clone(c.topics), func(t bot.Topic) bool { return !c.chat.Subscribed(t.ID) })
}

func (c *conversation) offerAll(head string) content.Message {
	if len(c.topics) == 0 {
		return content.Message{Text: fit(head, []string{"\n\n" + c.voice().say("no_topics")}, "")}
	}
	return c.offer(head, c.topics...)
}

// offer says what each topic sends and how often, above a button for it.
func (c *conversation) offer(head string, topics ...bot.Topic) content.Message {
	v := c.voice()
	var descriptions []string
	for _, topic := range topics {
		text := "\n\n<b>" + content.Escape(topicName(topic)) + "</b>"
		if topic.Description != "" {
			text += "\n" + content.Escape(topic.Description)
		}
		if topic.Frequency != "" {
			text += "\n" + v.sayWith("frequency", topic.Frequency)
		}
		descriptions = append(descriptions, text)
	}
	return content.Message{Text: fit(head, descriptions, ""), Buttons: c.buttons(topics)}
}

// buttons say what they do, and never toggle: an old one pressed again does no harm.
func (c *conversation) buttons(topics []bot.Topic) (rows [][]content.Button) {
	v := c.voice()
	for _, topic := range topics {
		label, data := "button_join", joinData(topic.ID)
		if c.chat.Subscribed(topic.ID) {
			label, data = "button_leave", audience.LeaveData(topic.ID)
		}
		rows = append(rows, []content.Button{{Text: v.plain(label, models.Storable(topicName(topic), buttonNameBudget/len(topics))), Data: data}})
	}
	return rows
}

func topicName(topic bot.Topic) string { return cmp.Or(topic.Name, topic.Key) }

// fit joins as many of the items as one message holds. The buttons still name them all.
func fit(head string, items []string, tail string) string {
	text := head
	for _, item := range items {
		if (content.Message{Text: text + item + tail}).Validate() != nil {
			break
		}
		text += item
	}
	return text + tail
}
