package parts

import (
	"strconv"

	"example.com/sluice/models/bot"
	"example.com/sluice/views/ui"
)

// TopicOptions offers each topic, after an option labelled none unless that is empty.
func TopicOptions(topics []bot.Topic, none string) []ui.Option {
	var options []ui.Option
	if none != "" {
		options = append(options, ui.Option{Label: none})
	}
	for _, topic := range topics {
		option := ui.Option{Value: topic.Key, Label: topic.Name}
		if topic.Archived {
			option.Label += " (archived)"
		}
		options = append(options, option)
	}
	return options
}

// BotOptions offers each bot, after an option with no value for all of them.
func BotOptions(bots []bot.Bot) []ui.Option {
	options := []ui.Option{{Label: "All bots"}}
	for _, b := range bots {
		options = append(options, ui.Option{Value: strconv.FormatInt(b.ID, 10), Label: BotLabel(b)})
	}
	return options
}

// BotLabel names a bot, and says if it is disconnected.
func BotLabel(b bot.Bot) string {
	if b.Disconnected() {
		return b.Handle() + " (disconnected)"
	}
	return b.Handle()
}

// SubscriberStatusOptions offers each status of a subscriber, after an option for any.
func SubscriberStatusOptions() []ui.Option {
	options := []ui.Option{{Label: "Any status"}}
	for _, s := range subscriberStatuses {
		options = append(options, ui.Option{Value: string(s.status), Label: s.label})
	}
	return options
}
