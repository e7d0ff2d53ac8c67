package intake

import (
	"context"
	"slices"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/bot"
)

// pressAnswer is plain text that Telegram shows for a moment.
type pressAnswer struct {
	text  string
	alert bool
}

// answerPresses stops the spinners of the presses among updates that were just stored.
// They are applied either way, so a failure is only logged.
func (r *Receiver) answerPresses(ctx context.Context, b bot.Bot, batch ...*exchange) {
	presses := slices.DeleteFunc(slices.Clone(batch), func(x *exchange) bool {
		return x.update.pressID == "" || x.outcome.err != nil || x.outcome.repeated
	})
	ctx = context.WithoutCancel(ctx)
	_ = r.callEach(ctx, b, presses, "could not answer a button press", func(api *gotgbot.Bot, x *exchange) error {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		answer, p := x.pressAnswer, phrasesFor(x.update.speaker.LanguageCode)
		if x.outcome.failure != nil {
			answer = pressAnswer{text: p.say("failed"), alert: true}
		} else if answer.text == "" {
			answer.text = p.say("button_stale")
		}
		_, err := api.AnswerCallbackQueryWithContext(ctx, x.update.pressID, &gotgbot.AnswerCallbackQueryOpts{Text: answer.text, ShowAlert: answer.alert})
		return err
	})
}
