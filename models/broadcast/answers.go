package broadcast

import (
	"context"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/activity"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

const (
	actionAnswersClosed   account.Action = "broadcast.close_answers"
	actionAnswersReopened account.Action = "broadcast.open_answers"
)

// Results tells any role what people did with a broadcast.
func (s *Store) Results(ctx context.Context, actor account.Actor, id int64) (activity.Results, error) {
	b, err := s.Get(ctx, actor, id)
	if err != nil {
		return activity.Results{}, err
	}
	return activity.ResultsOf(s.db.With(ctx), id, b.closing())
}

// WentOut reports whether chats may hold copies, and so may answer. A restore can lose the launch, but not those.
func (b Broadcast) WentOut() bool { return b.LaunchedAt != nil || b.launchWasLost() }

func (b Broadcast) closing() activity.Closing {
	return activity.Closing{Recalled: b.Recalled, AnswersClosedAt: b.AnswersClosedAt, AnswersReopenedAt: b.AnswersReopenedAt}
}

// CloseAnswers stops taps from counting. Closing twice is harmless.
func (s *Store) CloseAnswers(ctx context.Context, actor account.Actor, id int64) (activity.Results, error) {
	return s.changeAnswers(ctx, actor, id, func(tx *gorm.DB, b Broadcast, open bool) error {
		if !open {
			return nil
		}
		if err := b.set(tx, columns{"answers_closed_at": gorm.Expr("clock_timestamp()")}); err != nil {
			return err
		}
		return b.audit(tx, actor, actionAnswersClosed, i18n.T("Closed the answers to “%s”", b.Name))
	})
}

// OpenAnswers lets taps count again: until the message's closing time if that is still to come, and otherwise for good.
func (s *Store) OpenAnswers(ctx context.Context, actor account.Actor, id int64) (activity.Results, error) {
	return s.changeAnswers(ctx, actor, id, func(tx *gorm.DB, b Broadcast, open bool) error {
		switch {
		case open:
			return nil
		case b.Recalled:
			return models.Conflict("This broadcast was recalled, so its answers stay closed.")
		}
		if err := b.set(tx, columns{"answers_closed_at": nil, "answers_reopened_at": gorm.Expr("clock_timestamp()")}); err != nil {
			return err
		}
		return b.audit(tx, actor, actionAnswersReopened, i18n.T("Opened the answers to “%s” again", b.Name))
	})
}

func (s *Store) changeAnswers(ctx context.Context, actor account.Actor, id int64, apply func(tx *gorm.DB, b Broadcast, open bool) error) (activity.Results, error) {
	b, err := s.change(ctx, actor, account.LaunchBroadcasts, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		switch results, err := activity.ResultsOf(tx, id, b.closing()); {
		case err != nil:
			return err
		case !b.WentOut():
			return models.Conflict("This broadcast has sent nothing yet. Its closing time is part of the message.")
		case len(results.Offered) == 0:
			return models.Conflict("This broadcast has no answer buttons.")
		default:
			return apply(tx, b, results.AnswersOpen)
		}
	})
	if err != nil {
		return activity.Results{}, err
	}
	return activity.ResultsOf(s.db.With(ctx), id, b.closing())
}

// AnswersOf returns the latest answers of one chat to a bot's broadcasts, newest first. The caller has read the subscriber, which audits the look.
func (s *Store) AnswersOf(ctx context.Context, actor account.Actor, person subscriber.Subscriber) ([]activity.Given, error) {
	if err := actor.RequireOnBot(account.LookUpChats, person.BotID); err != nil {
		return nil, err
	}
	return activity.GivenBy(s.db.With(ctx), person.BotID, person.ChatID)
}

// checkEffects is activity.CheckEffects for a bot as it stands.
func checkEffects(tx *gorm.DB, botID int64, written content.Content) error {
	if len(written.Answers()) == 0 {
		return nil
	}
	sender, err := bot.Find(tx, botID)
	if err != nil {
		return err
	}
	topics, err := bot.Topics(tx, botID)
	if err != nil {
		return err
	}
	return activity.CheckEffects(written, sender, topics)
}

// requireAnswerable refuses, as CodeConflict, answer buttons that would not do what they say by the time that they go out.
func (b Broadcast) requireAnswerable(tx *gorm.DB, start time.Time) error {
	newest, err := b.content(tx, b.Version)
	if err != nil {
		return err
	}
	if closes := newest.AnswersCloseAt; !closes.IsZero() && !closes.After(start) {
		return models.Conflict("The answers would be closed before the message goes out. Choose a later closing time, or none.")
	}
	if err = checkEffects(tx, b.BotID, newest); models.CodeOf(err) == models.CodeInvalid {
		return models.Conflict("%s", models.MessageOf(err))
	}
	return err
}

// answerWarnings are those of the newest version.
func (b Broadcast) answerWarnings(tx *gorm.DB, sender bot.Bot) ([]i18n.Text, error) {
	doubt := sender.WhyAnswersMayBeLost()
	if doubt.IsZero() {
		return nil, nil
	}
	newest, err := b.content(tx, b.Version)
	if err != nil || len(newest.Answers()) == 0 {
		return nil, err
	}
	return []i18n.Text{doubt}, nil
}

// answerMoments are for a timeline, from a chat's answers with the newest first.
func answerMoments(given []activity.Given) (moments []Moment) {
	for i, answer := range given {
		what := i18n.T("Changed the answer to “%s”", answer.Label)
		if i == len(given)-1 && len(given) < activity.MaxGivenListed {
			what = i18n.T("Answered “%s”", answer.Label)
		}
		moments = append(moments, Moment{At: answer.At, Kind: MomentSuccess, What: what})
	}
	return moments
}
