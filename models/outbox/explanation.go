package outbox

import (
	"example.com/sluice/models/i18n"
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
	What  i18n.Text `json:"what"`
	Whose Party     `json:"whose"`
	// Did is what Sluice did about it, and Next what a person should do.
	Did  i18n.Text `json:"did"`
	Next i18n.Text `json:"next"`
	// RetryHelps says that a delivery which failed this way is worth trying again.
	RetryHelps bool `json:"retry_helps"`
}

// Explain returns the reason in plain words; for no reason, it returns none.
func (r Reason) Explain() Explanation { return explanations[r] }

var (
	didLeaveOut    = i18n.T("Sluice leaves this chat out of later broadcasts.")
	didRetry       = i18n.T("Sluice tries again at growing intervals, until the attempts run out.")
	didNotRepeat   = i18n.T("Sluice did not send it again, because it may have arrived.")
	didHalt        = i18n.T("Sluice halted the broadcast and kept the recipient waiting.")
	didKeepChat    = i18n.T("Sluice gave up on this message alone. A chat that refuses three broadcasts in a row is left out of later ones, until an operator restores it.")
	didHoldBot     = i18n.T("Sluice holds everything that this bot has to send.")
	didLeaveAsIs   = i18n.T("Sluice left the message as it is.")
	didSendNothing = i18n.T("Sluice sent nothing.")
	didLeaveNoGap  = i18n.T("Sluice sent nothing, rather than a message with a gap.")
	nextNothing    = i18n.T("Nothing needs doing.")
	nextReview     = i18n.T("Decide in Review: mark it as sent, give up, or send again and risk a duplicate.")
	nextUndo       = i18n.T("That can be undone in Review.")
	nextFix        = i18n.T("Fix the message, preview the new version, and resume on it.")
)

var explanations = map[Reason]Explanation{
	ReasonBlocked:      {i18n.T("The person has blocked the bot."), PartyRecipient, didLeaveOut, i18n.T("Only they can unblock it, and Sluice notices when they do."), false},
	ReasonKicked:       {i18n.T("The bot was removed from the group, or the group was deleted."), PartyRecipient, didLeaveOut, i18n.T("Someone in the group can add the bot again."), false},
	ReasonDeactivated:  {i18n.T("The Telegram account was deleted."), PartyRecipient, didLeaveOut, nextNothing, false},
	ReasonNeverStarted: {i18n.T("The person has never started this bot, and a bot cannot write first."), PartyRecipient, didLeaveOut, i18n.T("Ask them to open the bot and press Start."), false},
	ReasonChatNotFound: {i18n.T("Telegram knows no such chat for this bot."), PartyYou, didLeaveOut, i18n.T("If the id was imported, check that the list came from this bot."), false},
	ReasonChatIsBot:    {i18n.T("The chat belongs to another bot, and bots cannot write to bots."), PartyYou, didLeaveOut, nextNothing, false},
	ReasonNoRights:     {i18n.T("The bot may not post in this group or channel."), PartyRecipient, didKeepChat, i18n.T("One of its administrators can give the bot that right. Then retry."), true},
	ReasonThreadClosed: {i18n.T("The thread of this chat where the message would go is closed or deleted."), PartyRecipient, didKeepChat, i18n.T("Someone there can open the thread, or send /subscribe in another. Then retry."), true},
	ReasonKindRefused:  {i18n.T("This chat does not take this kind of message, such as photos or files."), PartyRecipient, i18n.T("Sluice gave up on this message and kept the subscription."), i18n.T("Send this chat plain text, or ask it to allow that kind and retry."), true},
	ReasonChatMoved:    {i18n.T("The group became a supergroup, with a new id."), PartyNobody, i18n.T("Sluice moved the subscriber to the new id, where new messages go."), nextNothing, false},

	ReasonFloodWait:      {i18n.T("Telegram asked the bot to slow down."), PartyTelegram, i18n.T("Sluice waits as long as it was told, then tries again."), nextNothing, false},
	ReasonFloodUnclear:   {i18n.T("Telegram asked the bot to slow down, without saying for how long."), PartyTelegram, i18n.T("Sluice rested the bot and held the message, which was not delivered."), i18n.T("Send it again from Review."), false},
	ReasonTooManyFloods:  {i18n.T("Telegram kept asking to slow down for this chat."), PartyTelegram, i18n.T("Sluice held the message so that it stops delaying the others."), i18n.T("Send it again from Review later, or give up."), false},
	ReasonNoConnection:   {i18n.T("Sluice could not connect to Telegram."), PartyNetwork, didRetry, i18n.T("Check the server's network, then retry those that failed."), true},
	ReasonUploadBrokeOff: {i18n.T("The upload of a file to Telegram stalled or was cut, so nothing was sent."), PartyNetwork, didRetry, i18n.T("Check the server's upload speed and any proxy's limits, or use a smaller file. Then retry."), true},
	ReasonIntercepted:    {i18n.T("The call was turned away before Telegram looked at the message, as a proxy or a firewall does."), PartyNetwork, didRetry, i18n.T("Check what stands between Sluice and the Bot API: its address, its sign-in and its limit on the size of a request."), true},
	ReasonServerError:    {i18n.T("Telegram's server reported an error, and may have sent the message all the same."), PartyTelegram, i18n.T("Sluice did not send it again, unless strict was turned off for it."), nextReview, true},
	ReasonTimeout:        {i18n.T("Telegram took the message and did not answer in time."), PartyNetwork, didNotRepeat, nextReview, true},
	ReasonAnswerLost:     {i18n.T("The connection broke before Telegram's answer arrived."), PartyNetwork, didNotRepeat, nextReview, true},
	ReasonAnswerUnclear:  {i18n.T("The answer did not say whether the message was sent."), PartyNetwork, didNotRepeat, nextReview, true},
	ReasonSenderDied:     {i18n.T("Sluice stopped abruptly while the message was on its way."), PartyYou, didNotRepeat, nextReview, true},
	ReasonPartialAlbum:   {i18n.T("Telegram refused part of the album, and the rest may have arrived."), PartyTelegram, didNotRepeat, nextReview, false},

	ReasonBadMarkup:      {i18n.T("Telegram could not read the message's formatting."), PartyMessage, didHalt, nextFix, false},
	ReasonBadLength:      {i18n.T("Telegram found the message too long, or empty."), PartyMessage, didHalt, nextFix, false},
	ReasonNoProgram:      {i18n.T("The message has callback buttons, and Sluice takes the bot's updates, so nobody would answer a press."), PartyMessage, didHalt, i18n.T("Turn the bot's updates off and resume, or resume on a version without those buttons."), true},
	ReasonBadButton:      {i18n.T("Telegram refused one of the buttons."), PartyMessage, didHalt, nextFix, false},
	ReasonBadLink:        {i18n.T("Telegram refused a link or a mention in the text."), PartyMessage, didHalt, nextFix, false},
	ReasonBadMedia:       {i18n.T("Telegram refused the attached file."), PartyMessage, didHalt, nextFix, false},
	ReasonTokenRefused:   {lane.HoldTokenRefused.What(), PartyYou, didHoldBot, lane.HoldTokenRefused.Next(), false},
	ReasonBotFrozen:      {lane.HoldBotFrozen.What(), PartyYou, didHoldBot, lane.HoldBotFrozen.Next(), false},
	ReasonPaidNotAllowed: {i18n.T("Telegram does not allow this bot paid broadcasts."), PartyYou, didHalt, i18n.T("Go on for free. Or turn paid broadcasts on in BotFather, which takes 10,000 Stars and 10,000 monthly users, and resume."), false},
	ReasonOutOfStars:     {i18n.T("The bot has run out of Stars."), PartyYou, didHalt, i18n.T("Go on for free, or top up the balance and resume."), false},
	ReasonUnrecognised:   {i18n.T("Telegram refused it for a reason that Sluice does not recognise."), PartyTelegram, i18n.T("Sluice gave up on this message and kept the subscription."), i18n.T("Read Telegram's words, and retry if the cause has passed."), true},

	ReasonMessageGone:      {i18n.T("The message is no longer in the chat."), PartyRecipient, i18n.T("Sluice had nothing to change."), nextNothing, false},
	ReasonCannotEdit:       {i18n.T("Telegram does not let this message be edited."), PartyTelegram, didLeaveAsIs, i18n.T("Recall it, or send a follow-up."), true},
	ReasonCannotDelete:     {i18n.T("Telegram does not let this message be deleted, as happens after 48 hours."), PartyTelegram, didLeaveAsIs, i18n.T("Send a follow-up."), true},
	ReasonNoMessageID:      {i18n.T("The chat may hold a copy that Sluice cannot find, since Telegram gave no message id for it."), PartyNobody, didLeaveAsIs, i18n.T("Send a follow-up if it matters."), false},
	ReasonValueNotKept:     {i18n.T("Sluice cannot tell which value this copy was sent with, so an edit could replace it with another."), PartyNobody, didLeaveAsIs, i18n.T("Correct it to a version without that placeholder, or send a follow-up."), false},
	ReasonErased:           {i18n.T("The person was erased, so Sluice no longer knows which chat holds this copy."), PartyNobody, didLeaveAsIs, nextNothing, false},
	ReasonCorrectionHalted: {i18n.T("The correction was halted before this copy's turn."), PartyYou, didLeaveAsIs, i18n.T("Correct to another version. If the cause has passed, or only some chats refuse this one, try the rest again."), true},
	ReasonSuperseded:       {i18n.T("A later correction or a recall replaced this edit."), PartyNobody, i18n.T("Sluice skipped it."), nextNothing, false},

	ReasonOptedOut:      {i18n.T("The person unsubscribed, or was removed from the topic, before their turn came."), PartyRecipient, didSendNothing, nextNothing, false},
	ReasonNotSubscribed: {i18n.T("The chat was not subscribed to the message's topic when its turn came."), PartyRecipient, didSendNothing, nextNothing, false},
	ReasonNotReachable:  {i18n.T("The chat blocked the bot, or became unreachable, before its turn came."), PartyRecipient, didSendNothing, nextNothing, false},
	ReasonMissingValue:  {i18n.T("The message needs a value that this subscriber does not have, and gives no fallback."), PartyYou, didLeaveNoGap, i18n.T("Give the subscriber that value, or the message a fallback, then try again."), true},
	ReasonUnfitValue:    {i18n.T("A value is too long for the message or for a button's callback data, is no address where the message has a link, or would make a button act as one of Sluice's own."), PartyYou, i18n.T("Sluice sent nothing, rather than cut the value."), i18n.T("Change the message so that the value fits, then try again."), true},
	ReasonQuietHours:    {i18n.T("It is the subscriber's quiet hours."), PartyNobody, i18n.T("Sluice sends it when they end."), nextNothing, false},
	ReasonExpired:       {i18n.T("The message expired before its turn came."), PartyYou, didSendNothing, i18n.T("Allow more time if everyone should get the next one."), false},
	ReasonCancelled:     {i18n.T("It was cancelled before its turn came."), PartyYou, didSendNothing, nextNothing, false},
	ReasonDisconnected:  {i18n.T("The bot was disconnected while this was waiting."), PartyYou, i18n.T("Sluice made no further call for it."), i18n.T("Connect the bot again if it should still go out."), true},
	ReasonMerged:        {i18n.T("The group became a supergroup that has a copy of its own."), PartyNobody, i18n.T("Sluice dropped this one, so the group gets only one."), nextNothing, false},
	ReasonMarkedSent:    {i18n.T("An operator marked it as sent."), PartyYou, i18n.T("Sluice counts it as sent, and has no message id for it."), nextUndo, false},
	ReasonGivenUp:       {i18n.T("An operator gave up on it."), PartyYou, i18n.T("Sluice counts it as failed."), nextUndo, true},
	ReasonRestored:      {i18n.T("It was waiting when the database was backed up or copied, and the old installation may have sent it."), PartyYou, didNotRepeat, nextReview, false},
}
