package models

import (
	"errors"
	"fmt"
)

// Code says why a use case refused. Handlers map it to an HTTP status.
type Code string

// The reasons for a refusal.
const (
	CodeUnauthorized Code = "unauthorized"
	CodeForbidden    Code = "forbidden"
	CodeNotFound     Code = "not_found"
	CodeConflict     Code = "conflict"
	CodeTooLarge     Code = "too_large"
	CodeInvalid      Code = "invalid"
	CodeThrottled    Code = "throttled"
	CodeUnavailable  Code = "unavailable"
)

// Error is a refusal whose message is safe to show. Every other error is a
// fault: it is logged, and the user learns only that something went wrong.
type Error struct {
	Code Code
	// Field names the input at fault, as the API spells it. It may be empty.
	Field   string
	Message string
}

func (e *Error) Error() string { return e.Message }

// Refuse returns a refusal with a message of whole sentences.
func Refuse(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid refuses the value of one field.
func Invalid(field, format string, args ...any) error {
	return &Error{Code: CodeInvalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// Conflict refuses an action that the present state does not allow.
func Conflict(format string, args ...any) error { return Refuse(CodeConflict, format, args...) }

// NotFound says that there is no such thing, as in NotFound("bot").
func NotFound(thing string) error { return Refuse(CodeNotFound, "There is no such %s.", thing) }

// CodeOf returns the code of a refusal, and nothing for nil or a fault.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}
