package simulator

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// answer is an HTTP response that has not been written yet.
type answer struct {
	status int
	body   []byte
	// wait is the retry_after, in seconds, of a 429 that starts a wait.
	wait int
	// retryAfter is the value of the header of that name, if positive.
	retryAfter int
}

func (a answer) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if len(a.body) > 0 && a.body[0] == '<' {
		w.Header().Set("Content-Type", "text/html")
	}
	if a.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(a.retryAfter))
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // A client that left is not the server's problem.
}

// encode marshals the simulator's own values, which cannot fail.
func encode[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("simulator: encode %T: %v", value, err))
	}
	return data
}

func success[T any](result T) answer {
	return answer{status: http.StatusOK, body: encode(struct {
		OK     bool `json:"ok"`
		Result T    `json:"result"`
	}{true, result})}
}

// apiError is the body of a refusal.
type apiError struct {
	OK          bool            `json:"ok"`
	Code        int             `json:"error_code"`
	Description string          `json:"description"`
	Parameters  errorParameters `json:"parameters,omitzero"`
}

type errorParameters struct {
	RetryAfter      json.RawMessage `json:"retry_after,omitempty"`
	MigrateToChatID int64           `json:"migrate_to_chat_id,omitempty"`
}

func (e *apiError) answer() answer { return answer{status: e.Code, body: encode(e)} }

func refuse(code int, description string) *apiError {
	return &apiError{Code: code, Description: http.StatusText(code) + ": " + description}
}

func badRequest(description string) *apiError { return refuse(http.StatusBadRequest, description) }

func forbidden(description string) *apiError { return refuse(http.StatusForbidden, description) }

func tooManyRequests(seconds int) answer {
	refusal := refuse(http.StatusTooManyRequests, "retry after "+strconv.Itoa(seconds))
	refusal.Parameters.RetryAfter = encode(seconds)
	a := refusal.answer()
	a.retryAfter = seconds
	return a
}

// inAlbum rewords the refusals that Telegram meets only once it sends an album's items.
func (e *apiError) inAlbum() *apiError {
	_, cause, _ := strings.Cut(e.Description, ": ")
	switch cause {
	case blockedText:
		return badRequest(itemFailed(1, "USER_IS_BLOCKED"))
	case deactivatedText:
		return forbidden(itemFailed(1, "User is deactivated"))
	case strings.ToUpper(cause): // A raw name comes from beyond the server's own checks.
		return badRequest(itemFailed(1, cause))
	}
	return e
}

func itemFailed(item int, cause string) string {
	return fmt.Sprintf(`failed to send message #%d with the error message "%s"`, item, cause)
}
