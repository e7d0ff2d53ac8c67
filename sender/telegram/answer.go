package telegram

import (
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/sluice/models"
)

const maxDescription = 500

// answer is the Bot API's envelope. Its numbers stay raw, because gotgbot's
// types read a missing retry_after as zero and lose a 429 over a quoted one.
type answer struct {
	status      int
	OK          json.RawMessage `json:"ok"`
	Result      json.RawMessage `json:"result"`
	ErrorCode   int32           `json:"error_code"`
	Description string          `json:"description"`
	Parameters  struct {
		RetryAfter      json.RawMessage `json:"retry_after"`
		MigrateToChatID json.RawMessage `json:"migrate_to_chat_id"`
	} `json:"parameters"`
}

func readAnswer(x exchange) answer {
	a := answer{status: x.status}
	// What is not JSON leaves every field empty, and a field of the wrong type
	// leaves that one empty. Both are then classified by what is missing.
	_ = json.Unmarshal(x.body, &a)
	if string(a.OK) != "false" || x.asksToSignIn {
		// Outside the Bot API's envelope, or with a challenge, a description is somebody else's.
		a.Description = ""
	}
	return a
}

func (a answer) claimsSuccess() bool { return string(a.OK) == "true" }

func (a answer) succeeded() bool {
	return a.status == http.StatusOK && a.claimsSuccess() && len(a.Result) > 0 && string(a.Result) != "null"
}

// code is the HTTP status, unless a gateway has put 200 on Telegram's refusal,
// or any other status on its server error.
func (a answer) code() int {
	if string(a.OK) == "false" && (a.ErrorCode/100 == 5 || a.status == http.StatusOK && a.ErrorCode >= http.StatusBadRequest) {
		return int(a.ErrorCode)
	}
	return a.status
}

// aboutTheCall reports whether a refusal can be Telegram's own, about a chat or a
// message: a 400 that says more than the name of its status, or a 403 in
// Telegram's form, since firewalls answer 403 in words of their own.
func (a answer) aboutTheCall() bool {
	switch a.code() {
	case http.StatusBadRequest:
		return a.Description != "" && !strings.EqualFold(a.Description, http.StatusText(http.StatusBadRequest))
	case http.StatusForbidden:
		return bareCause(a.Description) != strings.ToLower(a.Description)
	}
	return false
}

// words is the description, or the status if there is none.
func (a answer) words() string {
	if a.Description == "" {
		return "HTTP " + strconv.Itoa(a.status) + " " + http.StatusText(a.status)
	}
	return a.Description
}

// refusedByProxy reports whether something in front of the Bot API has denied access.
func (a answer) refusedByProxy() bool {
	return a.Description == "" && slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired}, a.code())
}

// retryAfter accepts only a whole number of seconds that a Duration can hold.
func (a answer) retryAfter() (time.Duration, bool) {
	seconds, err := strconv.ParseInt(string(a.Parameters.RetryAfter), 10, 64)
	if err != nil || seconds < 0 || seconds > math.MaxInt64/int64(time.Second) {
		return 0, false
	}
	return time.Duration(seconds) * time.Second, true
}

func (a answer) movedTo() (int64, bool) {
	chatID, err := strconv.ParseInt(string(a.Parameters.MigrateToChatID), 10, 64)
	return chatID, err == nil && chatID != 0
}

// describe makes a server's words fit to store. Masking comes first, so that
// the cut cannot leave part of a token.
func (b botClient) describe(words string) string {
	return models.Storable(b.mask(words), maxDescription)
}
