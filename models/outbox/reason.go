package outbox

// Reason says why a delivery is not plainly sent. The values are stored, and
// appear in the API.
type Reason string

// Reasons that a classifier gives.
const (
	ReasonBlocked        Reason = "blocked"
	ReasonKicked         Reason = "kicked"
	ReasonDeactivated    Reason = "deactivated"
	ReasonNeverStarted   Reason = "never_started"
	ReasonChatNotFound   Reason = "chat_not_found"
	ReasonChatIsBot      Reason = "chat_is_bot"
	ReasonNoRights       Reason = "no_rights"
	ReasonThreadClosed   Reason = "thread_closed"
	ReasonKindRefused    Reason = "kind_refused"
	ReasonChatMoved      Reason = "chat_moved"
	ReasonFloodWait      Reason = "flood_wait"
	ReasonFloodUnclear   Reason = "flood_without_wait"
	ReasonNoConnection   Reason = "no_connection"
	ReasonUploadBrokeOff Reason = "upload_broke_off"
	ReasonIntercepted    Reason = "intercepted"
	ReasonTimeout        Reason = "timeout"
	ReasonAnswerLost     Reason = "answer_lost"
	ReasonAnswerUnclear  Reason = "answer_unclear"
	ReasonServerError    Reason = "server_error"
	ReasonBadMarkup      Reason = "bad_markup"
	ReasonBadLength      Reason = "bad_length"
	ReasonBadButton      Reason = "bad_button"
	ReasonBadLink        Reason = "bad_link"
	ReasonBadMedia       Reason = "bad_media"
	ReasonTokenRefused   Reason = "token_refused"
	ReasonBotFrozen      Reason = "bot_frozen"
	ReasonPaidNotAllowed Reason = "paid_not_allowed"
	ReasonOutOfStars     Reason = "out_of_stars"
	ReasonMessageGone    Reason = "message_gone"
	ReasonCannotEdit     Reason = "cannot_edit"
	ReasonCannotDelete   Reason = "cannot_delete"
	ReasonUnrecognised   Reason = "unrecognised"
)

// Reasons that the outbox gives.
const (
	ReasonErased           Reason = "erased"
	ReasonCorrectionHalted Reason = "correction_halted"
	ReasonSenderDied       Reason = "sender_died"
	ReasonTooManyFloods    Reason = "too_many_floods"
	ReasonPartialAlbum     Reason = "partial_album"
	ReasonOptedOut         Reason = "opted_out"
	ReasonNotSubscribed    Reason = "not_subscribed"
	ReasonNotReachable     Reason = "not_reachable"
	ReasonExpired          Reason = "expired"
	ReasonCancelled        Reason = "cancelled"
	ReasonMerged           Reason = "merged"
	ReasonQuietHours       Reason = "quiet_hours"
	ReasonMarkedSent       Reason = "marked_sent"
	ReasonGivenUp          Reason = "given_up"
	ReasonSuperseded       Reason = "superseded"
	ReasonNoMessageID      Reason = "no_message_id"
	ReasonRestored         Reason = "restored"
	ReasonDisconnected     Reason = "disconnected"
	ReasonMissingValue     Reason = "missing_value"
	ReasonValueNotKept     Reason = "value_not_kept"
	ReasonUnfitValue       Reason = "unfit_value"
	ReasonNoProgram        Reason = "no_program"
)
