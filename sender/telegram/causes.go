package telegram

import (
	"net/http"
	"slices"
	"strings"

	"example.com/sluice/models/outbox"
)

// knownCauses are the beginnings of Telegram's descriptions, in lower case.
// Only the beginning counts, because the rest may quote the message, and the
// first that fits decides. Names with underscores are errors that the server
// did not translate, as in albums.
var knownCauses = []struct {
	kind       outbox.OutcomeKind
	reason     outbox.Reason
	beginnings []string
}{
	{outbox.ChatBlocked, outbox.ReasonBlocked, []string{"bot was blocked", "user_is_blocked"}},
	{outbox.ChatBlocked, outbox.ReasonKicked, []string{"bot was kicked", "bot is not a member"}},
	{outbox.ChatUnreachable, outbox.ReasonKicked, []string{"channel_private"}},
	{outbox.ChatUnreachable, outbox.ReasonDeactivated, []string{"user is deactivated", "input_user_deactivated", "user_deleted"}},
	{outbox.ChatUnreachable, outbox.ReasonNeverStarted, []string{"bot can't initiate conversation"}},
	{outbox.ChatUnreachable, outbox.ReasonChatIsBot, []string{
		"the bot can't send messages to the bot", "bot can't send messages to bots", "user_is_bot", "user_bot_invalid", "user_bot_to_bot_disabled",
	}},
	{outbox.ChatUnreachable, outbox.ReasonChatNotFound, []string{"chat not found", "private chat not found", "the group chat was deleted", "peer_id_invalid"}},
	{outbox.ChatRefuses, outbox.ReasonNoRights, []string{
		"not enough rights to send text", "need administrator rights", "have no write access", "have no rights to send",
		"chat_write_forbidden", "chat_restricted", "chat_admin_required",
	}},
	{outbox.ChatRefuses, outbox.ReasonThreadClosed, []string{"topic_closed", "topic_deleted", "message thread not found", "channel direct messages topic"}},
	{outbox.ChatRefuses, outbox.ReasonKindRefused, []string{"not enough rights to send", "user restricted receiving", "voice_messages_forbidden", "chat_send_"}},
	{outbox.BotFrozen, outbox.ReasonBotFrozen, []string{"frozen_method_invalid"}},
	{outbox.PaymentRefused, outbox.ReasonPaidNotAllowed, []string{"floodskip_not_allowed"}},
	{outbox.ContentRefused, outbox.ReasonBadMarkup, []string{"can't parse entities", "can't parse inputmedia: can't parse entities"}},
	{outbox.ContentRefused, outbox.ReasonBadLength, []string{
		"message is too long", "message caption is too long", "text is too long", "message text is empty", "text must be non-empty",
		"entities_too_long", "message_too_long", "media_caption_too_long",
	}},
	{outbox.ContentRefused, outbox.ReasonBadButton, []string{
		"inline keyboard button", "can't parse inline keyboard button", "reply markup is too long", "button_url_invalid", "button_data_invalid",
		"button_user_privacy_restricted", "reply_markup_invalid",
	}},
	{outbox.ContentRefused, outbox.ReasonBadLink, []string{"entity_mention_user_invalid", "webpage_url_invalid"}},
	{outbox.ContentRefused, outbox.ReasonBadMedia, []string{
		"wrong file identifier", "wrong remote file identifier", "can't use file of type", "failed to get http url content",
		"file must be non-empty", "file is too big", "file of size", "request entity too large",
		"photo_invalid", "photo_ext_invalid", "photo_save_file_invalid", "image_process_failed", "video_file_invalid", "video_content_type_invalid",
		"media_empty", "media_invalid", "media_grouped_invalid", "file_reference_", "webpage_curl_failed", "webpage_media_empty",
	}},
	{outbox.Refused, outbox.ReasonMessageGone, []string{"message to edit not found", "message not found", "message_id_invalid"}},
	{outbox.Refused, outbox.ReasonCannotEdit, []string{
		"message can't be edited", "message media can't be edited", "there is no text in the message", "there is no caption in the message",
	}},
	{outbox.Refused, outbox.ReasonCannotDelete, []string{"message can't be deleted"}},
}

// alreadyDone are refusals that leave the chat as an edit or a deletion wanted it.
var alreadyDone = []string{"message is not modified", "message to delete not found"}

// floods are how a flood begins when it does not come as a 429.
var floods = []string{"too many requests", "flood_wait"}

func recognise(cause string) outbox.Outcome {
	for _, known := range knownCauses {
		if hasAnyPrefix(cause, known.beginnings) {
			return outcomeOf(known.kind, known.reason)
		}
	}
	return outcomeOf(outbox.Refused, outbox.ReasonUnrecognised)
}

// refusesToken does not count a proxy's 401, nor that of a Bot API server whose
// own api-id is wrong. Nor a 404: a connected bot's token is well formed, so the address is wrong.
func refusesToken(code int, description string) bool {
	cause := bareCause(description)
	if code == http.StatusUnauthorized {
		return strings.HasPrefix(cause, "unauthorized") && !strings.Contains(cause, "api-id")
	}
	return cause == "logged out"
}

// bareCause lowers a description's case and drops the name of its status.
func bareCause(description string) string {
	cause := strings.ToLower(description)
	for _, status := range []string{"bad request: ", "forbidden: ", "conflict: ", "internal server error: "} {
		if rest, found := strings.CutPrefix(cause, status); found {
			return rest
		}
	}
	return cause
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
