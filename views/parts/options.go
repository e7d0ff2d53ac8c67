package parts

import (
	"context"
	"strconv"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/ui"
)

// TopicOptions offers each topic, after an option labelled none unless that is empty.
func TopicOptions(ctx context.Context, topics []bot.Topic, none string) []ui.Option {
	var options []ui.Option
	if none != "" {
		options = append(options, ui.Option{Label: none})
	}
	for _, topic := range topics {
		option := ui.Option{Value: topic.Key, Label: topic.Name}
		if topic.Archived {
			option.Label = ui.T(ctx, "%s (archived)", topic.Name)
		}
		options = append(options, option)
	}
	return options
}

// BotOptions offers each bot, after an option with no value for all of them.
func BotOptions(ctx context.Context, bots []bot.Bot) []ui.Option {
	options := []ui.Option{{Label: ui.T(ctx, "All bots")}}
	for _, b := range bots {
		options = append(options, ui.Option{Value: strconv.FormatInt(b.ID, 10), Label: ui.Show(ctx, BotLabel(b))})
	}
	return options
}

// BotLabel names a bot, and says if it is disconnected.
func BotLabel(b bot.Bot) i18n.Text {
	if b.Disconnected() {
		return i18n.T("%s (disconnected)", b.Handle())
	}
	return i18n.Verbatim(b.Handle())
}

// SubscriberStatusOptions offers each status of a subscriber, after an option for any.
func SubscriberStatusOptions(ctx context.Context) []ui.Option {
	options := []ui.Option{{Label: ui.T(ctx, "Any status")}}
	for _, s := range subscriberStatuses {
		options = append(options, ui.Option{Value: string(s.status), Label: ui.Show(ctx, s.label)})
	}
	return options
}
