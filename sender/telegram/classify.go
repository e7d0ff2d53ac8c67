package telegram

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"

	"example.com/sluice/models/outbox"
)

// shape is the result that a call has when it works.
type shape int

const (
	oneMessage shape = iota
	album
	// changed is the result of an edit or a deletion: a message, or true.
	changed
	botUser
)

var albumItemError = regexp.MustCompile(`(?is)^failed to send message #\d+ with the error message "(.*)"$`)

// classify says what an exchange means for a delivery. It is a pure function.
// Whatever it does not recognise as a refusal may have arrived.
func classify(x exchange, want shape) outbox.Outcome {
	a := readAnswer(x)
	outcome := interpret(x, a, want)
	outcome.HTTPStatus, outcome.ErrorCode = x.status, int(a.ErrorCode)
	if outcome.Kind != outbox.Delivered {
		outcome.Description = cmp.Or(x.failure, a.words())
	}
	return outcome
}

func outcomeOf(kind outbox.OutcomeKind, reason outbox.Reason) outbox.Outcome {
	return outbox.Outcome{Kind: kind, Reason: reason}
}

func interpret(x exchange, a answer, want shape) outbox.Outcome {
	unclear := outcomeOf(outbox.Unanswered, outbox.ReasonAnswerUnclear)
	switch code := a.code(); {
	case x.uploadBrokeOff:
		return outcomeOf(outbox.NeverWritten, outbox.ReasonUploadBrokeOff)
	case !x.written:
		return outcomeOf(outbox.NeverWritten, outbox.ReasonNoConnection)
	case a.claimsSuccess():
		if outcome, ok := delivered(a, want); ok {
			return outcome
		}
		return unclear
	case code == http.StatusTooManyRequests:
		return flooded(a)
	case x.timedOut:
		return outcomeOf(outbox.Unanswered, outbox.ReasonTimeout)
	case x.failure != "":
		return outcomeOf(outbox.Unanswered, outbox.ReasonAnswerLost)
	case code == http.StatusGatewayTimeout:
		return outcomeOf(outbox.ServerFailed, outbox.ReasonTimeout)
	case code/100 == 5:
		return outcomeOf(outbox.ServerFailed, outbox.ReasonServerError)
	case code/100 == 4:
		return refused(a, want)
	default:
		return unclear
	}
}

func flooded(a answer) outbox.Outcome {
	if wait, ok := a.retryAfter(); ok {
		return outbox.Outcome{Kind: outbox.Flooded, Reason: outbox.ReasonFloodWait, Wait: wait}
	}
	return outcomeOf(outbox.FloodedUnclearly, outbox.ReasonFloodUnclear)
}

func refused(a answer, want shape) outbox.Outcome {
	if chatID, ok := a.movedTo(); ok {
		return outbox.Outcome{Kind: outbox.ChatMoved, Reason: outbox.ReasonChatMoved, MovedTo: chatID}
	}
	if refusesToken(a.code(), a.Description) {
		return outcomeOf(outbox.TokenRefused, outbox.ReasonTokenRefused)
	}
	cause := bareCause(a.Description)
	if want == changed && hasAnyPrefix(cause, alreadyDone) {
		return outbox.Outcome{Kind: outbox.Delivered}
	}
	item := albumItemError.FindStringSubmatch(cause)
	if item != nil {
		cause = bareCause(item[1])
	}
	outcome := recognise(cause)
	switch {
	case hasAnyPrefix(cause, floods):
		outcome = flooded(a)
	case outcome.Reason == outbox.ReasonUnrecognised && !a.aboutTheCall():
		outcome = outcomeOf(outbox.Intercepted, outbox.ReasonIntercepted)
	}
	// An album is one request, and any other error fails all its items.
	outcome.Partial = item != nil && (hasAnyPrefix(cause, floods) || cause == "message was not sent")
	return outcome
}

// sentMessage is the little of a message that Sluice keeps.
type sentMessage struct {
	// MessageID is zero for a message that Telegram has deferred.
	MessageID *int64     `json:"message_id"`
	Photo     []sentFile `json:"photo"`
	Video     sentFile   `json:"video"`
	Animation sentFile   `json:"animation"`
	Document  sentFile   `json:"document"`
}

type sentFile struct {
	FileID string `json:"file_id"`
	// Cover has the sizes of a video's cover.
	Cover []sentFile `json:"cover"`
}

// largest is the id of a photo at its full size, or empty. The sizes rise.
func largest(sizes []sentFile) string {
	if len(sizes) == 0 {
		return ""
	}
	return sizes[len(sizes)-1].FileID
}

func (m sentMessage) fileID() string {
	// An animation comes with a document too.
	return cmp.Or(largest(m.Photo), m.Video.FileID, m.Animation.FileID, m.Document.FileID)
}

// messages are those of the result. There are none if it has another shape.
func (a answer) messages(want shape) []sentMessage {
	if want == album {
		var messages []sentMessage
		if json.Unmarshal(a.Result, &messages) != nil {
			return nil
		}
		return messages
	}
	var message sentMessage
	if json.Unmarshal(a.Result, &message) != nil {
		return nil
	}
	return []sentMessage{message}
}

// delivered reports whether the answer holds the result that the call should have.
func delivered(a answer, want shape) (outbox.Outcome, bool) {
	outcome := outbox.Outcome{Kind: outbox.Delivered}
	if !a.succeeded() {
		return outcome, false
	}
	switch {
	case want == botUser:
		var user struct{ ID int64 }
		return outcome, json.Unmarshal(a.Result, &user) == nil && user.ID != 0
	case want == changed && string(a.Result) == "true":
		return outcome, true
	}
	messages := a.messages(want)
	if len(messages) == 0 {
		return outcome, false
	}
	for _, message := range messages {
		if message.MessageID == nil {
			return outcome, false
		}
		outcome.MessageIDs = append(outcome.MessageIDs, *message.MessageID)
		if id := message.fileID(); id != "" {
			outcome.RemoteFileIDs = append(outcome.RemoteFileIDs, id)
		}
	}
	// With one missing, the ids could be paired with the wrong files.
	if len(outcome.RemoteFileIDs) != len(messages) {
		outcome.RemoteFileIDs = nil
	}
	return outcome, true
}
