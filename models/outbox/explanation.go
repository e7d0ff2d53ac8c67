package outbox

import (
	"example.com/sluice/models/lane"
)

// Party is whose problem a reason is.
type Party string

// The parties.
const (
	PartyRecipient Party = "recipient"
	PartyTelegram  Party = "telegram"
	PartyNetwork   Party = "network"
	PartyMessage   Party = "message"
	PartyYou       Party = "you"
	PartyNobody    Party = "nobody"
)

// Explanation is a reason in plain words.
type Explanation struct {
	// What is one sentence that says what happened.
	What  string `json:"what"`
	Whose Party  `json:"whose"`
	// Did is what Sluice did about it, and Next what a person should do.
	Did  string `json:"did"`
	Next string `json:"next"`
	// RetryHelps says that a delivery which failed this way is worth trying again.
	RetryHelps bool `json:"retry_helps"`
}

// Explain returns the reason in plain words; for no reason, it returns none.
func (r Reason) Explain() Explanation { return explanations[r] }

const (
	didLeaveOut    = "Sluice leaves this chat out of later broadcasts."
	didRetry       = "Sluice tries again at growing intervals, until the attempts run out."
	didNotRepeat   = "Sluice did not send it again, because it may have arrived."
	didHalt        = "Sluice halted the broadcast and kept the recipient waiting."
	didKeepChat    = "Sluice gave up on this message alone. A chat that refuses three broadcasts in a row is left out of later ones, until an operator restores it."
	didHoldBot     = "Sluice holds everything that this bot has to send."
	didLeaveAsIs   = "Sluice left the message as it is."
	didSendNothing = "Sluice sent nothing."
	nextNothing    = "Nothing needs doing."
	nextReview     = "Decide in Review: mark it as sent, give up, or send again and risk a duplicate."
	nextUndo       = "That can be undone in Review."
	nextFix        = "Fix the message, preview the new version, and resume on it."
)

var explanations = map[Reason]Explanation{
	ReasonBlocked:      {"The person has blocked the bot.", PartyRecipient, didLeaveOut, "Only they can unblock it, and Sluice notices when they do.", false},
	ReasonKicked:       {"The bot was removed from the group, or the group was deleted.", PartyRecipient, didLeaveOut, "Someone in the group can add the bot again.", false},
	ReasonDeactivated:  {"The Telegram account was deleted.", PartyRecipient, didLeaveOut, nextNothing, false},
	ReasonNeverStarted: {"The person has never started this bot, and a bot cannot write first.", PartyRecipient, didLeaveOut, "Ask them to open the bot and press Start.", false},
	ReasonChatNotFound: {"Telegram knows no such chat for this bot.", PartyYou, didLeaveOut, "If the id was imported, check that the list came from this bot.", false},
	ReasonChatIsBot:    {"The chat belongs to another bot, and bots cannot write to bots.", PartyYou, didLeaveOut, nextNothing, false},
	ReasonNoRights:     {"The bot may not post in this group or channel.", PartyRecipient, didKeepChat, "One of its administrators can give the bot that right. Then retry.", true},
	ReasonThreadClosed: {"The topic of this group where the message would go is closed or missing.", PartyRecipient, didKeepChat, "One of its administrators can open the topic. Then retry.", true},
	ReasonKindRefused:  {"This chat does not take this kind of message, such as photos or files.", PartyRecipient, "Sluice gave up on this message and kept the subscription.", "Send this chat plain text, or ask it to allow that kind and retry.", true},
	ReasonChatMoved:    {"The group became a supergroup, with a new id.", PartyNobody, "Sluice moved the subscriber to the new id, where new messages go.", nextNothing, false},

	ReasonFloodWait:     {"Telegram asked the bot to slow down.", PartyTelegram, "Sluice waits as long as it was told, then tries again.", nextNothing, false},
	ReasonFloodUnclear:  {"Telegram asked the bot to slow down, without saying for how long.", PartyTelegram, "Sluice rested the bot and held the message, which was not delivered.", "Send it again from Review.", false},
	ReasonTooManyFloods: {"Telegram kept asking to slow down for this chat.", PartyTelegram, "Sluice held the message so that it stops delaying the others.", "Send it again from Review later, or give up.", false},
	ReasonNoConnection:  {"Sluice could not connect to Telegram.", PartyNetwork, didRetry, "Check the server's network, then retry those that failed.", true},
	ReasonIntercepted:   {"The call was turned away before Telegram looked at the message, as a proxy or a firewall does.", PartyNetwork, didRetry, "Check what stands between Sluice and the Bot API: its address, its sign-in and its limit on the size of a request.", true},
	ReasonServerError:   {"Telegram's server reported an error, and may have sent the message all the same.", PartyTelegram, "Sluice did not send it again, unless strict was turned off for it.", nextReview, true},
	ReasonTimeout:       {"Telegram took the message and did not answer in time.", PartyNetwork, didNotRepeat, nextReview, true},
	ReasonAnswerLost:    {"The connection broke before Telegram's answer arrived.", PartyNetwork, didNotRepeat, nextReview, true},
	ReasonAnswerUnclear: {"The answer did not say whether the message was sent.", PartyNetwork, didNotRepeat, nextReview, true},
	ReasonSenderDied:    {"Sluice stopped abruptly while the message was on its way.", PartyYou, didNotRepeat, nextReview, true},
	ReasonPartialAlbum:  {"Telegram refused part of the album, and the rest may have arrived.", PartyTelegram, didNotRepeat, nextReview, false},

	ReasonBadMarkup:      {"Telegram could not read the message's formatting.", PartyMessage, didHalt, nextFix, false},
	ReasonBadLength:      {"Telegram found the message too long, or empty.", PartyMessage, didHalt, nextFix, false},
	ReasonBadButton:      {"Telegram refused one of the buttons.", PartyMessage, didHalt, nextFix, false},
	ReasonBadLink:        {"Telegram refused a link or a mention in the text.", PartyMessage, didHalt, nextFix, false},
	ReasonBadMedia:       {"Telegram refused the attached file.", PartyMessage, didHalt, nextFix, false},
	ReasonTokenRefused:   {lane.HoldTokenRefused.What(), PartyYou, didHoldBot, lane.HoldTokenRefused.Next(), false},
	ReasonBotFrozen:      {lane.HoldBotFrozen.What(), PartyYou, didHoldBot, lane.HoldBotFrozen.Next(), false},
	ReasonPaidNotAllowed: {"Telegram does not allow this bot paid broadcasts.", PartyYou, didHalt, "Go on for free. Or turn paid broadcasts on in BotFather, which takes 10,000 Stars and 10,000 monthly users, and resume.", false},
	ReasonOutOfStars:     {"The bot has run out of Stars.", PartyYou, didHalt, "Go on for free, or top up the balance and resume.", false},
	ReasonUnrecognised:   {"Telegram refused it for a reason that Sluice does not recognise.", PartyTelegram, "Sluice gave up on this message and kept the subscription.", "Read Telegram's words, and retry if the cause has passed.", true},

	ReasonMessageGone:      {"The message is no longer in the chat.", PartyRecipient, "Sluice had nothing to change.", nextNothing, false},
	ReasonCannotEdit:       {"Telegram does not let this message be edited.", PartyTelegram, didLeaveAsIs, "Recall it, or send a follow-up.", true},
	ReasonCannotDelete:     {"Telegram does not let this message be deleted, as happens after 48 hours.", PartyTelegram, didLeaveAsIs, "Send a follow-up.", true},
	ReasonNoMessageID:      {"The chat may hold a copy that Sluice cannot find, since Telegram gave no message id for it.", PartyNobody, didLeaveAsIs, "Send a follow-up if it matters.", false},
	ReasonValueNotKept:     {"Sluice cannot tell which value this copy was sent with, so an edit could replace it with another.", PartyNobody, didLeaveAsIs, "Correct it to a version without that placeholder, or send a follow-up.", false},
	ReasonErased:           {"The person was erased, so Sluice no longer knows which chat holds this copy.", PartyNobody, didLeaveAsIs, nextNothing, false},
	ReasonCorrectionHalted: {"The correction was halted before this copy's turn.", PartyYou, didLeaveAsIs, "Correct to another version. If the cause has passed, or only some chats refuse this one, try the rest again.", true},
	ReasonSuperseded:       {"A later correction or a recall replaced this edit.", PartyNobody, "Sluice skipped it.", nextNothing, false},

	ReasonOptedOut:     {"The person unsubscribed before their turn came.", PartyRecipient, didSendNothing, nextNothing, false},
	ReasonNotReachable: {"The chat blocked the bot, or became unreachable, before its turn came.", PartyRecipient, didSendNothing, nextNothing, false},
	ReasonMissingValue: {"The message needs a value that this subscriber does not have, and gives no fallback.", PartyYou, "Sluice sent nothing, rather than a message with a gap.", "Give the subscriber that value, or the message a fallback, then try again.", true},
	ReasonQuietHours:   {"It is the subscriber's quiet hours.", PartyNobody, "Sluice sends it when they end.", nextNothing, false},
	ReasonExpired:      {"The message expired before its turn came.", PartyYou, didSendNothing, "Allow more time if everyone should get the next one.", false},
	ReasonCancelled:    {"It was cancelled before its turn came.", PartyYou, didSendNothing, nextNothing, false},
	ReasonDisconnected: {"The bot was disconnected while this was waiting.", PartyYou, "Sluice made no further call for it.", "Connect the bot again if it should still go out.", true},
	ReasonMerged:       {"The group became a supergroup that has a copy of its own.", PartyNobody, "Sluice dropped this one, so the group gets only one.", nextNothing, false},
	ReasonMarkedSent:   {"An operator marked it as sent.", PartyYou, "Sluice counts it as sent, and has no message id for it.", nextUndo, false},
	ReasonGivenUp:      {"An operator gave up on it.", PartyYou, "Sluice counts it as failed.", nextUndo, true},
	ReasonRestored:     {"It was waiting when the database was backed up or copied, and the old installation may have sent it.", PartyYou, didNotRepeat, nextReview, false},
}
