package outbox

import (
	"time"

	"example.com/sluice/models/lane"
)

// OutcomeKind is what an answer, or the lack of one, means for a delivery.
type OutcomeKind string

// The kinds of outcome. A channel's classifier maps every result of a call to one.
const (
	// Delivered: the call did its work. That includes an edit that changed
	// nothing and the deletion of a message that was already gone.
	Delivered OutcomeKind = "delivered"
	// Flooded: refused, with a wait to keep.
	Flooded OutcomeKind = "flooded"
	// FloodedUnclearly: refused for flooding, with no usable wait.
	FloodedUnclearly OutcomeKind = "flooded_unclearly"
	// NeverWritten: the request did not leave this process, or not all of it.
	NeverWritten OutcomeKind = "never_written"
	// Intercepted: turned away on the way, as by a proxy, so nothing was sent.
	Intercepted OutcomeKind = "intercepted"
	// Unanswered: the request left, and nothing shows whether it arrived.
	Unanswered OutcomeKind = "unanswered"
	// ServerFailed: the server answered that it failed; it may still have sent.
	ServerFailed OutcomeKind = "server_failed"
	// ChatBlocked: the chat blocked or removed the bot.
	ChatBlocked OutcomeKind = "chat_blocked"
	// ChatUnreachable: the chat is gone, or never met the bot.
	ChatUnreachable OutcomeKind = "chat_unreachable"
	// ChatRefuses: the chat does not take this message, and may take the next.
	ChatRefuses OutcomeKind = "chat_refuses"
	// ChatMoved: the chat has a new id.
	ChatMoved OutcomeKind = "chat_moved"
	// ContentRefused: the message is at fault, so every recipient would fail alike.
	ContentRefused OutcomeKind = "content_refused"
	// TokenRefused: the bot's credentials are at fault.
	TokenRefused OutcomeKind = "token_refused"
	// BotFrozen: the bot may send nothing, though its credentials are good.
	BotFrozen OutcomeKind = "bot_frozen"
	// PaymentRefused: the call asked to spend Stars, and may not.
	PaymentRefused OutcomeKind = "payment_refused"
	// Refused: refused for any other cause.
	Refused OutcomeKind = "refused"
	// GivenBack: the worker made no call, or broke its upload off. No classifier returns it.
	GivenBack OutcomeKind = "given_back"
)

// Outcome is a classified result of one call.
type Outcome struct {
	Kind OutcomeKind
	// Reason is empty for Delivered and GivenBack.
	Reason Reason
	// MessageIDs has one id for each message sent; an id may be zero.
	MessageIDs []int64
	// RemoteFileIDs has the channel's id for each file of a delivered call, in the order of content.WithCovers.
	RemoteFileIDs []string
	// Wait goes with Flooded.
	Wait time.Duration
	// MovedTo goes with ChatMoved.
	MovedTo int64
	// Partial says that some items of an album may have arrived in spite of the
	// refusal, so the album is never repeated on its own.
	Partial bool
	// HTTPStatus is zero if no answer came.
	HTTPStatus int
	// ErrorCode and Description are the server's own, or the network's words.
	// They never hold the token.
	ErrorCode   int
	Description string
}

// Answer is what the outcome tells the lane, of a call made with a token of the given revision.
func (o Outcome) Answer(tokenRevision int) lane.Answer {
	answer := lane.Answer{TokenRevision: tokenRevision}
	switch o.Kind {
	case GivenBack:
		answer.Kind = lane.NoCall
	case NeverWritten, Intercepted, Unanswered, ServerFailed:
		answer.Kind = lane.NoAnswer
		if o.Reason == ReasonUploadBrokeOff {
			// A line that is too poor for a file may still carry every other message.
			answer.Kind = lane.NoCall
		}
	case Delivered:
		answer.Kind = lane.Accepted
	case Flooded:
		answer.Kind, answer.Wait = lane.Flooded, o.Wait
	case FloodedUnclearly:
		answer.Kind = lane.FloodedUnclearly
	case TokenRefused:
		answer.Kind, answer.Hold = lane.Refused, lane.HoldTokenRefused
	case BotFrozen:
		answer.Kind, answer.Hold = lane.Refused, lane.HoldBotFrozen
	case ChatBlocked, ChatUnreachable, ChatRefuses, ChatMoved, ContentRefused, PaymentRefused, Refused:
		answer.Kind = lane.Refused
	}
	return answer
}
