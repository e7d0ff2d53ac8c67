package telegram

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

const (
	// The largest answer to a delivery is an album's ten messages.
	maxDeliveryAnswer = 1 << 20
	parseMode         = gotgbot.ParseModeHTML
)

// Deliver makes the one call that carries out a delivery, and never repeats it.
func (c *Client) Deliver(ctx context.Context, credentials bot.Credentials, call outbox.Call) outbox.Outcome {
	if fault := incomplete(call); fault != "" {
		return outbox.Outcome{Kind: outbox.Refused, Reason: outbox.ReasonUnrecognised, Description: "Sluice made no call: " + fault}
	}
	var err error
	if call.Files, err = measured(call.Files); err != nil {
		return outbox.Outcome{Kind: outbox.NeverWritten, Reason: outbox.ReasonUploadBrokeOff, Description: "Sluice could not read the file from its database."}
	}
	r := &recorder{botClient: c.botClient(credentials), patience: patience{timeout: c.config.SendTimeout, breakOff: call.BreakOff}}
	outcome := r.deliver(ctx, call)
	if outcome.HTTPStatus == http.StatusRequestEntityTooLarge && outcome.Kind == outbox.ContentRefused && !call.Uploads() {
		// Without a file, no request of Sluice's is too large for Telegram.
		outcome.Kind, outcome.Reason = outbox.Intercepted, outbox.ReasonIntercepted
	}
	if !call.Paid && outcome.Kind == outbox.PaymentRefused {
		// Only a paid broadcast is halted over payment, so a free call would be retried for ever.
		outcome.Kind, outcome.Reason = outbox.Refused, outbox.ReasonUnrecognised
	}
	if call.Paid && c.outOfStars(ctx, credentials, outcome) {
		outcome.Kind, outcome.Reason = outbox.PaymentRefused, outbox.ReasonOutOfStars
	}
	return outcome
}

func (r *recorder) deliver(ctx context.Context, call outbox.Call) outbox.Outcome {
	api := &gotgbot.Bot{BotClient: r}
	want := changed
	switch call.Kind {
	case outbox.KindDelete:
		remove(ctx, api, call)
	case outbox.KindEdit:
		edit(ctx, api, call)
	default:
		r.thread = call.Thread
		want = send(ctx, api, call)
	}
	if r.exchange.givenUp {
		return outbox.Outcome{Kind: outbox.GivenBack}
	}
	outcome := r.outcome(want)
	if len(outcome.RemoteFileIDs) == len(call.Files) {
		outcome.RemoteFileIDs = append(outcome.RemoteFileIDs, coverIDs(call.Files, r.exchange, want)...)
	}
	return outcome
}

// Probe asks whether Telegram answers for this bot. It sends no message.
func (c *Client) Probe(ctx context.Context, credentials bot.Credentials) outbox.Outcome {
	_, outcome := c.Checkup(ctx, credentials)
	return outcome
}

// Checkup is Probe that also tells what the bot is called. The identity is empty unless Telegram gave one.
func (c *Client) Checkup(ctx context.Context, credentials bot.Credentials) (bot.Identity, outbox.Outcome) {
	r := &recorder{botClient: c.botClient(credentials), patience: patience{timeout: min(c.config.SendTimeout, callTimeout)}}
	_, _ = (&gotgbot.Bot{BotClient: r}).GetMeWithContext(ctx, nil)
	outcome := r.outcome(botUser)
	var user gotgbot.User
	if outcome.Kind != outbox.Delivered || json.Unmarshal(readAnswer(r.exchange).Result, &user) != nil {
		return bot.Identity{}, outcome
	}
	return bot.Identity{TelegramID: user.Id, Username: user.Username, Name: user.FirstName}, outcome
}

// ProbeBySend is Probe for an outage in which getMe still works. It sends an empty text
// to chat 0, which Telegram can only refuse, and that refusal counts as Delivered.
func (c *Client) ProbeBySend(ctx context.Context, credentials bot.Credentials) outbox.Outcome {
	r := &recorder{botClient: c.botClient(credentials), patience: patience{timeout: min(c.config.SendTimeout, callTimeout)}}
	_, _ = (&gotgbot.Bot{BotClient: r}).SendMessageWithContext(ctx, 0, "", nil)
	outcome := r.outcome(oneMessage)
	if slices.Contains([]outbox.OutcomeKind{outbox.ContentRefused, outbox.ChatUnreachable, outbox.Refused}, outcome.Kind) {
		return outbox.Outcome{Kind: outbox.Delivered}
	}
	return outcome
}

func incomplete(call outbox.Call) string {
	changes := call.Kind.Amends()
	switch files, media := len(call.Files), len(call.Message.Media); {
	case changes && call.MessageID == 0:
		return "the message's id is not known"
	case files > media, !changes && files < media:
		return "the files do not match the message's media"
	}
	return ""
}

// recorder is a gotgbot.BotClient that keeps the exchange for the classifier.
// gotgbot only builds the call: what it returns has lost the HTTP status, so
// the functions that make calls discard it.
type recorder struct {
	botClient
	patience patience
	// thread is added to the call here, so that no form of message can leave it out.
	thread   subscriber.Thread
	exchange exchange
}

func (r *recorder) RequestWithContext(ctx context.Context, _, method string, params map[string]any, _ *gotgbot.RequestOpts) (json.RawMessage, error) {
	switch {
	case r.thread.Direct:
		params["direct_messages_topic_id"] = r.thread.ID
	case r.thread.ID != 0:
		params["message_thread_id"] = r.thread.ID
	}
	r.exchange = r.post(ctx, method, params, r.patience, maxDeliveryAnswer)
	return json.RawMessage("null"), nil
}

func (r *recorder) outcome(want shape) outbox.Outcome {
	outcome := classify(r.exchange, want)
	if outcome.Description != "" {
		outcome.Description = r.describe(outcome.Description)
	}
	return outcome
}
