package intake

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
)

// An unlisted topic is known to whoever has it, or has its key, which is what its link holds.
// Its id and its name are easy to guess, so they alone neither show it nor join it.

func (x *exchange) holds(topic bot.Topic) bool { return x.chat.Subscribed(topic.ID) }

func (x *exchange) hides(topic bot.Topic) bool { return topic.Unlisted && !x.holds(topic) }

// shownTopics are those that the bot may name to the chat unasked.
func (x *exchange) shownTopics() []bot.Topic {
	return slices.DeleteFunc(slices.Clone(x.topics), x.hides)
}

func (x *exchange) heldFirst(topics []bot.Topic) []bot.Topic {
	others := slices.DeleteFunc(slices.Clone(topics), x.holds)
	return append(slices.DeleteFunc(slices.Clone(topics), func(t bot.Topic) bool { return !x.holds(t) }), others...)
}

// keyProof stands for the key on a button, where the key itself might not fit.
func keyProof(topic bot.Topic) string {
	sum := sha256.Sum256([]byte(topic.Key))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}

func joinData(topic bot.Topic) string {
	data := models.JoinPrefix + strconv.FormatInt(topic.ID, 10)
	if topic.Unlisted {
		data += ":" + keyProof(topic)
	}
	return data
}

// topicToJoin finds the topic of a button, or one that was typed. An archived one can only be left.
func (x *exchange) topicToJoin() (bot.Topic, bool) {
	r, open := x.update.request, bot.OpenTopics(x.topics)
	if r.topicID == 0 {
		return x.topicCalled(r.argument, open)
	}
	return firstTopic(open, func(t bot.Topic) bool { return t.ID == r.topicID && (!x.hides(t) || r.keyProof == keyProof(t)) })
}

// topicToLeave looks first among the chat's own topics: another may have the same name in some language.
func (x *exchange) topicToLeave(typed string) (bot.Topic, bool) {
	if topic, ok := x.topicCalled(typed, x.subscribedTopics()); ok {
		return topic, true
	}
	// "/unsubscribe all" must not be taken for the key of a topic that the chat has never been shown.
	if isFiller(typed) {
		return x.topicCalled(typed, x.shownTopics())
	}
	return x.topicCalled(typed, x.topics)
}

// topicCalled prefers a key to the name that the reader sees, and that to a name in any language.
// It prefers each as it was typed to one in quotes, before a full stop or without its emoji.
func (x *exchange) topicCalled(typed string, among []bot.Topic) (bot.Topic, bool) {
	spaced := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	bare := func(text string) string {
		return strings.TrimFunc(spaced(text), func(r rune) bool { return !isWordCharacter(r) })
	}
	for _, tidy := range []func(string) string{spaced, bare} {
		wanted := tidy(typed)
		if wanted == "" {
			break
		}
		same := func(name string) bool { return strings.EqualFold(tidy(name), wanted) }
		for _, matches := range []func(bot.Topic) bool{
			func(t bot.Topic) bool { return strings.EqualFold(t.Key, wanted) },
			func(t bot.Topic) bool { return !x.hides(t) && same(x.topicName(t)) },
			func(t bot.Topic) bool {
				return !x.hides(t) && (same(t.Name) || slices.ContainsFunc(slices.Collect(maps.Values(t.NameTranslations)), same))
			},
		} {
			if topic, ok := firstTopic(among, matches); ok {
				return topic, true
			}
		}
	}
	return bot.Topic{}, false
}

func firstTopic(topics []bot.Topic, matches func(bot.Topic) bool) (bot.Topic, bool) {
	if i := slices.IndexFunc(topics, matches); i >= 0 {
		return topics[i], true
	}
	return bot.Topic{}, false
}
