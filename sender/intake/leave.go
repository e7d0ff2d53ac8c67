package intake

import (
	"slices"
	"strconv"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
)

// fillers may follow /unsubscribe without naming a topic. They are folded.
var fillers = strings.Fields(`
	all everything every any topic topics messages me us from of the this these them it and now please pls plz thanks thank you
	все всё всех всего от меня нас и тем темы рассылки рассылок пожалуйста спасибо
	全部 所有 全部主题 所有主题 请 谢谢 謝謝
	すべて 全て ぜんぶ お願いします おねがいします ください`)

func isFiller(word string) bool { return slices.Contains(fillers, bot.FoldWord(word)) }

// topicsToLeave reads the argument of /unsubscribe. It is understood if each word is a topic or a filler.
func (x *exchange) topicsToLeave() (topics []bot.Topic, understood bool) {
	r := x.update.request
	if r.topicID != 0 {
		topic, ok := firstTopic(x.topics, func(t bot.Topic) bool { return t.ID == r.topicID })
		return []bot.Topic{topic}, ok
	}
	if topic, ok := x.topicToLeave(r.argument); ok {
		return []bot.Topic{topic}, true
	}
	words := slices.DeleteFunc(strings.FieldsFunc(r.argument, func(r rune) bool { return strings.ContainsRune(" ,、，", r) }), func(word string) bool {
		return !strings.ContainsFunc(word, isWordCharacter) || isFiller(word)
	})
	if topic, ok := x.topicToLeave(strings.Join(words, " ")); ok {
		return []bot.Topic{topic}, true
	}
	for _, word := range words {
		topic, ok := x.topicToLeave(word)
		if !ok {
			return nil, r.mayBeRemark
		}
		if !slices.ContainsFunc(topics, func(t bot.Topic) bool { return t.ID == topic.ID }) {
			topics = append(topics, topic)
		}
	}
	return topics, true
}

func (x *exchange) unsubscribe() content.Message {
	topics, understood := x.topicsToLeave()
	switch {
	case !understood:
		return x.noTopic(x.subscribedTopics())
	case len(topics) == 0:
		return x.stop()
	}
	p := x.phrases()
	// The opt-out is kept, since the join may be yet to arrive. But the id may be a guess, so the topic is not named.
	if x.update.request.topicID != 0 && x.hides(topics[0]) {
		x.chat.Leave(topics[0].ID)
		x.pressAnswer.text = p.say("unsubscribed")
		return content.Message{Text: x.pressAnswer.text}
	}
	var names []string
	for _, topic := range topics {
		x.chat.Leave(topic.ID)
		names = append(names, x.topicName(topic))
	}
	if kept := slices.DeleteFunc(slices.Clone(topics), func(t bot.Topic) bool { return !x.chat.Subscribed(t.ID) }); len(kept) > 0 {
		x.pressAnswer.text = p.say("overtaken")
		return x.offer(x.pressAnswer.text, kept...)
	}
	x.pressAnswer.text = p.say("unsubscribed")
	return content.Message{Text: p.sayWith("unsubscribed_from", models.Storable(strings.Join(names, ", "), buttonNameBudget)), Buttons: x.buttons(topics)}
}

func (x *exchange) stop() content.Message {
	p := x.phrases()
	x.chat.LeaveAll()
	if kept := x.subscribedTopics(); len(kept) > 0 {
		return x.offer(p.say("overtaken"), kept...)
	}
	reply := content.Message{Text: p.say("stopped")}
	// The button names this update, so it can never bring back what another one ended.
	if len(x.chat.TopicsEndedBy(x.update.ID)) > 0 {
		reply.Buttons = [][]content.Button{{{Text: p.say("button_undo"), Data: models.UndoPrefix + strconv.FormatInt(x.update.ID, 10)}}}
	}
	return reply
}

// undo gives back the topics that a stop ended, unless the person has spoken of them since.
func (x *exchange) undo() content.Message {
	ended := x.chat.TopicsEndedBy(x.update.request.undoes)
	if len(ended) == 0 {
		return content.Message{} // The answer to the press says that the button is stale.
	}
	x.chat.UndoLeaveAll(x.update.request.undoes)
	back := slices.DeleteFunc(x.subscribedTopics(), func(t bot.Topic) bool { return !slices.Contains(ended, t.ID) })
	x.pressAnswer.text = x.phrases().say("subscribed")
	if len(back) == 0 {
		x.pressAnswer.text = x.phrases().say("overtaken")
	}
	return x.offer(x.pressAnswer.text, back...)
}
