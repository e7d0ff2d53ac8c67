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

func startParameters(run []*exchange) (parameters []string) {
	for _, x := range run {
		if parameter := x.update.request.startParameter(); parameter != "" {
			parameters = append(parameters, parameter)
		}
	}
	return parameters
}

// start keeps the parameter, and subscribes to nothing. After a link to a topic it asks for consent to that one.
func (x *exchange) start() content.Message {
	p, parameter := x.phrases(), x.update.request.startParameter()
	x.chat.Started(parameter)
	topic, offered := x.topicToJoin()
	if link, named := source.LinkAmong(x.links, parameter); named {
		if x.mayChange() {
			x.chat.AddTags(link.Tags)
		}
		topic, offered = bot.TopicAmong(x.topics, link.Topic)
	}
	switch {
	case !offered || topic.Archived:
		return x.offerAll(cmp.Or(x.bot.WelcomeTranslations.For(x.readerLanguage(), x.bot.WelcomeText), p.say("welcome")))
	case x.chat.Subscribed(topic.ID):
		return x.offer(p.say("already_subscribed"), topic)
	}
	return x.offer(p.say("consent"), topic)
}
