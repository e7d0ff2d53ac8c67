package activity

import (
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

// CheckEffects refuses, as CodeInvalid, the first answer whose tag cannot be one, or whose topic a bot does not offer.
func CheckEffects(written content.Content, sender bot.Bot, topics []bot.Topic) error {
	for _, answer := range written.Answers() {
		if answer.Tag != "" {
			if _, err := subscriber.ParseTag(answer.Field+".tag", answer.Tag); err != nil {
				return err
			}
		}
		switch topic, found := bot.TopicAmong(topics, answer.Topic); {
		case answer.Topic == "":
		case !found:
			return models.Invalid(answer.Field+".topic", "The answer “%s” subscribes to the topic %.64q, which %s does not have. Add that topic to the bot, or change the answer.", answer.Key, answer.Topic, sender.Handle())
		case topic.Archived:
			return models.Invalid(answer.Field+".topic", "The answer “%s” cannot subscribe anyone. %s", answer.Key, topic.WhyArchivedRefuses())
		}
	}
	return nil
}

// changes are what an answer set, and what the subscriber had before.
type changes struct {
	Tag string `json:"tag,omitempty"`

	Attribute string `json:"attribute,omitempty"`
	Value     string `json:"value,omitempty"`
	HadValue  string `json:"had_value,omitempty"`
}

// applyEffects leaves out what a subscriber has no room for. The answer counts all the same.
func applyEffects(chat *subscriber.Editor, effects content.Effects) (made changes) {
	if tag, err := subscriber.ParseTag("tag", effects.Tag); err == nil && chat.LendTag(tag) {
		made.Tag = tag
	}
	if name := effects.Attribute; name != "" {
		if had := chat.Attribute(name); chat.SetAttribute(name, effects.Value) {
			made.Attribute, made.Value, made.HadValue = name, effects.Value, had
		}
	}
	return made
}

// takeBack undoes what an answer set, except what the subscriber had anyway, or has been given otherwise since.
// Where their answer to another broadcast has set the same, it is left for that one to take back.
func (a *standing) takeBack(chat *subscriber.Editor, others []*standing) {
	made := a.Changed
	a.Changed, a.dirty = changes{}, true
	if made.Tag != "" && !slices.ContainsFunc(others, func(o *standing) bool { return o.Changed.Tag == made.Tag }) {
		chat.TakeBackTag(made.Tag)
	}
	if made.Attribute == "" || made.HadValue == made.Value {
		return
	}
	overwrote := func(o *standing) bool {
		return o.TappedAt.After(a.TappedAt) && o.Changed.Attribute == made.Attribute && o.Changed.HadValue == made.Value
	}
	if i := slices.IndexFunc(others, overwrote); i >= 0 {
		others[i].Changed.HadValue, others[i].dirty = made.HadValue, true
	} else if chat.Attribute(made.Attribute) == made.Value {
		chat.SetAttribute(made.Attribute, made.HadValue)
	}
}
