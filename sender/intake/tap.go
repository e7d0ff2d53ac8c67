package intake

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models"
	"example.com/sluice/models/activity"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

// readTap takes the press of an answer button. In a private chat only the person can have made it.
func (u *update) readTap(pressed string) {
	data, isAnswer := content.ParseAnswerData(pressed)
	if person := u.speaker.Id; isAnswer && person > 0 && models.PossibleChatID(person) && (u.ChatID < 0 || u.ChatID == person) {
		u.tap = &data
	}
}

// tapsOf returns the data of the taps among updates, and the people who made them, whose chats must be locked too.
func tapsOf(run []*exchange) (tapped []content.AnswerData, personIDs []int64) {
	for _, x := range run {
		if x.update.tap != nil {
			tapped, personIDs = append(tapped, *x.update.tap), append(personIDs, x.update.speaker.Id)
		}
	}
	return tapped, personIDs
}

var verdictPhrases = map[activity.Verdict]string{
	activity.Stale: "answer_stale", activity.OnPreview: "answer_preview", activity.Closed: "answer_closed",
	activity.Overtaken: "overtaken", activity.Counted: "answer_counted",
}

// applyTap returns a message only if the tap has subscribed the chat: that must not pass unnoticed, and needs a way back.
func (x *exchange) applyTap(chats *subscriber.LockedChats) (content.Message, error) {
	u := &x.update
	tap := activity.Tap{
		Data: *u.tap, ChatID: u.ChatID, PersonID: u.speaker.Id, SpeaksForChat: x.rights == rightsGranted, Origin: x.origin(), Profile: u.profile,
	}
	tap.Origin.Note = strings.TrimSpace("Tapped an answer button. " + tap.Origin.Note)
	if !u.threadHidden {
		tap.Thread = &u.thread
	}
	outcome, err := x.taps.Apply(chats, x.topics, tap)
	if err != nil {
		return content.Message{}, err
	}
	p := phrasesFor(cmp.Or(chats.State(tap.PersonID).Language, u.speaker.LanguageCode))
	x.pressAnswer = pressAnswer{text: p.say(verdictPhrases[outcome.Verdict]), alert: outcome.Verdict != activity.Counted}
	if outcome.Topic == "" {
		return content.Message{}, nil
	}
	topic, _ := bot.TopicAmong(x.topics, outcome.Topic)
	x.chat, x.consented = outcome.Chat, outcome.Chat != nil
	switch {
	case x.rights == rightsDenied:
		x.pressAnswer.text += " " + p.say("answer_admins_only")
	case x.chat == nil || !x.chat.Subscribed(topic.ID):
		x.pressAnswer = pressAnswer{text: x.pressAnswer.text + " " + p.say("answer_not_subscribed"), alert: true}
	case !outcome.Joined:
		x.pressAnswer.text += " " + p.say("already_subscribed")
	default:
		x.pressAnswer.text += " " + p.say("subscribed")
		return x.offer(x.phrases().say("subscribed"), topic), nil
	}
	return content.Message{}, nil
}

// checkTappers settles who speaks for the groups and channels in which answers were tapped. Thousands may tap under one
// post, so it asks once for each chat's administrators. If Telegram does not say, the taps count for their people alone.
func (r *Receiver) checkTappers(ctx context.Context, b bot.Bot, batch []*exchange) {
	var firstOfChat []*exchange
	byChat := map[int64][]*exchange{}
	for _, x := range batch {
		if chatID := x.update.ChatID; x.update.tap != nil && chatID < 0 && !b.Disconnected() {
			if x.rights = rightsWithheld; byChat[chatID] == nil {
				firstOfChat = append(firstOfChat, x)
			}
			byChat[chatID] = append(byChat[chatID], x)
		}
	}
	_ = r.callEach(ctx, b, firstOfChat, "could not list a group's administrators", func(api *gotgbot.Bot, first *exchange) error {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		admins, err := api.GetChatAdministratorsWithContext(ctx, first.update.ChatID, nil)
		if err != nil {
			return err
		}
		for _, x := range byChat[first.update.ChatID] {
			x.rights = grantedIf(slices.ContainsFunc(admins, func(admin gotgbot.ChatMember) bool { return admin.GetUser().Id == x.update.speaker.Id }))
		}
		return nil
	})
}
