package activity

import (
	"maps"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

// Tap is a press of an answer button. It counts for the person, once for a broadcast, in whichever chat they press.
// Its effects are for the chat, and so need someone who speaks for that.
type Tap struct {
	Data             content.AnswerData
	ChatID, PersonID int64
	SpeaksForChat    bool
	// Origin has the tap's update.
	Origin subscriber.Origin
	// Profile is the chat's, and Thread is where in it the button was, if Telegram has said.
	Profile subscriber.Profile
	Thread  *subscriber.Thread
}

// Verdict is what became of a tap. Only one that is Counted changes anything.
type Verdict int

// The verdicts.
const (
	// Stale is for data that Sluice did not make for the chat, an answer that a correction removed, and an erased person.
	Stale Verdict = iota
	OnPreview
	Closed
	// Overtaken is for a tap that arrives after a later one.
	Overtaken
	Counted
)

// Outcome is what the person is told of a tap.
type Outcome struct {
	Verdict Verdict
	// Topic is the key of the one that a counted answer stands for, if any. Chat is the chat as the effects left it, or nil if it had none.
	Topic string
	Chat  *subscriber.Editor
	// Joined says that the tap has subscribed the chat.
	Joined bool
}

// Taps applies those of one batch of updates. Its reads and writes go along with the statements
// that lock and save the chats, so they cost no round trip, and no row is shared by all who answer.
type Taps struct {
	tx           *gorm.DB
	botID        int64
	broadcastIDs []int64
	offers       models.Later[[]offer]
	unread       []models.Later[[]standing]
	answers      answersByChat
}

// NewTaps prepares for taps with this data. With none it asks nothing of the database.
func NewTaps(tx *gorm.DB, botID int64, tapped []content.AnswerData) *Taps {
	t := &Taps{tx: tx, botID: botID, answers: answersByChat{}}
	for _, data := range tapped {
		t.broadcastIDs = append(t.broadcastIDs, data.BroadcastID)
	}
	if len(tapped) > 0 {
		t.offers = offersLater(tx, botID, tapped)
	}
	return t
}

// ReadAnswers is for subscriber.Store.LockChats, which must lock each tap's chat and person.
func (t *Taps) ReadAnswers(chatIDs []int64) {
	if len(t.broadcastIDs) > 0 {
		t.unread = append(t.unread, standingLater(t.tx, t.botID, chatIDs, t.broadcastIDs))
	}
}

func (t *Taps) load() (offers, error) {
	// A chat that could not be locked at once was read again, and its later read counts.
	for _, read := range t.unread {
		rows, err := read()
		if err != nil {
			return nil, err
		}
		latest := answersByChat{}
		for i, row := range rows {
			latest[row.ChatID] = append(latest[row.ChatID], &rows[i])
		}
		maps.Copy(t.answers, latest)
	}
	t.unread = nil
	return t.offers()
}

// Apply counts a tap, and carries out its effects.
func (t *Taps) Apply(chats *subscriber.LockedChats, topics []bot.Topic, tap Tap) (Outcome, error) {
	offers, err := t.load()
	if err != nil {
		return Outcome{}, err
	}
	chat, person := chats.State(tap.ChatID), chats.State(tap.PersonID)
	answer, verdict := offers.judge(tap.Data, chat.IDs, person.Now)
	broadcastID, updateID := tap.Data.BroadcastID, tap.Origin.Update.ID
	switch {
	case verdict != Counted:
		return Outcome{Verdict: verdict}, nil
	case person.Erased:
		return Outcome{Verdict: Stale}, nil
	case t.answers.to(broadcastID, tap.PersonID).outdates(updateID, person.Now):
		return Outcome{Verdict: Overtaken}, nil
	}
	outcome := Outcome{Verdict: Counted, Topic: answer.Topic}
	if tap.ChatID != tap.PersonID {
		if err := t.countMember(chats, tap, answer.Key); err != nil {
			return outcome, err
		}
		if !tap.SpeaksForChat || chat.Erased || t.answers.to(broadcastID, chat.IDs[0]).outdates(updateID, chat.Now) {
			return outcome, nil
		}
	}
	err = chats.Edit(tap.ChatID, tap.Origin, func(e *subscriber.Editor) error {
		if tap.ChatID == tap.PersonID {
			e.Observe(tap.Profile)
			e.Wrote()
		}
		if earlier := t.answers.to(broadcastID, chat.IDs[0]); earlier != nil {
			earlier.takeBack(e, t.answers[chat.IDs[0]])
		}
		t.answers.record(broadcastID, chat.IDs[0], answer.Key, updateID, chat.Now).Changed = applyEffects(e, answer.Effects)
		if topic, found := bot.TopicAmong(topics, answer.Topic); found && !topic.Archived {
			outcome.Joined = join(e, topic.ID, tap.Thread)
		}
		outcome.Chat = e
		return nil
	})
	return outcome, err
}

// countMember records the answer of someone who tapped in a group or a channel. That makes them no subscriber, and sets nothing.
func (t *Taps) countMember(chats *subscriber.LockedChats, tap Tap, key string) (err error) {
	now := chats.State(tap.PersonID).Now
	// They may have answered their own copy before.
	if earlier := t.answers.to(tap.Data.BroadcastID, tap.PersonID); earlier != nil && earlier.Key != key && earlier.Changed != (changes{}) {
		err = chats.Edit(tap.PersonID, tap.Origin, func(e *subscriber.Editor) error {
			earlier.takeBack(e, t.answers[tap.PersonID])
			return nil
		})
	}
	t.answers.record(tap.Data.BroadcastID, tap.PersonID, key, tap.Origin.Update.ID, now)
	return err
}

// join reports whether the subscription is new. One that stands keeps its thread.
func join(chat *subscriber.Editor, topicID int64, thread *subscriber.Thread) bool {
	already := chat.Subscribed(topicID)
	if already || thread == nil {
		chat.Join(topicID)
	} else {
		chat.JoinIn(topicID, *thread)
	}
	return !already && chat.Subscribed(topicID)
}

// Save writes the answers. The chats must be saved too.
func (t *Taps) Save() error { return t.answers.save(t.tx, t.botID) }
