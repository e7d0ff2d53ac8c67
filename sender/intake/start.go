package intake

import (
	"cmp"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/source"
)

// startParameter is what followed /start, as a link sends it. It is empty for any other request.
func (r request) startParameter() string {
	if r.command != commandStart || r.mayBeRemark {
		return ""
	}
	return r.argument
}

func startParameters(run []*conversation) (parameters []string) {
	for _, c := range run {
		if parameter := c.update.request.startParameter(); parameter != "" {
			parameters = append(parameters, parameter)
		}
	}
	return parameters
}

// start keeps the parameter, and subscribes to nothing. After a link to a topic it asks for consent to that one.
func (c *conversation) start() content.Message {
	p, parameter := c.phrases(), c.update.request.startParameter()
	c.chat.Started(parameter)
	topic, offered := c.topicToJoin()
	if link, named := source.LinkAmong(c.links, parameter); named {
		if c.mayChange() {
			c.chat.AddTags(link.Tags)
		}
		topic, offered = bot.TopicAmong(c.topics, link.Topic)
	}
	switch {
	case !offered || topic.Archived:
		return c.offerAll(cmp.Or(c.bot.WelcomeTranslations.For(c.readerLanguage(), c.bot.WelcomeText), p.say("welcome")))
	case c.chat.Subscribed(topic.ID):
		return c.offer(p.say("already_subscribed"), topic)
	}
	return c.offer(p.say("consent"), topic)
}
