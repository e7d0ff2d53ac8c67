package models

import (
	"errors"

	"example.com/sluice/models/i18n"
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
	Message i18n.Text
}

func (e *Error) Error() string { return e.Message.String() }

// Refuse returns a refusal with a message of whole sentences. Its format and arguments are those of i18n.T.
func Refuse(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: i18n.T(format, args...)}
}

// Invalid refuses the value of one field.
func Invalid(field, format string, args ...any) error {
	return &Error{Code: CodeInvalid, Field: field, Message: i18n.T(format, args...)}
}

// Conflict refuses an action that the present state does not allow.
func Conflict(format string, args ...any) error { return Refuse(CodeConflict, format, args...) }

// NotFound says that there is no such thing.
func NotFound(format string, args ...any) error { return Refuse(CodeNotFound, format, args...) }

// CodeOf returns the code of a refusal, and nothing for nil or a fault.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}

// MessageOf returns the message of a refusal, and nothing for nil or a fault.
func MessageOf(err error) i18n.Text {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Message
	}
	return i18n.Text{}
}
