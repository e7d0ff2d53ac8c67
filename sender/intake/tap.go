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
func tapsOf(run []*conversation) (tapped []content.AnswerData, personIDs []int64) {
	for _, c := range run {
		if c.update.tap != nil {
			tapped, personIDs = append(tapped, *c.update.tap), append(personIDs, c.update.speaker.Id)
		}
	}
	return tapped, personIDs
}

var verdictPhrases = map[activity.Verdict]string{
	activity.Stale: "answer_stale", activity.OnPreview: "answer_preview", activity.Closed: "answer_closed",
	activity.Overtaken: "overtaken", activity.Counted: "answer_counted",
}

// applyTap returns a message only if the tap has subscribed the chat: that must not pass unnoticed, and needs a way back.
func (c *conversation) applyTap(chats *subscriber.LockedChats) (content.Message, error) {
	u := &c.update
	tap := activity.Tap{
		Data: *u.tap, ChatID: u.ChatID, PersonID: u.speaker.Id, SpeaksForChat: c.rights == rightsGranted, Origin: c.origin(), Profile: u.profile,
	}
	tap.Origin.Note = strings.TrimSpace("Tapped an answer button. " + tap.Origin.Note)
	if !u.threadHidden {
		tap.Thread = &u.thread
	}
	outcome, err := c.taps.Apply(chats, c.topics, tap)
	if err != nil {
		return content.Message{}, err
	}
	p := phrasesFor(cmp.Or(chats.State(tap.PersonID).Language, u.speaker.LanguageCode))
	c.pressAnswer = pressAnswer{text: p.say(verdictPhrases[outcome.Verdict]), alert: outcome.Verdict != activity.Counted}
	if outcome.Topic == "" {
		return content.Message{}, nil
	}
	topic, _ := bot.TopicAmong(c.topics, outcome.Topic)
	c.chat, c.consented = outcome.Chat, outcome.Chat != nil
	switch {
	case c.rights == rightsDenied:
		c.pressAnswer.text += " " + p.say("answer_admins_only")
	case c.chat == nil || !c.chat.Subscribed(topic.ID):
		c.pressAnswer = pressAnswer{text: c.pressAnswer.text + " " + p.say("answer_not_subscribed"), alert: true}
	case !outcome.Joined:
		c.pressAnswer.text += " " + p.say("already_subscribed")
	default:
		c.pressAnswer.text += " " + p.say("subscribed")
		return c.offer(c.phrases().say("subscribed"), topic), nil
	}
	return content.Message{}, nil
}

// checkTappers settles who speaks for the groups and channels in which answers were tapped. Thousands may tap under one
// post, so it asks once for each chat's administrators. If Telegram does not say, the taps count for their people alone.
func (r *Receiver) checkTappers(ctx context.Context, b bot.Bot, batch []*conversation) {
	var firstOfChat []*conversation
	byChat := map[int64][]*conversation{}
	for _, c := range batch {
		if chatID := c.update.ChatID; c.update.tap != nil && chatID < 0 && !b.Disconnected() {
			if c.rights = rightsWithheld; byChat[chatID] == nil {
				firstOfChat = append(firstOfChat, c)
			}
			byChat[chatID] = append(byChat[chatID], c)
		}
	}
	_ = r.callEach(ctx, b, firstOfChat, "could not list a group's administrators", func(api *gotgbot.Bot, first *conversation) error {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		admins, err := api.GetChatAdministratorsWithContext(ctx, first.update.ChatID, nil)
		if err != nil {
			return err
		}
		for _, c := range byChat[first.update.ChatID] {
			c.rights = grantedIf(slices.ContainsFunc(admins, func(admin gotgbot.ChatMember) bool { return admin.GetUser().Id == c.update.speaker.Id }))
		}
		return nil
	})
}
