package telegram

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/outbox"
)

func answered(status int, body string) exchange {
	return exchange{written: true, status: status, body: []byte(body)}
}

func rejected(code int, description string) exchange {
	quoted, _ := json.Marshal(description)
	return answered(code, fmt.Sprintf(`{"ok":false,"error_code":%d,"description":%s}`, code, quoted))
}

func flood(retryAfter string) exchange {
	return answered(429, `{"ok":false,"error_code":429,"description":"Too Many Requests: retry after 9","parameters":{"retry_after":`+retryAfter+`}}`)
}

// meaning drops what an outcome only reports.
func meaning(outcome outbox.Outcome) outbox.Outcome {
	outcome.HTTPStatus, outcome.ErrorCode, outcome.Description = 0, 0, ""
	return outcome
}

var (
	unclear      = outcomeOf(outbox.Unanswered, outbox.ReasonAnswerUnclear)
	floodUnclear = outcomeOf(outbox.FloodedUnclearly, outbox.ReasonFloodUnclear)
	serverFailed = outcomeOf(outbox.ServerFailed, outbox.ReasonServerError)
	tokenRefused = outcomeOf(outbox.TokenRefused, outbox.ReasonTokenRefused)
	unrecognised = outcomeOf(outbox.Refused, outbox.ReasonUnrecognised)
	intercepted  = outcomeOf(outbox.Intercepted, outbox.ReasonIntercepted)
	done         = outbox.Outcome{Kind: outbox.Delivered}
)

func sent(ids ...int64) outbox.Outcome {
	return outbox.Outcome{Kind: outbox.Delivered, MessageIDs: ids}
}

func wait(d time.Duration) outbox.Outcome {
	return outbox.Outcome{Kind: outbox.Flooded, Reason: outbox.ReasonFloodWait, Wait: d}
}

func partial(outcome outbox.Outcome) outbox.Outcome {
	outcome.Partial = true
	return outcome
}

func wrapped(code, item int, cause string) exchange {
	return rejected(code, fmt.Sprintf(`Bad Request: failed to send message #%d with the error message "%s"`, item, cause))
}

var outcomeCases = []struct {
	name  string
	shape shape
	seen  exchange
	want  outbox.Outcome
}{
	{"MessageIsSent", oneMessage, answered(200, `{"ok":true,"result":{"message_id":7}}`), sent(7)},
	{"DeferredMessageIsSent", oneMessage, answered(200, `{"ok":true,"result":{"message_id":0}}`), sent(0)},
	{"AlbumKeepsEveryID", album, answered(200, `{"ok":true,"result":[{"message_id":7},{"message_id":8}]}`), sent(7, 8)},
	{"PhotoIsKnownByItsLargestSize", oneMessage, answered(200, `{"ok":true,"result":{"message_id":7,"photo":[{"file_id":"small"},{"file_id":"large"}]}}`),
		outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{7}, RemoteFileIDs: []string{"large"}}},
	{"AlbumWithAFileIDMissingKeepsNone", album, answered(200, `{"ok":true,"result":[{"message_id":7},{"message_id":8,"video":{"file_id":"v"}}]}`), sent(7, 8)},
	{"DeletionIsDone", changed, answered(200, `{"ok":true,"result":true}`), done},
	{"ProbeIsAnswered", botUser, answered(200, `{"ok":true,"result":{"id":5}}`), done},

	{"FloodWaits", oneMessage, flood("40"), wait(40 * time.Second)},
	{"FloodOfZeroIsAWait", oneMessage, flood("0"), wait(0)},
	{"LongestFloodThatFits", oneMessage, flood("9223372036"), wait(9223372036 * time.Second)},
	{"FloodBehindA200", oneMessage, answered(200, string(flood("3").body)), wait(3 * time.Second)},
	{"AlbumsPlainFloodIsRetried", album, flood("3"), wait(3 * time.Second)},
	{"FloodOverflowingADuration", oneMessage, flood("9223372037"), floodUnclear},
	{"FloodOverflowingAnInteger", oneMessage, flood("99999999999999999999"), floodUnclear},
	{"FloodNegative", oneMessage, flood("-1"), floodUnclear},
	{"FloodQuoted", oneMessage, flood(`"7"`), floodUnclear},
	{"FloodFractional", oneMessage, flood("7.0"), floodUnclear},
	{"FloodNull", oneMessage, flood("null"), floodUnclear},
	{"FloodNeverReadsTheDescription", oneMessage, rejected(429, "Too Many Requests: retry after 9"), floodUnclear},
	{"FloodWithOddParameters", oneMessage, answered(429, `{"ok":false,"parameters":[7]}`), floodUnclear},
	{"FloodFromAProxy", oneMessage, answered(429, "<html>slow down</html>"), floodUnclear},

	{"NeverWritten", oneMessage, exchange{failure: "connection refused"}, outcomeOf(outbox.NeverWritten, outbox.ReasonNoConnection)},
	{"TimeoutWhileConnecting", oneMessage, exchange{failure: "no answer", timedOut: true}, outcomeOf(outbox.NeverWritten, outbox.ReasonNoConnection)},
	{"Timeout", oneMessage, exchange{written: true, failure: "no answer", timedOut: true}, outcomeOf(outbox.Unanswered, outbox.ReasonTimeout)},
	{"Reset", oneMessage, exchange{written: true, failure: "reset"}, outcomeOf(outbox.Unanswered, outbox.ReasonAnswerLost)},
	{"CutOff", oneMessage, exchange{written: true, status: 200, failure: "unexpected EOF"}, outcomeOf(outbox.Unanswered, outbox.ReasonAnswerLost)},
	{"CutOffServerError", oneMessage, exchange{written: true, status: 500, failure: "unexpected EOF"}, outcomeOf(outbox.Unanswered, outbox.ReasonAnswerLost)},
	{"GatewayTimeout", oneMessage, answered(504, "<html>"), outcomeOf(outbox.ServerFailed, outbox.ReasonTimeout)},
	{"Restart", oneMessage, rejected(500, "Internal Server Error: restart"), serverFailed},
	{"RequestAborted", oneMessage, rejected(500, "Internal Server Error: request aborted"), serverFailed},
	{"ImmediatelyDeleted", oneMessage, rejected(500, "Internal Server Error: sent message was immediately deleted and can't be returned"), serverFailed},

	{"Other500", oneMessage, rejected(500, "Internal Server Error"), serverFailed},
	{"BadGatewayAsJSON", oneMessage, rejected(502, "Bad Gateway"), serverFailed},
	{"BadGatewayAsHTML", oneMessage, answered(502, "<html>"), serverFailed},

	{"GroupMoved", oneMessage, answered(400, `{"ok":false,"error_code":400,"description":"Bad Request: group chat was upgraded to a supergroup chat","parameters":{"migrate_to_chat_id":-1001234567890}}`),
		outbox.Outcome{Kind: outbox.ChatMoved, Reason: outbox.ReasonChatMoved, MovedTo: -1001234567890}},
	{"GroupMovedNobodySaysWhere", oneMessage, rejected(400, "Bad Request: group chat was upgraded to a supergroup chat"), unrecognised},

	{"TokenRevoked", oneMessage, rejected(401, "Unauthorized"), tokenRefused},
	{"TokenMalformed", oneMessage, rejected(401, "Unauthorized: invalid token specified"), tokenRefused},
	{"LoggedOut", oneMessage, rejected(400, "Logged out"), tokenRefused},
	{"MethodNotFound", oneMessage, rejected(404, "Not Found: method not found"), intercepted},
	{"WrongAddress", oneMessage, rejected(404, "Not Found"), intercepted},
	{"ServersOwnAPIID", oneMessage, rejected(401, "Unauthorized: invalid api-id/api-hash"), intercepted},
	{"TokenOfAnotherServer", oneMessage, rejected(421, "Misdirected Request: unallowed token specified"), intercepted},
	{"ProxysUnauthorized", oneMessage, answered(401, "<html>Unauthorized</html>"), intercepted},
	{"ProxysJSON", oneMessage, answered(401, `{"description":"Unauthorized"}`), intercepted},
	{"ProxysBadRequest", oneMessage, answered(400, ""), intercepted},
	{"BareForbidden", oneMessage, rejected(403, "Forbidden"), intercepted},
	{"FirewallsOwnWords", oneMessage, rejected(403, "Denied by rule 7"), intercepted},
	{"Other403", oneMessage, rejected(403, "Forbidden: something new"), unrecognised},
	{"ServerErrorUnderAnotherStatus", oneMessage, answered(404, string(rejected(500, "Internal Server Error: restart").body)), serverFailed},
	{"FloodAs400", oneMessage, rejected(400, "Bad Request: too Many Requests: retry after 8"), floodUnclear},
	{"Other400", oneMessage, rejected(400, "Bad Request: SOMETHING_NEW"), unrecognised},
	{"ProxysForbiddenBlocksNobody", oneMessage, answered(403, "<html>bot was blocked by the user</html>"), intercepted},

	{"EditChangedNothing", changed, rejected(400, "Bad Request: message is not modified: specified new message content and reply markup are exactly the same"), done},
	{"DeletedAlready", changed, rejected(400, "Bad Request: message to delete not found"), done},
	{"RefusalNeverMakesASendDelivered", oneMessage, rejected(400, "Bad Request: message is not modified"), unrecognised},

	{"AlbumBlockedAs400", album, wrapped(400, 1, "USER_IS_BLOCKED"), outcomeOf(outbox.ChatBlocked, outbox.ReasonBlocked)},
	{"AlbumDeactivated", album, wrapped(403, 1, "User is deactivated"), outcomeOf(outbox.ChatUnreachable, outbox.ReasonDeactivated)},
	{"AlbumSentInPart", album, wrapped(400, 2, "Message was not sent"), partial(unrecognised)},
	{"AlbumsBadItem", album, wrapped(400, 2, "PHOTO_INVALID_DIMENSIONS"), outcomeOf(outbox.ContentRefused, outbox.ReasonBadMedia)},
	{"AlbumsWrappedFlood", album, wrapped(400, 3, "Too Many Requests: retry after 8"), partial(floodUnclear)},

	{"Redirect", oneMessage, answered(307, ""), unclear},
	{"EmptyObject", oneMessage, answered(200, `{}`), unclear},
	{"NullResult", oneMessage, answered(200, `{"ok":true,"result":null}`), unclear},
	{"ResultWithoutAMessage", oneMessage, answered(200, `{"ok":true,"result":{}}`), unclear},
	{"TrueIsNoMessage", oneMessage, answered(200, `{"ok":true,"result":true}`), unclear},
	{"EmptyAlbum", album, answered(200, `{"ok":true,"result":[]}`), unclear},
	{"HTML200", oneMessage, answered(200, "<html>"), unclear},
	{"SuccessUnderAnErrorStatus", oneMessage, answered(502, `{"ok":true,"result":{"message_id":7}}`), unclear},
}

func TestClassify(t *testing.T) {
	t.Parallel()
	for _, test := range outcomeCases {
		t.Run(test.name, func(t *testing.T) {
			assert.Equal(t, test.want, meaning(classify(test.seen, test.shape)))
		})
	}
}

func TestClassifyKnowsTelegramsDescriptions(t *testing.T) {
	t.Parallel()
	tests := []struct {
		code         int
		kind         outbox.OutcomeKind
		reason       outbox.Reason
		descriptions []string
	}{
		{403, outbox.ChatBlocked, outbox.ReasonBlocked, []string{"bot was blocked by the user"}},
		{403, outbox.ChatBlocked, outbox.ReasonKicked, []string{
			"bot was kicked from the group chat", "bot was kicked from the supergroup chat", "bot was kicked from the channel chat",
			"bot is not a member of the group chat", "bot is not a member of the supergroup chat", "bot is not a member of the channel chat",
		}},
		{403, outbox.ChatUnreachable, outbox.ReasonDeactivated, []string{"user is deactivated"}},
		{403, outbox.ChatUnreachable, outbox.ReasonNeverStarted, []string{"bot can't initiate conversation with a user"}},
		{403, outbox.ChatUnreachable, outbox.ReasonChatIsBot, []string{"the bot can't send messages to the bot"}},
		{403, outbox.ChatUnreachable, outbox.ReasonChatNotFound, []string{"the group chat was deleted"}},
		{400, outbox.ChatUnreachable, outbox.ReasonChatNotFound, []string{"chat not found", "private chat not found", "PEER_ID_INVALID"}},
		{400, outbox.ChatUnreachable, outbox.ReasonDeactivated, []string{"USER_DELETED"}},
		{400, outbox.ChatUnreachable, outbox.ReasonChatIsBot, []string{"USER_BOT_INVALID", "USER_BOT_TO_BOT_DISABLED"}},
		{400, outbox.ChatUnreachable, outbox.ReasonKicked, []string{"CHANNEL_PRIVATE"}},
		{400, outbox.ChatRefuses, outbox.ReasonNoRights, []string{
			"not enough rights to send text messages to the chat", "need administrator rights in the channel chat",
			"have no write access to the chat", "CHAT_RESTRICTED", "CHAT_ADMIN_REQUIRED",
		}},
		{400, outbox.ChatRefuses, outbox.ReasonThreadClosed, []string{"TOPIC_CLOSED", "message thread not found", "channel direct messages topic must be specified"}},
		{400, outbox.ChatRefuses, outbox.ReasonKindRefused, []string{
			"not enough rights to send photos to the chat", "not enough rights to send voice notes to the chat",
			"user restricted receiving of video note messages", "VOICE_MESSAGES_FORBIDDEN", "CHAT_SEND_GIFS_FORBIDDEN",
		}},
		{400, outbox.BotFrozen, outbox.ReasonBotFrozen, []string{"FROZEN_METHOD_INVALID"}},
		{400, outbox.PaymentRefused, outbox.ReasonPaidNotAllowed, []string{"FLOODSKIP_NOT_ALLOWED"}},
		{400, outbox.ContentRefused, outbox.ReasonBadLink, []string{"ENTITY_MENTION_USER_INVALID", "WEBPAGE_URL_INVALID"}},
		{400, outbox.ContentRefused, outbox.ReasonBadMarkup, []string{
			`can't parse entities: Unsupported start tag "br" at byte offset 5`,
			`can't parse entities: Unsupported start tag "bot was blocked by the user" at byte offset 0`,
		}},
		{400, outbox.ContentRefused, outbox.ReasonBadLength, []string{
			"message is too long", "message caption is too long", "text is too long", "ENTITIES_TOO_LONG", "message text is empty", "text must be non-empty",
		}},
		{400, outbox.ContentRefused, outbox.ReasonBadButton, []string{
			"inline keyboard button URL 'chat not found' is invalid: Wrong HTTP URL", "reply markup is too long", "BUTTON_URL_INVALID", "BUTTON_DATA_INVALID",
			"BUTTON_USER_PRIVACY_RESTRICTED", "REPLY_MARKUP_INVALID", "inline keyboard button text must be non-empty",
		}},
		{400, outbox.ContentRefused, outbox.ReasonBadMedia, []string{
			"wrong file identifier/HTTP URL specified", "wrong remote file identifier specified: can't unserialize it",
			"can't use file of type Video as Photo", "failed to get HTTP URL content", "file of size 11000000 bytes is too big for a photo",
		}},
		{400, outbox.Refused, outbox.ReasonMessageGone, []string{"message to edit not found", "message not found", "MESSAGE_ID_INVALID"}},
		{400, outbox.Refused, outbox.ReasonCannotEdit, []string{"message can't be edited", "message media can't be edited", "there is no text in the message to edit"}},
		{400, outbox.Refused, outbox.ReasonCannotDelete, []string{"message can't be deleted", "message can't be deleted for everyone"}},
	}
	prefixes := map[int]string{400: "Bad Request: ", 403: "Forbidden: "}
	for _, test := range tests {
		for _, description := range test.descriptions {
			description = prefixes[test.code] + description
			want := outbox.Outcome{Kind: test.kind, Reason: test.reason, HTTPStatus: test.code, ErrorCode: test.code, Description: description}
			assert.Equal(t, want, classify(rejected(test.code, description), changed))
		}
	}
}

// FuzzClassify holds any answer to the promises: nothing is called sent, and
// nothing is repeated, without the evidence for it.
func FuzzClassify(f *testing.F) {
	for _, test := range outcomeCases {
		f.Add(test.seen.written, test.seen.status, test.seen.body, uint8(test.shape))
	}
	f.Fuzz(func(t *testing.T, written bool, status int, body []byte, shapeNumber uint8) {
		want := shape(shapeNumber) % (botUser + 1)
		got := classify(exchange{written: written, status: status, body: body}, want)

		require.Equal(t, !written, got.Kind == outbox.NeverWritten)
		require.Equal(t, got.Kind == outbox.Delivered, got.Reason == "")
		require.Equal(t, got.Kind == outbox.ChatMoved, got.MovedTo != 0)
		require.GreaterOrEqual(t, got.Wait, time.Duration(0))
		if got.Kind == outbox.Delivered && (want == oneMessage || want == album) {
			require.Equal(t, 200, status)
			require.NotEmpty(t, got.MessageIDs)
		}
		if written && !json.Valid(body) && (status < 400 || status > 599) {
			require.Equal(t, outbox.Unanswered, got.Kind)
		}
	})
}
