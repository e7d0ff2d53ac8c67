package intake

import (
	"context"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/bot"
)

// pressAnswer is plain text that Telegram shows for a moment.
type pressAnswer struct {
	text  string
	alert bool
}

// answerPress stops the button's spinner. The press is applied either way, so a failure is only logged.
func (r *Receiver) answerPress(ctx context.Context, b bot.Bot, pressID string, answer pressAnswer) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	credentials, err := r.config.Bots.Credentials(ctx, b.ID)
	if err == nil {
		_, err = r.config.Client.API(credentials).AnswerCallbackQueryWithContext(ctx, pressID,
			&gotgbot.AnswerCallbackQueryOpts{Text: answer.text, ShowAlert: answer.alert})
	}
	if err != nil {
		r.config.Log.WarnContext(ctx, "could not answer a button press", "bot", b.ID, "error", err)
	}
}
